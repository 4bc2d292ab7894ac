// AbortController and AbortSignal.

const { Event, EventTarget, defineHandler, fire, hasListeners } = require('web/events');
const { INTERNAL, coded, expose, internalOnly, invalidType, isObject } = require('web/idl');

let stateOf;

function exception(message, name) {
  const { DOMException } = require('web/dom-exception');
  return new DOMException(message, name);
}

function checkSignal(signal, name) {
  if (!stateOf(signal)) throw invalidType(name, 'an instance of AbortSignal');
  return signal;
}

// A long-lived signal must not keep every signal that was ever derived from it. So it holds them weakly,
// and strongly only while something listens to them.
const collected = new FinalizationRegistry(({ sources, reference }) => {
  for (const source of sources) source.dependents.delete(reference);
});

function updateRetention(signal) {
  const { sources, reference, steps, aborted } = stateOf(signal);
  if (!sources) return;
  const isObserved = steps?.size > 0 || hasListeners(signal, 'abort');
  for (const source of sources) {
    if (aborted) source.dependents.delete(reference);
    else source.dependents.set(reference, isObserved ? signal : undefined);
  }
}

/** Runs `step` before the listeners when `signal` is aborted. It gives a function that undoes this. */
function onAbort(signal, step) {
  const steps = (stateOf(signal).steps ??= new Set());
  steps.add(step);
  updateRetention(signal);
  return () => {
    steps.delete(step);
    updateRetention(signal);
  };
}

function abort(signal, reason = exception('This operation was aborted', 'AbortError')) {
  const { aborted, dependents } = stateOf(signal);
  if (aborted) return;
  const derived = Array.from(dependents?.keys() ?? [], (reference) => reference.deref());
  const affected = [signal, ...derived.filter((other) => other && !stateOf(other).aborted)];
  for (const each of affected) Object.assign(stateOf(each), { aborted: true, reason });
  for (const each of affected) {
    const state = stateOf(each);
    for (const step of state.steps ?? []) step(reason);
    state.steps = undefined;
    updateRetention(each);
    fire(each, new Event('abort'));
  }
}

class AbortSignal extends EventTarget {
  #state = {
    aborted: false,
    reason: undefined,
    steps: undefined,
    dependents: undefined,
    sources: undefined,
    reference: undefined,
  };

  constructor(token = undefined) {
    internalOnly(token);
    super();
  }

  static {
    stateOf = (signal) => (isObject(signal) && #state in signal ? signal.#state : undefined);
  }

  static abort(reason = undefined) {
    const signal = new AbortSignal(INTERNAL);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay) {
    if (typeof delay !== 'number') throw invalidType('delay', 'of type number');
    if (delay !== delay >>> 0) {
      throw coded('ERR_OUT_OF_RANGE', 'The value of "delay" is out of range.', RangeError);
    }
    const signal = new AbortSignal(INTERNAL);
    const expire = () => abort(signal, exception('The operation was aborted due to timeout', 'TimeoutError'));
    require('node:timers').setTimeout(expire, delay).unref();
    return signal;
  }

  static any(signals) {
    if (!isObject(signals) || !signals[Symbol.iterator]) throw invalidType('signals', 'iterable');
    const states = Array.from(signals, (signal, index) => checkSignal(signal, `signals[${index}]`).#state);
    const aborted = states.find((state) => state.aborted);
    if (aborted) return AbortSignal.abort(aborted.reason);
    const signal = new AbortSignal(INTERNAL);
    const sources = [...new Set(states.flatMap((state) => state.sources ?? state))];
    const reference = new WeakRef(signal);
    Object.assign(signal.#state, { sources, reference });
    for (const source of sources) (source.dependents ??= new Map()).set(reference, undefined);
    collected.register(signal, { sources, reference });
    return signal;
  }

  get aborted() {
    return this.#state.aborted;
  }
  get reason() {
    return this.#state.reason;
  }

  throwIfAborted() {
    if (this.#state.aborted) throw this.#state.reason;
  }

  addEventListener(type, callback) {
    super.addEventListener(...arguments);
    updateRetention(this);
  }

  removeEventListener(type, callback) {
    super.removeEventListener(...arguments);
    updateRetention(this);
  }
}
expose(AbortSignal, ['aborted']);
defineHandler(AbortSignal.prototype, 'abort');

class AbortController {
  #signal = new AbortSignal(INTERNAL);

  get signal() {
    return this.#signal;
  }

  abort(reason = undefined) {
    abort(this.#signal, reason);
  }
}
expose(AbortController, ['signal']);

module.exports = { AbortController, AbortSignal, checkSignal, onAbort };
