// The engine carries one context through promises, ticks, timers and I/O. It is a Map from each storage to
// its store, and is copied instead of changed.
const { validateFunction, validateString } = require('internal/validate');
const { getContext, setContext } = require('native:loop');

function within(context, callback, receiver, args) {
  const outer = setContext(context);
  try {
    return Reflect.apply(callback, receiver, args);
  } finally {
    setContext(outer);
  }
}

let lastId = 1;
const topLevel = {};

class AsyncResource {
  #context = getContext();
  #id = ++lastId;

  constructor(type) {
    validateString(type, 'type');
  }

  runInAsyncScope(callback, receiver, ...args) {
    return within(this.#context, callback, receiver, args);
  }

  bind(callback, receiver) {
    validateFunction(callback, 'fn');
    const context = this.#context;
    function bound(...args) {
      return within(context, callback, receiver === undefined ? this : receiver, args);
    }
    return Object.defineProperty(bound, 'length', { value: callback.length });
  }

  static bind(callback, type, receiver) {
    return new AsyncResource(type ?? 'bound').bind(callback, receiver);
  }

  asyncId() {
    return this.#id;
  }

  triggerAsyncId() {
    return 0;
  }

  emitDestroy() {
    return this;
  }
}

class AsyncLocalStorage {
  #defaultValue;
  #name;

  constructor({ defaultValue, name = '' } = {}) {
    this.#defaultValue = defaultValue;
    this.#name = `${name}`;
  }

  get name() {
    return this.#name;
  }

  #holding(store) {
    const outer = getContext();
    return (outer === undefined ? new Map() : new Map(outer)).set(this, store);
  }

  getStore() {
    const context = getContext();
    return context?.has(this) ? context.get(this) : this.#defaultValue;
  }

  run(store, callback, ...args) {
    return within(this.#holding(store), callback, null, args);
  }

  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }

  enterWith(store) {
    setContext(this.#holding(store));
  }

  disable() {
    getContext()?.delete(this);
  }

  static bind(callback) {
    return AsyncResource.bind(callback);
  }

  static snapshot() {
    return AsyncResource.bind((callback, ...args) => callback(...args));
  }
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  createHook: () => require('internal/unsupported').refuse('async_hooks.createHook'),
  executionAsyncId: () => 0,
  triggerAsyncId: () => 0,
  executionAsyncResource: () => topLevel,
};
