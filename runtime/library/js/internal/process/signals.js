const { setReferenced } = require('native:handle');
const native = require('native:process');

const numbers = Object.assign(Object.create(null), Object.fromEntries(native.signals()));
const watches = new Map();

function numberOf(signal) {
  if (Number.isInteger(signal)) return signal;
  const number = typeof signal === 'string' ? numbers[signal.toUpperCase()] : undefined;
  if (number === undefined) throw require('internal/errors').ERR_UNKNOWN_SIGNAL(signal);
  return number;
}

const nameOf = (number) => Object.keys(numbers).find((name) => numbers[name] === number) ?? null;

/** Listening for a signal does not keep the program alive. */
function watch(name, listener) {
  if (!(name in numbers)) return;
  if (watches.has(name)) return native.setSignalHeard(watches.get(name), true);
  const handle = native.watchSignal(numbers[name]);
  watches.set(name, handle);
  setReferenced(handle, false);
  native.nextSignal(handle, function heard() {
    native.nextSignal(handle, heard);
    listener(numbers[name]);
  });
}

function unwatch(name) {
  if (watches.has(name)) native.setSignalHeard(watches.get(name), false);
}

module.exports = { numbers, numberOf, nameOf, watch, unwatch };
