// Deep equality. The modes are `strict`; `unclassed`, which ignores prototypes; `loose`, which uses `==`; and
// `partial`, in which the actual value may have more than the expected one.

const { classOf, listedKeys } = require('native:util');

const { hasOwn } = Object;
const isObject = (value) => typeof value === 'object' && value !== null;
const isListed = (object, key) => Object.prototype.propertyIsEnumerable.call(object, key);
const bytesOf = (value) =>
  ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);

function kindOf(value) {
  const kind = classOf(value);
  if (kind === 'Proxy') return Array.isArray(value) ? 'Array' : 'Object';
  return kind === 'Object' && value instanceof Error ? 'Error' : kind;
}

class Comparison {
  #mode;
  /** For each object that is being compared, the chain of its partners. */
  #open = new Map();

  constructor(mode) {
    this.#mode = mode;
  }

  equal(actual, expected) {
    if (Object.is(actual, expected)) return true;
    if (!isObject(actual) || !isObject(expected)) {
      return this.#mode === 'loose' && !isObject(actual) && !isObject(expected) && actual == expected;
    }
    const kind = kindOf(actual);
    if (kind !== kindOf(expected) || !this.#areAlike(actual, expected)) return false;
    const earlier = this.#open.get(actual);
    for (let pair = earlier; pair; pair = pair.earlier) if (pair.expected === expected) return true;
    this.#open.set(actual, { expected, earlier });
    const isEqual = this.#contents(kind, actual, expected) && this.#properties(kind, actual, expected);
    this.#open.set(actual, earlier);
    return isEqual;
  }

  #areAlike(actual, expected) {
    if (actual[Symbol.toStringTag] !== expected[Symbol.toStringTag]) return false;
    return this.#mode !== 'strict' || Object.getPrototypeOf(actual) === Object.getPrototypeOf(expected);
  }

  #fits(actualSize, expectedSize) {
    return this.#mode === 'partial' ? actualSize >= expectedSize : actualSize === expectedSize;
  }

  #keysOf(kind, object) {
    const hasItems = kind === 'Array' || kind === 'String' || ArrayBuffer.isView(object);
    const keys = listedKeys(object, !hasItems);
    return this.#mode === 'loose' ? keys.filter((key) => typeof key === 'string') : keys;
  }

  #properties(kind, actual, expected) {
    const present = this.#keysOf(kind, actual);
    const keys = this.#keysOf(kind, expected);
    if (!this.#fits(present.length, keys.length)) return false;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index];
      if (key !== present[index] && !isListed(actual, key)) return false;
      if (!this.equal(actual[key], expected[key])) return false;
    }
    return true;
  }

  #contents(kind, actual, expected) {
    switch (kind) {
      case 'Object':
        return this.#hiddenState(actual, expected);
      case 'Array':
        return this.#items(actual, expected);
      case 'Date':
        return Object.is(Date.prototype.getTime.call(actual), Date.prototype.getTime.call(expected));
      case 'RegExp':
        return ['source', 'flags', 'lastIndex'].every((key) => actual[key] === expected[key]);
      case 'Error':
        return ['name', 'message', 'cause', 'errors'].every((key) => this.#errorField(actual, expected, key));
      case 'BigInt':
      case 'Boolean':
      case 'Number':
      case 'String':
      case 'Symbol':
        return Object.is(...[actual, expected].map((box) => globalThis[kind].prototype.valueOf.call(box)));
      case 'Map':
      case 'Set':
        return this.#entries(actual, expected, kind === 'Map');
      case 'Promise':
      case 'WeakMap':
      case 'WeakSet':
        return false;
    }
    if (ArrayBuffer.isView(actual) || kind.endsWith('ArrayBuffer')) {
      if (this.#mode === 'loose' && kind.startsWith('Float')) return this.#items(actual, expected);
      if (this.#mode === 'partial') return this.#items(bytesOf(actual), bytesOf(expected));
      return require('native:buffer').compare(actual, expected) === 0;
    }
    return true;
  }

  #hiddenState(actual, expected) {
    switch (actual[Symbol.toStringTag]) {
      case 'URL':
      case 'URLSearchParams':
        return `${actual}` === `${expected}`;
      case 'Headers':
        return this.equal([...actual], [...expected]);
      case 'KeyObject':
        return actual.equals(expected);
      case 'CryptoKey': {
        const { KeyObject } = require('internal/crypto/key-object');
        const parts = (key) => [KeyObject.from(key), key.algorithm, key.usages, key.extractable];
        return this.equal(parts(actual), parts(expected));
      }
      default:
        return true;
    }
  }

  #errorField(actual, expected, key) {
    if (this.#mode === 'partial' && (expected[key] === undefined || expected[key] === '')) return true;
    if (key === 'cause' && hasOwn(actual, key) !== hasOwn(expected, key)) return false;
    return this.equal(actual[key], expected[key]);
  }

  #items(actual, expected) {
    if (!this.#fits(actual.length, expected.length)) return false;
    if (this.#mode === 'partial') {
      let next = 0;
      return expected.every((item) => {
        while (next < actual.length)
          if (hasOwn(actual, next++) && this.equal(actual[next - 1], item)) return true;
        return false;
      });
    }
    for (let index = 0; index < expected.length; index++) {
      const item = expected[index];
      if (item === undefined && !hasOwn(expected, index)) return this.#properties('Object', actual, expected);
      if (!this.equal(actual[index], item) || (item === undefined && !hasOwn(actual, index))) return false;
    }
    return true;
  }

  /**
   * Keys that both have are paired at once. The rest are searched for, first where they are likeliest to be.
   */
  #entries(actual, expected, isMap) {
    if (!this.#fits(actual.size, expected.size)) return false;
    const sameValue = (key, expectedKey) => !isMap || this.equal(actual.get(key), expected.get(expectedKey));
    const unpaired = new Set(actual.keys());
    const wanted = [...expected.keys()].filter(
      (key) => !(actual.has(key) && sameValue(key, key) && unpaired.delete(key)),
    );
    return wanted.every((key) => {
      for (const candidate of unpaired) {
        if (this.equal(candidate, key) && sameValue(candidate, key)) return unpaired.delete(candidate);
      }
      return false;
    });
  }
}

exports.isEqual = (actual, expected, mode) => new Comparison(mode).equal(actual, expected);
