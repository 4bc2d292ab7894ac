// Whether a path matches a pattern with `*`, `**`, `?`, `[...]` and `{a,b}`.

const MAX_ALTERNATIVES = 10_000;

function expandBraces(pattern) {
  const [finished, pending] = [[], [pattern]];
  while (pending.length > 0) {
    const next = pending.pop();
    const group = /\{([^{},]*,[^{}]*)\}/.exec(next);
    if (!group) finished.push(next);
    for (const choice of group?.[1].split(',') ?? []) {
      pending.push(next.slice(0, group.index) + choice + next.slice(group.index + group[0].length));
    }
    if (finished.length + pending.length > MAX_ALTERNATIVES)
      throw new RangeError('The pattern has too many alternatives');
  }
  return finished;
}

/** Matches a sequence against parts, of which `star` stands for any run of items that `maySkip` allows. */
function matchSequence(items, parts, star, fits, maySkip) {
  let reached = [true];
  for (const part of parts) {
    const next = [part === star && reached[0]];
    items.forEach((item, index) => {
      next.push(
        part === star
          ? reached[index + 1] || (next[index] && maySkip(item))
          : reached[index] && fits(item, part),
      );
    });
    reached = next;
  }
  return Boolean(reached[items.length]);
}

function fitsCharacter(character, part) {
  if (!part.startsWith('[') || part.length < 3) return part === '?' || part === character;
  const isNegated = '!^'.includes(part[1]);
  const ranges = part.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu);
  return ranges.some(([, low, high = low]) => character >= low && character <= high) !== isNegated;
}

function fitsName(name, pattern) {
  if (name === '' || (name.startsWith('.') && !pattern.startsWith('.'))) return name === pattern;
  return matchSequence([...name], pattern.match(/\[[^\][]+\]|./gsu) ?? [], '*', fitsCharacter, () => true);
}

module.exports = (path, pattern) =>
  expandBraces(pattern).some((choice) =>
    matchSequence(path.split(/\/+/), choice.split(/\/+/), '**', fitsName, (name) => !name.startsWith('.')),
  );
