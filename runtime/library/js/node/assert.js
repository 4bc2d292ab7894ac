const { classOf, format, inspect } = require('native:util');
const check = require('internal/validate');

const errors = () => require('internal/errors');
const isEqual = (actual, expected, mode) => require('internal/util/equal').isEqual(actual, expected, mode);
const isRegExp = (value) => classOf(value) === 'RegExp';
const isError = (value) => value instanceof Error || classOf(value) === 'Error';
const NOTHING = Symbol('nothing thrown');

/** Throws `message` if that is an error. `generated` stands in for a message that was not given. */
function report(details, message, generated) {
  if (isError(message)) throw message;
  const error = new (require('internal/assert/error'))({ ...details, message: message ?? generated });
  error.generatedMessage = message === undefined || message === null;
  throw error;
}

/** The message is an error, a format with its values, or a function of the two values. */
function messageOf([message, ...values], actual, expected) {
  if (typeof message === 'function') return message(actual, expected);
  return typeof message === 'string' ? format(message, ...values) : message;
}

function truthTest() {
  return function ok(...args) {
    if (args[0]) return;
    const generated = args.length === 0 ? 'No value argument passed to `assert.ok()`' : undefined;
    const details = { actual: args[0], expected: true, operator: '==', stackStartFn: ok };
    report(
      details,
      messageOf(args.slice(1), args[0], true),
      generated ?? 'The expression evaluated to a falsy value',
    );
  };
}

function comparison(operator, holds) {
  return function compare(actual, expected, ...message) {
    if (arguments.length < 2) throw errors().ERR_MISSING_ARGS('actual', 'expected');
    if (holds(actual, expected)) return;
    report({ actual, expected, operator, stackStartFn: compare }, messageOf(message, actual, expected));
  };
}

function matcher(operator, wanted) {
  return function match(actual, expected, ...message) {
    if (!isRegExp(expected)) check.invalidType('regexp', 'RegExp', expected);
    if (typeof actual === 'string' && expected.test(actual) === wanted) return;
    const verdict = wanted ? 'did not match' : 'was expected to not match';
    const generated =
      typeof actual === 'string'
        ? `The input ${verdict} the regular expression ${inspect(expected)}. Input:\n\n${inspect(actual)}\n`
        : `The "string" argument must be of type string. Received type ${typeof actual} (${inspect(actual)})`;
    report(
      { actual, expected, operator, stackStartFn: match },
      messageOf(message, actual, expected),
      generated,
    );
  };
}

function thrownBy(action) {
  check.validateFunction(action, 'fn');
  try {
    action();
    return NOTHING;
  } catch (error) {
    return error;
  }
}

async function rejectionOf(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (typeof promise?.then !== 'function') {
    if (promise === source) check.invalidType('promiseFn', ['Function', 'Promise'], source);
    throw errors().ERR_INVALID_RETURN_VALUE('instance of Promise', 'promiseFn', promise);
  }
  return promise.then(
    () => NOTHING,
    (error) => error,
  );
}

function propertyMismatch(actual, expected) {
  const keys = [...Object.keys(expected), ...(isError(expected) ? ['name', 'message'] : [])];
  if (keys.length === 0) check.invalidValue('error', expected, 'may not be an empty object');
  const fits = (key) =>
    typeof actual[key] === 'string' && isRegExp(expected[key]) && expected[key].test(actual[key]);
  const describe = (left, right) =>
    new (require('internal/assert/error'))({ actual: left, expected: right, operator: 'deepStrictEqual' })
      .message;
  if (typeof actual !== 'object' || actual === null) return describe(actual, expected);
  if (keys.every((key) => fits(key) || (key in actual && isEqual(actual[key], expected[key], 'strict'))))
    return;
  class Comparison {
    constructor(source) {
      for (const key of keys) if (key in source) this[key] = fits(key) ? actual[key] : source[key];
    }
  }
  return describe(new Comparison(actual), new Comparison(expected));
}

/** Why the error is not the expected one, if it is not. */
function mismatch(actual, expected) {
  if (isRegExp(expected)) {
    if (expected.test(String(actual))) return undefined;
    const input = inspect(String(actual));
    return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${input}\n`;
  }
  if (typeof expected !== 'function') return propertyMismatch(actual, expected);
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (expected === Error || Error.isPrototypeOf(expected)) {
    const received = isError(actual)
      ? actual.constructor?.name || actual.name
      : inspect(actual, { depth: -1 });
    const detail = isError(actual) && actual.message ? `\n\nError message:\n\n${actual.message}` : '';
    return `The error is expected to be an instance of "${expected.name}". Received "${received}"${detail}`;
  }
  const verdict = expected.call({}, actual);
  if (verdict === true) return undefined;
  const name = expected.name ? `"${expected.name}" ` : '';
  const detail = isError(actual) ? `\n\nCaught error:\n\n${actual}` : '';
  return `The ${name}validation function is expected to return "true". Received ${inspect(verdict)}${detail}`;
}

function expectFailure(operator, actual, expected, message) {
  if (typeof expected === 'string' && message === undefined) {
    if ((actual?.message ?? actual) !== expected) return expectFailure(operator, actual, undefined, expected);
    const problem =
      `The "error/message" argument is ambiguous. ` +
      `The error message "${expected}" is identical to the message.`;
    throw errors().coded(TypeError, 'ERR_AMBIGUOUS_ARGUMENT', problem);
  }
  if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    check.invalidType('error', ['Object', 'Error', 'Function', 'RegExp'], expected);
  }
  const details = { expected, operator, stackStartFn: assert[operator] };
  if (actual === NOTHING) {
    const kind = operator === 'throws' ? 'exception' : 'rejection';
    const what = expected?.name ? `${kind} (${expected.name})` : kind;
    report(details, `Missing expected ${what}${message ? `: ${message}` : '.'}`);
  }
  const problem = expected && mismatch(actual, expected);
  if (problem) report({ ...details, actual }, message, problem);
}

function expectSuccess(operator, actual, expected, message) {
  if (actual === NOTHING) return;
  if (typeof expected === 'string') return expectSuccess(operator, actual, undefined, expected);
  if (expected && typeof expected !== 'function' && !isRegExp(expected)) {
    check.invalidType('expected', ['Function', 'RegExp'], expected);
  }
  if (expected && mismatch(actual, expected)) throw actual;
  const what = `${operator === 'doesNotThrow' ? 'exception' : 'rejection'}${message ? `: ${message}` : '.'}`;
  const details = { actual, expected, operator, stackStartFn: assert[operator] };
  report(details, `Got unwanted ${what}\nActual message: "${actual?.message}"`);
}

function fail(message) {
  report({ operator: 'fail', stackStartFn: fail }, message, 'Failed');
}

function ifError(actual) {
  if (actual === null || actual === undefined) return;
  const what =
    typeof actual.message === 'string' ? actual.message || actual.constructor.name : inspect(actual);
  const details = { actual, expected: null, operator: 'ifError', stackStartFn: ifError };
  report(details, `ifError got unwanted exception: ${what}`);
}

const looselyEqual = (actual, expected) => actual == expected || Object.is(actual, expected);
const deeply = (mode, wanted) => (actual, expected) => isEqual(actual, expected, mode) === wanted;

const assert = truthTest();
Object.assign(assert, {
  ok: assert,
  fail,
  equal: comparison('==', looselyEqual),
  notEqual: comparison('!=', (actual, expected) => !looselyEqual(actual, expected)),
  deepEqual: comparison('deepEqual', deeply('loose', true)),
  notDeepEqual: comparison('notDeepEqual', deeply('loose', false)),
  deepStrictEqual: comparison('deepStrictEqual', deeply('strict', true)),
  notDeepStrictEqual: comparison('notDeepStrictEqual', deeply('strict', false)),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', (actual, expected) => !Object.is(actual, expected)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', deeply('partial', true)),
  match: matcher('match', true),
  doesNotMatch: matcher('doesNotMatch', false),
  throws: (action, ...rest) => expectFailure('throws', thrownBy(action), ...rest),
  rejects: async (source, ...rest) => expectFailure('rejects', await rejectionOf(source), ...rest),
  doesNotThrow: (action, ...rest) => expectSuccess('doesNotThrow', thrownBy(action), ...rest),
  doesNotReject: async (source, ...rest) =>
    expectSuccess('doesNotReject', await rejectionOf(source), ...rest),
  ifError,
});

const strict = Object.assign(truthTest(), assert, {
  equal: assert.strictEqual,
  notEqual: assert.notStrictEqual,
  deepEqual: assert.deepStrictEqual,
  notDeepEqual: assert.notDeepStrictEqual,
});

for (const variant of [assert, strict]) {
  variant.strict = strict;
  require('internal/lazy')(variant, { AssertionError: () => require('internal/assert/error') });
}

module.exports = assert;
