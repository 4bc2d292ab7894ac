// Queues, strategies and promise helpers for every kind of stream.

const Queue = require('internal/queue');
const { dictionary, invalidType, invalidValue } = require('web/idl');

class SizedQueue {
  #entries = new Queue();
  total = 0;

  get length() {
    return this.#entries.length;
  }

  push(value, givenSize) {
    const size = +givenSize;
    if (!(size >= 0 && size < Infinity)) throw invalidValue('size', RangeError);
    this.#entries.push({ value, size });
    this.total += size;
  }

  peek() {
    return this.#entries.first.value;
  }

  shift() {
    const { value, size } = this.#entries.shift();
    this.total = Math.max(0, this.total - size);
    return value;
  }

  clear() {
    this.#entries.clear();
    this.total = 0;
  }
}

const ignore = () => {};
const resolved = () => Promise.resolve();

/** A promise that only reports a state, so that its rejection is never an unhandled one. */
class Status {
  #resolvers = Promise.withResolvers();
  isPending = true;

  get promise() {
    return this.#resolvers.promise;
  }

  resolve() {
    this.isPending = false;
    this.#resolvers.resolve();
  }

  /** Once it has settled, the promise is replaced by a rejected one. */
  reject(error) {
    if (!this.isPending) this.#resolvers = Promise.withResolvers();
    this.isPending = false;
    this.#resolvers.promise.catch(ignore);
    this.#resolvers.reject(error);
  }
}

/** Gives a rejected promise in place of an exception, and adds no turn of the job queue. */
function promising(body) {
  try {
    return body();
  } catch (error) {
    return Promise.reject(error);
  }
}

function optionalMethod(owner, name, label) {
  const method = owner[name];
  if (method !== undefined && typeof method !== 'function') {
    throw invalidType(`${label}.${name}`, 'of type function');
  }
  return method;
}

/** A script's optional method as a function. */
function callback(owner, name, label) {
  const method = optionalMethod(owner, name, label);
  return method ? (...args) => Reflect.apply(method, owner, args) : ignore;
}

/** A script's optional method as a function that always gives a promise. */
function asyncCallback(owner, name, label) {
  const method = optionalMethod(owner, name, label);
  return method && ((...args) => promising(() => Promise.resolve(Reflect.apply(method, owner, args))));
}

const countOne = () => 1;

function readStrategy(given, defaultMark) {
  const strategy = dictionary(given, 'strategy');
  const { highWaterMark = defaultMark } = strategy;
  const size = optionalMethod(strategy, 'size', 'strategy');
  if (!(+highWaterMark >= 0)) throw invalidValue('strategy.highWaterMark', RangeError);
  return { highWaterMark: +highWaterMark, size: size ? (chunk) => size(chunk) : countOne };
}

/** Calls one of the functions when the result of a stream's `start` has settled. */
function whenStarted(result, onStarted, onError) {
  new Promise((resolve) => resolve(result)).then(onStarted, onError);
}

module.exports = {
  SizedQueue,
  Status,
  asyncCallback,
  callback,
  countOne,
  ignore,
  promising,
  readStrategy,
  resolved,
  whenStarted,
};
