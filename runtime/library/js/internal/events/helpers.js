// The functions of `node:events` that take an EventEmitter or an EventTarget.

const EventEmitter = require('node:events');
const Queue = require('internal/queue');
const { abortedBy } = require('internal/errors');
const check = require('internal/validate');

/** An EventTarget never warns of too many listeners, so its limit is only remembered. */
const targetLimits = new WeakMap();

const isEmitter = (target) => typeof target?.on === 'function';

function requireTarget(target, name = 'emitter') {
  if (typeof target?.addEventListener !== 'function') {
    check.invalidType(name, ['EventEmitter', 'EventTarget'], target);
  }
  return target;
}

/** Listeners that are removed together. */
class Subscriptions {
  #removers = [];

  add(target, type, listener) {
    if (isEmitter(target)) {
      target.on(type, listener);
      this.#removers.push(() => target.removeListener(type, listener));
    } else {
      requireTarget(target).addEventListener(type, listener);
      this.#removers.push(() => target.removeEventListener(type, listener));
    }
  }

  /** Calls `fail` when the signal aborts, or when an emitter has an error that is not the awaited event. */
  addFailures(target, type, signal, fail) {
    if (type !== 'error' && isEmitter(target)) this.add(target, 'error', fail);
    if (signal) this.add(signal, 'abort', () => fail(abortedBy(signal)));
  }

  clear() {
    for (const remove of this.#removers.splice(0)) remove();
  }
}

function signalOf(options) {
  check.validateObject(options, 'options');
  check.validateAbortSignal(options.signal, 'options.signal');
  if (options.signal?.aborted) throw abortedBy(options.signal);
  return options.signal;
}

function once(target, type, options = {}) {
  return new Promise((resolve, reject) => {
    const signal = signalOf(options);
    const subscriptions = new Subscriptions();
    const settle = (how, value) => {
      subscriptions.clear();
      how(value);
    };
    subscriptions.add(target, type, (...args) => settle(resolve, args));
    subscriptions.addFailures(target, type, signal, (error) => settle(reject, error));
  });
}

function on(target, type, options = {}) {
  const signal = signalOf(options);
  const high = options.highWaterMark ?? options.highWatermark ?? Number.MAX_SAFE_INTEGER;
  const low = options.lowWaterMark ?? options.lowWatermark ?? 1;
  check.validateInteger(high, 'options.highWaterMark', 1);
  check.validateInteger(low, 'options.lowWaterMark', 1);
  return iterate(target, type, { signal, high, low, close: options.close ?? [], pick: (args) => args });
}

/** Iterates over what `pick` takes from each event, and pauses the target while more than `high` wait. */
function iterate(target, type, { signal, high, low, close, pick }) {
  const [events, readers, subscriptions] = [new Queue(), new Queue(), new Subscriptions()];
  let [isPaused, isDone, failure] = [false, false, undefined];

  function finish() {
    subscriptions.clear();
    isDone = true;
    const result = { value: undefined, done: true };
    for (const reader of readers.drain()) reader.resolve(result);
    return Promise.resolve(result);
  }

  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    finish();
  }

  subscriptions.add(target, type, (...args) => {
    if (readers.length > 0) return readers.shift().resolve({ value: pick(args), done: false });
    events.push(pick(args));
    if (!isPaused && events.length > high) {
      isPaused = true;
      target.pause();
    }
  });
  subscriptions.addFailures(target, type, signal, fail);
  for (const name of close) subscriptions.add(target, name, finish);

  return {
    __proto__: Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype),
    next() {
      if (events.length > 0) {
        const value = events.shift();
        if (isPaused && events.length < low) {
          isPaused = false;
          if (!isDone) target.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure) {
        const { error } = failure;
        failure = undefined;
        return Promise.reject(error);
      }
      return isDone ? finish() : new Promise((resolve, reject) => readers.push({ resolve, reject }));
    },
    return: finish,
    throw(error) {
      if (!(error instanceof Error)) check.invalidType('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
  };
}

function addAbortListener(signal, listener) {
  check.validateAbortSignal(signal ?? null, 'signal');
  check.validateFunction(listener, 'listener');
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener('abort', listener, { once: true });
  return { __proto__: null, [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

function getEventListeners(target, type) {
  if (typeof target?.listeners === 'function') return target.listeners(type);
  return require('web/events').listenersFor(requireTarget(target), type);
}

function getMaxListeners(target) {
  if (typeof target?.getMaxListeners === 'function') return target.getMaxListeners();
  const usual = requireTarget(target) instanceof AbortSignal ? 0 : EventEmitter.defaultMaxListeners;
  return targetLimits.get(target) ?? usual;
}

function setMaxListeners(limit = EventEmitter.defaultMaxListeners, targets) {
  check.validateNumber(limit, 'setMaxListeners', 0);
  if (targets.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const target of targets) {
    if (typeof target?.setMaxListeners === 'function') target.setMaxListeners(limit);
    else targetLimits.set(requireTarget(target, 'eventTargets'), limit);
  }
}

module.exports = {
  Subscriptions,
  addAbortListener,
  getEventListeners,
  getMaxListeners,
  iterate,
  on,
  once,
  setMaxListeners,
};
