// Errors with Node's codes. Each `ERR_*` makes its error with or without `new`; `coded` makes any other.

const inspect = (value, options) => require('native:util').inspect(value, options);

function codedToString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

/** An error of class `Base`, whose stack and text name its code. */
function coded(Base, code, message, properties) {
  const error = new Base(message);
  const { stack, name } = error;
  if (typeof stack === 'string' && stack.startsWith(name)) {
    error.stack = `${name} [${code}]${stack.slice(name.length)}`;
  }
  Object.defineProperty(error, 'toString', { value: codedToString, writable: true, configurable: true });
  error.code = code;
  return Object.assign(error, properties);
}

class AbortError extends Error {
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

/** The error of an operation that `signal` has stopped. */
const abortedBy = (signal) => new AbortError(undefined, { cause: signal?.reason });

function describeReceived(value) {
  if (value === null || value === undefined) return `${value}`;
  if (typeof value === 'function') return `function ${value.name}`;
  if (typeof value === 'object') {
    const name = value.constructor?.name;
    return name === undefined ? inspect(value, { depth: -1 }) : `an instance of ${name}`;
  }
  if (typeof value !== 'string') return `type ${typeof value} (${inspect(value)})`;
  const text = value.length > 28 ? `${value.slice(0, 25)}...` : value;
  return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
}

function listed(words, conjunction) {
  if (words.length < 3) return words.join(` ${conjunction} `);
  return `${words.slice(0, -1).join(', ')}, ${conjunction} ${words.at(-1)}`;
}

const either = (words) => listed(words, 'or');

const TYPE_NAME = /^(?:string|[fF]unction|number|[oO]bject|boolean|bigint|symbol)$/;

/** `expected` holds names of types, names of classes, and phrases. */
function describeExpected(expected) {
  let types = expected.filter((word) => TYPE_NAME.test(word)).map((word) => word.toLowerCase());
  const rest = expected.filter((word) => !TYPE_NAME.test(word));
  const classes = rest.filter((word) => /^[A-Z][A-Za-z0-9]*$/.test(word));
  const phrases = rest.filter((word) => !classes.includes(word));
  if (classes.length > 0 && types.includes('object')) {
    types = types.filter((type) => type !== 'object');
    classes.push('Object');
  }
  const parts = [];
  if (types.length > 0) parts.push(`${types.length > 1 ? 'one ' : ''}of type ${either(types)}`);
  if (classes.length > 0) parts.push(`an instance of ${either(classes)}`);
  if (phrases.length > 1) parts.push(`one of ${either(phrases)}`);
  if (phrases.length === 1) parts.push(`${/[A-Z]/.test(phrases[0]) ? 'an ' : ''}${phrases[0]}`);
  return parts.join(' or ');
}

const role = (name) => (name.includes('.') ? 'property' : 'argument');

function invalidType(name, expected, value) {
  const subject = name.endsWith(' argument') ? name : `"${name}" ${role(name)}`;
  return `The ${subject} must be ${describeExpected([expected].flat())}. Received ${describeReceived(value)}`;
}

function invalidValue(name, value, reason = 'is invalid') {
  const text = inspect(value);
  const shown = text.length > 128 ? `${text.slice(0, 128)}...` : text;
  return `The ${role(name)} '${name}' ${reason}. Received ${shown}`;
}

function outOfRange(name, range, value) {
  const isLarge = (typeof value === 'bigint' || Number.isInteger(value)) && Math.abs(Number(value)) > 2 ** 32;
  const shown = inspect(value, { numericSeparator: isLarge });
  return `The value of "${name}" is out of range. It must be ${range}. Received ${shown}`;
}

function missing(...names) {
  const quoted = names.map((name) =>
    [name]
      .flat()
      .map((choice) => `"${choice}"`)
      .join(' or '),
  );
  return `The ${listed(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
}

module.exports = { coded, AbortError, abortedBy, describeReceived };

function define(Base, messages) {
  for (const code in messages) {
    const message = messages[code];
    module.exports[code] = function (...details) {
      return coded(Base, code, typeof message === 'string' ? message : message(...details));
    };
  }
}

define(TypeError, {
  ERR_ILLEGAL_CONSTRUCTOR: 'Illegal constructor',
  ERR_INVALID_ARG_TYPE: invalidType,
  ERR_INVALID_ARG_VALUE: invalidValue,
  ERR_INVALID_RETURN_VALUE: (expected, name, value) =>
    `Expected ${expected} to be returned from the "${name}" function but got ${describeReceived(value)}.`,
  ERR_MISSING_ARGS: missing,
  ERR_STREAM_NULL_VALUES: 'May not write null values to stream',
  ERR_UNKNOWN_ENCODING: (name) => `Unknown encoding: ${name}`,
  ERR_UNKNOWN_SIGNAL: (name) => `Unknown signal: ${name}`,
});

define(RangeError, {
  ERR_BUFFER_OUT_OF_BOUNDS: (name) =>
    name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds',
  ERR_OUT_OF_RANGE: outOfRange,
});

define(Error, {
  ERR_METHOD_NOT_IMPLEMENTED: (name) => `The ${name} method is not implemented`,
  ERR_MULTIPLE_CALLBACK: 'Callback called multiple times',
  ERR_STREAM_ALREADY_FINISHED: (name) => `Cannot call ${name} after a stream was finished`,
  ERR_STREAM_CANNOT_PIPE: 'Cannot pipe, not readable',
  ERR_STREAM_DESTROYED: (name) => `Cannot call ${name} after a stream was destroyed`,
  ERR_STREAM_PREMATURE_CLOSE: 'Premature close',
  ERR_STREAM_PUSH_AFTER_EOF: 'stream.push() after EOF',
  ERR_STREAM_UNABLE_TO_PIPE: 'Cannot pipe to a closed or destroyed stream',
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: 'stream.unshift() after end event',
  ERR_STREAM_WRITE_AFTER_END: 'write after end',
  ERR_USE_AFTER_CLOSE: (name) => `${name} was closed`,
});
