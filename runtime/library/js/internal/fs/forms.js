// The three ways to run an operation of `internal/fs/operations`.
const { validateFunction } = require('internal/validate');
const { nextTick } = require('native:loop');

function runSync(operation, args) {
  const steps = operation.apply(false, args);
  let step = steps.next();
  while (!step.done) step = steps.next(step.value);
  return step.value;
}

async function finish(steps, step) {
  while (!step.done) {
    let value;
    try {
      value = await step.value;
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(value);
  }
  return step.value;
}

/** Throws at once for a bad argument. */
function start(operation, args) {
  const steps = operation.apply(true, args);
  return finish(steps, steps.next());
}

/** The callback runs in a tick, where what it throws is an uncaught exception and not a rejection. */
function callBack(promise, callback, ...extra) {
  promise.then(
    (value) => (value === undefined ? nextTick(callback, null) : nextTick(callback, null, value, ...extra)),
    (error) => nextTick(callback, error),
  );
}

/** Removes the callback from the end of `args`. */
function takeCallback(args) {
  while (args.length > 1 && args.at(-1) === undefined) args.pop();
  const callback = args.pop();
  validateFunction(callback, 'cb');
  return callback;
}

const named = (name, body) => Object.defineProperty(body, 'name', { value: name });

module.exports = { runSync, start, callBack, takeCallback, named };
