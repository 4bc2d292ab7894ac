const { abortedBy } = require('internal/errors');
const timers = require('internal/timers');
const { validateAbortSignal, validateBoolean, validateObject } = require('internal/validate');

function checked(options) {
  validateObject(options, 'options');
  const { signal, ref = true } = options;
  validateAbortSignal(signal, 'options.signal');
  validateBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortedBy(signal);
  return { signal, ref };
}

function wait(start, value, options) {
  return new Promise((resolve, reject) => {
    const { signal, ref } = checked(options);
    const timer = start(() => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    });
    const abort = () => {
      timer.close();
      reject(abortedBy(signal));
    };
    if (!ref) timer.unref();
    signal?.addEventListener('abort', abort, { once: true });
  });
}

const setTimeout = (delay, value, options = {}) =>
  wait((done) => timers.setTimeout(done, delay), value, options);
const setImmediate = (value, options = {}) => wait(timers.setImmediate, value, options);

async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = checked(options);
  let due = 0;
  let wake;
  const timer = timers.setInterval(() => {
    due++;
    wake?.();
  }, delay);
  const abort = () => {
    timer.close();
    wake?.();
  };
  if (!ref) timer.unref();
  signal?.addEventListener('abort', abort);
  try {
    while (!signal?.aborted) {
      if (due === 0) await new Promise((resolve) => (wake = resolve));
      for (; due > 0; due--) yield value;
    }
    throw abortedBy(signal);
  } finally {
    timer.close();
    signal?.removeEventListener('abort', abort);
  }
}

const scheduler = {
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
