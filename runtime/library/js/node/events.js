const { validateFunction, validateNumber, validateBoolean } = require('internal/validate');

const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const capturing = Symbol('kCapture');
let defaultMaxListeners = 10;

// `_events` maps a name to one listener or to an array of them, which packages read.
function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

EventEmitter.init = function (options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) {
    this._events = Object.create(null);
    this._eventsCount = 0;
  }
  this._maxListeners ||= undefined;
  if (options?.captureRejections) validateBoolean(options.captureRejections, 'options.captureRejections');
  this[capturing] = options?.captureRejections || prototype[capturing];
};

const { prototype } = EventEmitter;
prototype._events = undefined;
prototype._eventsCount = 0;
prototype._maxListeners = undefined;
Object.defineProperty(prototype, capturing, { value: false, writable: true });

const original = (listener) => listener.listener ?? listener;
const limitOf = (emitter) => emitter._maxListeners ?? defaultMaxListeners;

function listenersOf(emitter, type) {
  const found = emitter._events?.[type];
  return found === undefined ? [] : typeof found === 'function' ? [found] : found.slice();
}

function watchForRejection(emitter, result, type, args) {
  const report = (error) => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      return emitter[captureRejectionSymbol](error, type, ...args);
    }
    emitter[capturing] = false;
    try {
      emitter.emit('error', error);
    } finally {
      emitter[capturing] = true;
    }
  };
  if (typeof result.then === 'function') result.then(undefined, (error) => process.nextTick(report, error));
}

function unhandled(error) {
  if (error instanceof Error) return error;
  const message = `Unhandled error. (${require('native:util').inspect(error)})`;
  return require('internal/errors').coded(Error, 'ERR_UNHANDLED_ERROR', message, { context: error });
}

function warnOfLeak(emitter, type, count) {
  const warning = new Error(
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${require('native:util').inspect(emitter, { depth: -1 })}. MaxListeners is ${limitOf(emitter)}. ` +
      'Use emitter.setMaxListeners() to increase limit',
  );
  process.emitWarning(Object.assign(warning, { name: 'MaxListenersExceededWarning', emitter, type, count }));
}

// An array of listeners only ever grows at its end, so that `emit` need not copy it.
function add(emitter, type, listener, atFront) {
  validateFunction(listener, 'listener');
  if (emitter._events === undefined) {
    emitter._events = Object.create(null);
    emitter._eventsCount = 0;
  } else if (emitter._events.newListener !== undefined) {
    emitter.emit('newListener', type, original(listener));
  }
  const events = emitter._events;
  let list = events[type];
  if (list === undefined) {
    events[type] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof list === 'function') events[type] = list = atFront ? [listener, list] : [list, listener];
  else if (atFront) events[type] = list = keepWarned(list, list.toSpliced(0, 0, listener));
  else list.push(listener);
  const limit = limitOf(emitter);
  if (limit > 0 && list.length > limit && !list.warned) {
    list.warned = true;
    warnOfLeak(emitter, type, list.length);
  }
  return emitter;
}

function keepWarned(old, list) {
  if (old.warned) list.warned = true;
  return list;
}

function onlyOnce(emitter, type, listener) {
  validateFunction(listener, 'listener');
  let hasFired = false;
  function onceWrapper(...args) {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(type, onceWrapper);
    return listener.apply(emitter, args);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

function forget(emitter, type) {
  if (--emitter._eventsCount === 0) emitter._events = Object.create(null);
  else delete emitter._events[type];
}

Object.assign(prototype, {
  setMaxListeners(limit) {
    validateNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  },

  getMaxListeners() {
    return limitOf(this);
  },

  emit(type, ...args) {
    const events = this._events;
    if (type === 'error') {
      if (events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
      if (events?.error === undefined) throw unhandled(args[0]);
    }
    const found = events?.[type];
    if (found === undefined) return false;
    const isSingle = typeof found === 'function';
    for (let index = 0, count = isSingle ? 1 : found.length; index < count; index++) {
      const listener = isSingle ? found : found[index];
      const result = args.length === 1 ? listener.call(this, args[0]) : listener.apply(this, args);
      if (result !== undefined && result !== null && this[capturing]) {
        watchForRejection(this, result, type, args);
      }
    }
    return true;
  },

  addListener(type, listener) {
    return add(this, type, listener, false);
  },

  prependListener(type, listener) {
    return add(this, type, listener, true);
  },

  once(type, listener) {
    this.on(type, onlyOnce(this, type, listener));
    return this;
  },

  prependOnceListener(type, listener) {
    this.prependListener(type, onlyOnce(this, type, listener));
    return this;
  },

  removeListener(type, listener) {
    validateFunction(listener, 'listener');
    const events = this._events;
    const found = events?.[type];
    if (found === undefined) return this;
    if (typeof found === 'function') {
      if (found !== listener && found.listener !== listener) return this;
      forget(this, type);
    } else {
      const index = found.findLastIndex((known) => known === listener || known.listener === listener);
      if (index < 0) return this;
      events[type] = found.length === 2 ? found[1 - index] : keepWarned(found, found.toSpliced(index, 1));
    }
    if (events.removeListener !== undefined) this.emit('removeListener', type, original(listener));
    return this;
  },

  removeAllListeners(type) {
    const events = this._events;
    if (events === undefined) return this;
    if (arguments.length === 0) {
      if (events.removeListener !== undefined) {
        const others = Reflect.ownKeys(events).filter((name) => name !== 'removeListener');
        for (const name of [...others, 'removeListener']) this.removeAllListeners(name);
      }
      this._events = Object.create(null);
      this._eventsCount = 0;
    } else if (events.removeListener !== undefined) {
      for (const listener of listenersOf(this, type).reverse()) this.removeListener(type, listener);
    } else if (events[type] !== undefined) {
      forget(this, type);
    }
    return this;
  },

  listeners(type) {
    return listenersOf(this, type).map(original);
  },

  rawListeners(type) {
    return listenersOf(this, type);
  },

  listenerCount(type, listener) {
    if (listener !== undefined && listener !== null) {
      return listenersOf(this, type).filter((it) => it === listener || it.listener === listener).length;
    }
    const found = this._events?.[type];
    return found === undefined ? 0 : typeof found === 'function' ? 1 : found.length;
  },

  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
});
prototype.on = prototype.addListener;
prototype.off = prototype.removeListener;

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => prototype[capturing],
    set(value) {
      validateBoolean(value, 'EventEmitter.captureRejections');
      prototype[capturing] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(limit) {
      validateNumber(limit, 'defaultMaxListeners', 0);
      defaultMaxListeners = limit;
    },
  },
});

const helpers = () => require('internal/events/helpers');
module.exports = Object.assign(EventEmitter, {
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol,
  errorMonitor,
  addAbortListener: (signal, listener) => helpers().addAbortListener(signal, listener),
  getEventListeners: (target, type) => helpers().getEventListeners(target, type),
  getMaxListeners: (target) => helpers().getMaxListeners(target),
  setMaxListeners: (limit, ...targets) => helpers().setMaxListeners(limit, targets),
  listenerCount: (target, type) => helpers().getEventListeners(target, type).length,
  on: (target, type, options) => helpers().on(target, type, options),
  once: (target, type, options) => helpers().once(target, type, options),
});
require('internal/lazy')(EventEmitter, {
  EventEmitterAsyncResource: () => require('internal/events/resource'),
});
