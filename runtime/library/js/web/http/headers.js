const { headerName, headerValue } = require('native:http');
const { INTERNAL, expose, isObject, iterablePairs, required } = require('web/idl');
const list = require('web/pairs');

/** The names, in lower case, and the values, in the order in which they were added. */
let listOf;
let combinedOf;

function checkedName(name) {
  const checked = headerName(`${name}`);
  if (checked === undefined) throw new TypeError(`${JSON.stringify(`${name}`)} is an invalid header name.`);
  return checked;
}

function checkedValue(value) {
  const checked = headerValue(`${value}`);
  // The value may be a secret, so the message leaves it out.
  if (checked === undefined) {
    throw new TypeError('A header value cannot have a line break, NUL or a character above U+00FF.');
  }
  return checked;
}

const add = (pairs, name, value) => pairs.push(checkedName(name), checkedValue(value));
const badPair = () => new TypeError('Each header must be a pair of a name and a value.');
const separator = (name) => (name === 'cookie' ? '; ' : ', ');

/** A new list from what the constructor takes. */
function listFrom(init) {
  if (!isObject(init)) throw new TypeError('Headers must be an object or a sequence of pairs.');
  const known = listOf(init);
  if (known) return known.slice();
  const pairs = [];
  list.fill(init, pairs, add, badPair);
  return pairs;
}

function valueIn(pairs, name) {
  let value = null;
  for (let index = 0; index < pairs.length; index += 2) {
    if (pairs[index] !== name) continue;
    value = value === null ? pairs[index + 1] : value + separator(name) + pairs[index + 1];
  }
  return value;
}

function combine(pairs) {
  const sorted = list.sorted(pairs);
  const combined = [];
  for (let index = 0; index < sorted.length; index += 2) {
    const name = sorted[index];
    if (index === 0 || name !== sorted[index - 2] || name === 'set-cookie')
      combined.push(name, sorted[index + 1]);
    else combined[combined.length - 1] += separator(name) + sorted[index + 1];
  }
  return combined;
}

class Headers {
  #pairs;
  #isImmutable = false;
  #combined;

  constructor(init = undefined, pairs = undefined, isImmutable = false) {
    if (init === INTERNAL) {
      this.#pairs = pairs;
      this.#isImmutable = isImmutable;
    } else {
      this.#pairs = init === undefined ? [] : listFrom(init);
    }
  }

  static {
    listOf = (headers) => (#pairs in headers ? headers.#pairs : undefined);
    combinedOf = (headers) => (headers.#combined ??= combine(headers.#pairs));
  }

  #changing() {
    if (this.#isImmutable) throw new TypeError('immutable');
    this.#combined = undefined;
    return this.#pairs;
  }

  append(name, value) {
    if (arguments.length < 2) required(arguments.length, 'name', 'value');
    add(this.#changing(), name, value);
  }

  delete(name) {
    if (arguments.length < 1) required(0, 'name');
    list.remove(this.#changing(), checkedName(name));
  }

  get(name) {
    if (arguments.length < 1) required(0, 'name');
    return valueIn(this.#pairs, checkedName(name));
  }

  has(name) {
    if (arguments.length < 1) required(0, 'name');
    return list.indexOf(this.#pairs, checkedName(name)) >= 0;
  }

  set(name, value) {
    if (arguments.length < 2) required(arguments.length, 'name', 'value');
    list.set(this.#changing(), checkedName(name), checkedValue(value));
  }

  getSetCookie() {
    return list.all(this.#pairs, 'set-cookie');
  }
}
iterablePairs(Headers, combinedOf);
expose(Headers, (headers) => {
  const names = listOf(headers).filter((_, index) => index % 2 === 0);
  return Object.fromEntries(names.map((name) => [name, headers.get(name)]));
});

module.exports = { Headers, listFrom, valueIn };
