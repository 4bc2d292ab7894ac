// What the web's interfaces have in common: property attributes, argument checks and printing.

const INSPECT = Symbol.for('nodejs.util.inspect.custom');
/** Passed first by library code to a constructor that scripts may not call, or not in that way. */
const INTERNAL = Symbol('internal');

function hide(object, key, value) {
  Object.defineProperty(object, key, { value, writable: true, configurable: true });
}

function tag(object, value) {
  Object.defineProperty(object, Symbol.toStringTag, { value, configurable: true });
}

/** Makes the members enumerable, and has `console.log` print what `describe` gives, or the named fields. */
function expose(Class, describe) {
  const { prototype } = Class;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    if (name !== 'constructor') Object.defineProperty(prototype, name, { enumerable: true });
  }
  tag(prototype, Class.name);
  if (!describe) return;
  printAs(Class, (self, show) => {
    const pick = () => Object.fromEntries(describe.map((name) => [name, self[name]]));
    return `${self.constructor.name} ${show(Array.isArray(describe) ? pick() : describe(self))}`;
  });
}

function printAs(Class, print) {
  hide(Class.prototype, INSPECT, function (depth, options, inspect = require('node:util').inspect) {
    if (depth < 0 && depth !== null) return `[${this.constructor.name}]`;
    return print(this, (value) => inspect(value, { ...options, depth }), options);
  });
}

function constants(Class, values) {
  for (const [name, value] of Object.entries(values)) {
    for (const owner of [Class, Class.prototype])
      Object.defineProperty(owner, name, { value, enumerable: true });
  }
}

const coded = (code, message, Class = TypeError) => require('internal/errors').coded(Class, code, message);
const invalidState = (message, Class) => coded('ERR_INVALID_STATE', `Invalid state: ${message}`, Class);
const invalidType = (name, kind) => coded('ERR_INVALID_ARG_TYPE', `The "${name}" argument must be ${kind}`);
const invalidValue = (name, Class) =>
  coded('ERR_INVALID_ARG_VALUE', `The argument '${name}' is invalid`, Class);

function internalOnly(token) {
  if (token !== INTERNAL) throw require('internal/errors').ERR_ILLEGAL_CONSTRUCTOR();
}

function required(count, ...names) {
  if (count < names.length) throw require('internal/errors').ERR_MISSING_ARGS(...names);
}

const isObject = (value) => (typeof value === 'object' ? value !== null : typeof value === 'function');
const NO_OPTIONS = Object.freeze({ __proto__: null });

function dictionary(value, name) {
  if (value === undefined || value === null) return NO_OPTIONS;
  if (!isObject(value)) throw invalidType(name, 'of type object');
  return value;
}

function choice(value, name, choices) {
  const text = `${value}`;
  if (!choices.includes(text)) throw invalidValue(name);
  return text;
}

const wellFormed = (value) => `${value}`.toWellFormed();

/** A view of the bytes of a buffer or of another view, or `undefined` for anything else. */
function viewOf(value) {
  if (ArrayBuffer.isView(value)) {
    return value.byteLength
      ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
      : new Uint8Array();
  }
  if (value instanceof ArrayBuffer || value instanceof SharedArrayBuffer) {
    return value.byteLength ? new Uint8Array(value) : new Uint8Array();
  }
  return undefined;
}

function concatenate(chunks) {
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

/** Adds the iteration methods of a list of pairs. `pairsOf` gives its names and values in turn. */
function iterablePairs(Class, pairsOf) {
  class PairIterator extends Iterator {
    #owner;
    #select;
    #index = 0;

    constructor(owner, select) {
      super();
      pairsOf(owner);
      this.#owner = owner;
      this.#select = select;
    }

    next() {
      const pairs = pairsOf(this.#owner);
      const index = this.#index;
      if (index >= pairs.length) return { value: undefined, done: true };
      this.#index += 2;
      return { value: this.#select(pairs[index], pairs[index + 1]), done: false };
    }
  }
  delete PairIterator.prototype.constructor;
  tag(PairIterator.prototype, `${Class.name} Iterator`);
  const [key, value, entry] = [(name) => name, (_, item) => item, (name, item) => [name, item]];
  Object.assign(Class.prototype, {
    keys() {
      return new PairIterator(this, key);
    },
    values() {
      return new PairIterator(this, value);
    },
    entries() {
      return new PairIterator(this, entry);
    },
    forEach(callback, receiver = undefined) {
      if (typeof callback !== 'function') throw invalidType('callback', 'of type function');
      for (let index = 0, pairs; index < (pairs = pairsOf(this)).length; index += 2) {
        callback.call(receiver, pairs[index + 1], pairs[index], this);
      }
    },
  });
  hide(Class.prototype, Symbol.iterator, Class.prototype.entries);
}

module.exports = {
  INTERNAL,
  choice,
  coded,
  concatenate,
  constants,
  dictionary,
  expose,
  hide,
  internalOnly,
  invalidState,
  invalidType,
  invalidValue,
  isObject,
  iterablePairs,
  printAs,
  required,
  tag,
  viewOf,
  wellFormed,
};
