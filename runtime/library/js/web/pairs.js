// An ordered multimap, kept as one array of names and values in turn.

function indexOf(pairs, name) {
  for (let index = 0; index < pairs.length; index += 2) {
    if (pairs[index] === name) return index;
  }
  return -1;
}

function first(pairs, name) {
  const index = indexOf(pairs, name);
  return index < 0 ? null : pairs[index + 1];
}

function all(pairs, name) {
  const values = [];
  for (let index = 0; index < pairs.length; index += 2) {
    if (pairs[index] === name) values.push(pairs[index + 1]);
  }
  return values;
}

/** Removes the pairs called `name` from `start` on: all of them, or those that have `value`. */
function remove(pairs, name, value = undefined, start = 0) {
  let kept = start;
  for (let index = start; index < pairs.length; index += 2) {
    if (pairs[index] === name && (value === undefined || pairs[index + 1] === value)) continue;
    pairs[kept++] = pairs[index];
    pairs[kept++] = pairs[index + 1];
  }
  if (kept < pairs.length) pairs.length = kept;
}

function set(pairs, name, value) {
  const index = indexOf(pairs, name);
  if (index < 0) {
    pairs.push(name, value);
  } else {
    pairs[index + 1] = value;
    remove(pairs, name, undefined, index + 2);
  }
}

/** A copy that is stably ordered by name. */
function sorted(pairs) {
  const starts = [];
  for (let index = 0; index < pairs.length; index += 2) starts.push(index);
  starts.sort((a, b) => (pairs[a] < pairs[b] ? -1 : +(pairs[a] > pairs[b])));
  const result = [];
  for (const start of starts) result.push(pairs[start], pairs[start + 1]);
  return result;
}

/** Calls `add` with each pair of an iterable, or each property of a record. */
function fill(init, target, add, badPair) {
  if (init[Symbol.iterator] === undefined || init[Symbol.iterator] === null) {
    const names = Object.keys(init);
    for (let index = 0; index < names.length; index++) add(target, names[index], init[names[index]]);
    return;
  }
  for (const pair of init) {
    const items = typeof pair === 'object' && pair?.[Symbol.iterator] ? [...pair] : [];
    if (items.length !== 2) throw badPair();
    add(target, items[0], items[1]);
  }
}

module.exports = { all, fill, first, indexOf, remove, set, sorted };
