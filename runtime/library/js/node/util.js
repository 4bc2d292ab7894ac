const { format, formatWithOptions, inspect } = require('native:util');
const check = require('internal/validate');

const custom = Symbol.for('nodejs.util.promisify.custom');
const errors = () => require('internal/errors');

function promisify(original) {
  check.validateFunction(original, 'original');
  let promisified = original[custom];
  if (promisified) {
    check.validateFunction(promisified, 'util.promisify.custom');
  } else {
    promisified = function (...args) {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value)));
      });
    };
    Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
    Object.defineProperties(promisified, Object.getOwnPropertyDescriptors(original));
  }
  Reflect.defineProperty(promisified, custom, { value: promisified, configurable: true });
  return promisified;
}
promisify.custom = custom;

function callbackify(original) {
  check.validateFunction(original, 'original');
  const falsy = (reason) =>
    errors().coded(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value', { reason });
  function callbackified(...args) {
    check.validateFunction(args.at(-1), 'last argument');
    const callback = args.pop().bind(this);
    original.apply(this, args).then(
      (value) => process.nextTick(callback, null, value),
      (reason) => process.nextTick(callback, reason || falsy(reason)),
    );
  }
  return Object.defineProperties(callbackified, {
    ...Object.getOwnPropertyDescriptors(original),
    name: { value: `${original.name}Callbackified` },
    length: { value: original.length + 1 },
  });
}

function inherits(Child, Parent) {
  if (Child === undefined || Child === null) check.invalidType('ctor', 'Function', Child);
  if (Parent === undefined || Parent === null) check.invalidType('superCtor', 'Function', Parent);
  if (Parent.prototype === undefined) check.invalidType('superCtor.prototype', 'Object', undefined);
  Object.defineProperty(Child, 'super_', { value: Parent, writable: true, configurable: true });
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
}

const warnedCodes = new Set();

function deprecate(original, message, code) {
  if (code !== undefined) check.validateString(code, 'code');
  let hasWarned = false;
  function deprecated(...args) {
    if (!hasWarned && !warnedCodes.has(code) && !process.noDeprecation) {
      hasWarned = true;
      if (code !== undefined) warnedCodes.add(code);
      process.emitWarning(message, 'DeprecationWarning', code);
    }
    return new.target ? Reflect.construct(original, args, new.target) : original.apply(this, args);
  }
  if (original.prototype) deprecated.prototype = original.prototype;
  Object.defineProperty(deprecated, 'length', { value: original.length });
  return Object.setPrototypeOf(deprecated, original);
}

function debuglog(section, whenUsed) {
  const name = section.toUpperCase();
  const matches = (pattern) => new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`).test(name);
  const enabled = (process.env.NODE_DEBUG ?? '')
    .toUpperCase()
    .split(/[\s,]+/)
    .filter(Boolean)
    .some(matches);
  const log = (...args) =>
    void (enabled && process.stderr.write(`${name} ${process.pid}: ${format(...args)}\n`));
  let announce = whenUsed;
  function logger(...args) {
    if (typeof announce === 'function') announce(log);
    announce = undefined;
    log(...args);
  }
  log.enabled = logger.enabled = enabled;
  return logger;
}

async function aborted(signal, resource) {
  check.validateAbortSignal(signal ?? null, 'signal');
  if (Object(resource) !== resource) check.invalidType('resource', 'Object', resource);
  if (!signal.aborted)
    await new Promise((resolve) => signal.addEventListener('abort', resolve, { once: true }));
}

function getCallSites(count = 10) {
  check.validateInteger(count, 'frameCount', 1, 200);
  const { prepareStackTrace, stackTraceLimit } = Error;
  const describe = (site) => ({
    functionName: site.getFunctionName() ?? '',
    scriptName: site.getFileName(),
    lineNumber: site.getLineNumber(),
    columnNumber: site.getColumnNumber(),
  });
  Object.assign(Error, { stackTraceLimit: count, prepareStackTrace: (_, sites) => sites.map(describe) });
  try {
    const holder = {};
    Error.captureStackTrace(holder, getCallSites);
    return holder.stack;
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function getSystemErrorName(number) {
  check.validateNumber(number, 'err');
  if (number >= 0 || !Number.isInteger(number)) check.outOfRange('err', 'a negative integer', number);
  const { errno } = require('node:os').constants;
  return Object.keys(errno).find((name) => errno[name] === -number) ?? `Unknown system error ${number}`;
}

const text = () => require('internal/util/text');

module.exports = {
  _extend: (target, source) => Object.assign(target, source),
  aborted,
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format,
  formatWithOptions,
  getCallSites,
  getSystemErrorName,
  inherits,
  inspect,
  isArray: Array.isArray,
  isDeepStrictEqual: (left, right, skipPrototype) =>
    require('internal/util/equal').isEqual(left, right, skipPrototype ? 'unclassed' : 'strict'),
  parseArgs: (config) => require('internal/util/parse-args')(config),
  parseEnv: (content) => require('internal/util/parse-env')(content),
  promisify,
  stripVTControlCharacters: (string) => text().stripVTControlCharacters(string),
  styleText: (style, string, options) => text().styleText(style, string, options),
  toUSVString: (value) => `${value}`.toWellFormed(),
};

require('internal/lazy')(module.exports, {
  TextDecoder: () => require('web/encoding').TextDecoder,
  TextEncoder: () => require('web/encoding').TextEncoder,
  types: () => require('node:util/types'),
});
