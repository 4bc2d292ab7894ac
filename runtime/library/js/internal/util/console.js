const native = require('native:console');
const { wantsColors } = require('internal/util/text');
const { coded } = require('internal/errors');
const check = require('internal/validate');

function Console(...args) {
  if (!new.target) return new Console(...args);
  const isPositional = !args[0] || typeof args[0].write === 'function';
  const options = isPositional ? { stdout: args[0], stderr: args[1], ignoreErrors: args[2] } : args[0];
  const { stdout, stderr = stdout, ignoreErrors = true, colorMode = 'auto', groupIndentation = 2 } = options;
  for (const [name, stream] of Object.entries({ stdout, stderr })) {
    if (typeof stream?.write === 'function') continue;
    throw coded(
      TypeError,
      'ERR_CONSOLE_WRITABLE_STREAM',
      `Console expects a writable stream instance for ${name}`,
    );
  }
  check.validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  check.validateInteger(groupIndentation, 'groupIndentation', 0, 1000);
  const colors = [stdout, stderr].map((stream) => (colorMode === 'auto' ? wantsColors(stream) : colorMode));
  const outputs = [stdout, stderr].map((stream) => (ignoreErrors ? forgiving(stream) : stream));
  const state = native.create(...outputs, colors, options.inspectOptions, groupIndentation);
  states.set(this, state);
  for (const name in native.methods) this[name] = this[name].bind(this);
}

function forgiving(stream) {
  const afterWrite = (error) =>
    error && !stream._writableState?.errorEmitted && stream.once('error', () => {});
  return { write: (text) => stream.write(text, afterWrite) };
}

const states = new WeakMap();
for (const name in native.methods) {
  Console.prototype[name] = function (...args) {
    native.methods[name].apply(states.get(this), args);
  };
}

Object.defineProperty(Console, Symbol.hasInstance, {
  value: (value) => value === console || states.has(value),
});

module.exports = { Console };
