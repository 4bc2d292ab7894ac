// Event, its subclasses and EventTarget. There is no tree of targets, so an event visits only one.

const { coded, constants, dictionary, expose, invalidType, isObject, required } = require('web/idl');

let stateOf;
let listenersOf;

class Event {
  #state;

  constructor(type, options = undefined) {
    required(arguments.length, 'type');
    const { bubbles, cancelable, composed } = dictionary(options, 'options');
    this.#state = {
      type: `${type}`,
      bubbles: !!bubbles,
      cancelable: !!cancelable,
      composed: !!composed,
      timeStamp: performance.now(),
      target: null,
      isDispatching: false,
      isTrusted: false,
      isCanceled: false,
      isStopped: false,
      skipsRest: false,
      isPassive: false,
    };
  }

  static {
    stateOf = (event) => (isObject(event) && #state in event ? event.#state : undefined);
  }

  get type() {
    return this.#state.type;
  }
  get target() {
    return this.#state.target;
  }
  get srcElement() {
    return this.#state.target;
  }
  get currentTarget() {
    return this.#state.isDispatching ? this.#state.target : null;
  }
  get eventPhase() {
    return this.#state.isDispatching ? Event.AT_TARGET : Event.NONE;
  }
  get bubbles() {
    return this.#state.bubbles;
  }
  get cancelable() {
    return this.#state.cancelable;
  }
  get composed() {
    return this.#state.composed;
  }
  get isTrusted() {
    return this.#state.isTrusted;
  }
  get timeStamp() {
    return this.#state.timeStamp;
  }
  get defaultPrevented() {
    return this.#state.isCanceled;
  }
  get returnValue() {
    return !this.#state.isCanceled;
  }
  set returnValue(value) {
    if (!value) this.preventDefault();
  }
  get cancelBubble() {
    return this.#state.isStopped;
  }
  set cancelBubble(value) {
    if (value) this.#state.isStopped = true;
  }

  composedPath() {
    return this.#state.isDispatching ? [this.#state.target] : [];
  }

  preventDefault() {
    if (this.#state.cancelable && !this.#state.isPassive) this.#state.isCanceled = true;
  }

  stopPropagation() {
    this.#state.isStopped = true;
  }

  stopImmediatePropagation() {
    this.#state.isStopped = this.#state.skipsRest = true;
  }

  initEvent(type, bubbles = false, cancelable = false) {
    required(arguments.length, 'type');
    if (this.#state.isDispatching) return;
    Object.assign(this.#state, { type: `${type}`, bubbles: !!bubbles, cancelable: !!cancelable });
  }
}
expose(Event, ['type', 'defaultPrevented', 'cancelable', 'timeStamp']);
constants(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    required(arguments.length, 'type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}
expose(CustomEvent);

class ErrorEvent extends Event {
  #details;

  constructor(type, options = undefined) {
    required(arguments.length, 'type');
    super(type, options);
    const { message = '', filename = '', lineno, colno, error } = options ?? {};
    this.#details = { message: `${message}`, filename: `${filename}`, lineno, colno, error };
  }

  get message() {
    return this.#details.message;
  }
  get filename() {
    return this.#details.filename;
  }
  get lineno() {
    return this.#details.lineno >>> 0;
  }
  get colno() {
    return this.#details.colno >>> 0;
  }
  get error() {
    return this.#details.error;
  }
}
expose(ErrorEvent);

class PromiseRejectionEvent extends Event {
  #promise;
  #reason;

  constructor(type, options) {
    super(type, options);
    if (!isObject(options?.promise)) throw invalidType('options.promise', 'of type object');
    this.#promise = options.promise;
    this.#reason = options.reason;
  }

  get promise() {
    return this.#promise;
  }
  get reason() {
    return this.#reason;
  }
}
expose(PromiseRejectionEvent);

/** Treats `error` as an uncaught exception, without unwinding the caller. */
function reportError(error) {
  required(arguments.length, 'error');
  process.nextTick(() => {
    throw error;
  });
}

/** The listeners for one type, in order. They are also found by callback, so that no change scans them. */
class Listeners {
  ordered = new Set();
  #capturing;
  #bubbling = new Map();
  /** A copy of `ordered` for dispatching, until the next change. */
  snapshot;

  byCallback(capture) {
    return capture ? (this.#capturing ??= new Map()) : this.#bubbling;
  }
}

function removeListener(target, type, callback, capture) {
  const listeners = listenersOf(target).get(type);
  const listener = listeners?.byCallback(capture).get(callback);
  if (!listener) return;
  listeners.byCallback(capture).delete(callback);
  listeners.ordered.delete(listener);
  listeners.snapshot = undefined;
  listener.isRemoved = true;
  listener.detach?.();
  if (listeners.ordered.size === 0) listenersOf(target).delete(type);
}

function isListener(callback) {
  if (callback === undefined || callback === null) return false;
  if (!isObject(callback)) throw invalidType('listener', 'an instance of EventListener');
  return true;
}

function notify(target, event, callback) {
  try {
    const result =
      typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent?.(event);
    if (result instanceof Promise) result.catch(reportError);
  } catch (error) {
    reportError(error);
  }
}

function dispatch(target, event, state) {
  const listeners = listenersOf(target).get(state.type);
  state.target = target;
  state.isDispatching = true;
  for (const listener of listeners ? (listeners.snapshot ??= [...listeners.ordered]) : []) {
    if (state.skipsRest) break;
    if (listener.isRemoved) continue;
    if (listener.once) removeListener(target, state.type, listener.callback, listener.capture);
    state.isPassive = listener.passive;
    notify(target, event, listener.callback);
  }
  state.isDispatching = state.isPassive = state.isStopped = state.skipsRest = false;
  return !state.isCanceled;
}

const flatten = (options) =>
  typeof options === 'boolean' ? { capture: options } : dictionary(options, 'options');

class EventTarget {
  #listeners;

  static {
    listenersOf = (target) => (target.#listeners ??= new Map());
  }

  addEventListener(type, callback, options = undefined) {
    required(arguments.length, 'type', 'listener');
    const { capture, once, passive, signal } = flatten(options);
    const abort = signal === undefined ? undefined : require('web/abort');
    abort?.checkSignal(signal, 'options.signal');
    if (!isListener(callback) || signal?.aborted) return;
    const name = `${type}`;
    const listeners = listenersOf(this).getOrInsertComputed(name, () => new Listeners());
    if (listeners.byCallback(capture).has(callback)) return;
    const detach = abort?.onAbort(signal, () => removeListener(this, name, callback, capture));
    const listener = { callback, capture: !!capture, once: !!once, passive: !!passive, detach, isRemoved: false };
    listeners.byCallback(capture).set(callback, listener);
    listeners.ordered.add(listener);
    listeners.snapshot = undefined;
  }

  removeEventListener(type, callback, options = undefined) {
    required(arguments.length, 'type', 'listener');
    if (isListener(callback)) removeListener(this, `${type}`, callback, flatten(options).capture);
  }

  dispatchEvent(event) {
    required(arguments.length, 'event');
    const state = stateOf(event);
    if (!state) throw invalidType('event', 'an instance of Event');
    if (state.isDispatching) {
      throw coded('ERR_EVENT_RECURSION', `The event "${state.type}" is already being dispatched`, Error);
    }
    state.isTrusted = false;
    return dispatch(this, event, state);
  }
}
expose(EventTarget, []);

/** Dispatches an event that comes from the runtime. */
function fire(target, event) {
  stateOf(event).isTrusted = true;
  return dispatch(target, event, stateOf(event));
}

const hasListeners = (target, type) => listenersOf(target).has(type);

/** The callbacks that listen for `type`. */
function listenersFor(target, type) {
  return Array.from(listenersOf(target).get(type)?.ordered ?? [], (listener) => listener.callback);
}

/** Adds the property `onTYPE`, whose function keeps its place among the listeners when it is replaced. */
function defineHandler(prototype, type) {
  const slots = new WeakMap();
  Object.defineProperty(prototype, `on${type}`, {
    enumerable: true,
    configurable: true,
    get() {
      return slots.get(this)?.handler ?? null;
    },
    set(handler) {
      const slot = slots.getOrInsertComputed(this, () => ({
        handleEvent: (event) => slot.handler.call(this, event),
      }));
      slot.handler = typeof handler === 'function' ? handler : null;
      if (slot.handler) this.addEventListener(type, slot);
      else this.removeEventListener(type, slot);
    },
  });
}

module.exports = {
  CustomEvent,
  ErrorEvent,
  Event,
  EventTarget,
  PromiseRejectionEvent,
  defineHandler,
  fire,
  hasListeners,
  listenersFor,
  reportError,
};
