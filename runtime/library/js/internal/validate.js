// Checks of arguments. Each takes the value and then its name, and throws Node's coded error.

const errors = () => require('internal/errors');

function invalidType(name, expected, value) {
  throw errors().ERR_INVALID_ARG_TYPE(name, expected, value);
}

function invalidValue(name, value, reason) {
  throw errors().ERR_INVALID_ARG_VALUE(name, value, reason);
}

function outOfRange(name, range, value) {
  throw errors().ERR_OUT_OF_RANGE(name, range, value);
}

function validateString(value, name) {
  if (typeof value !== 'string') invalidType(name, 'string', value);
}

function validateBoolean(value, name) {
  if (typeof value !== 'boolean') invalidType(name, 'boolean', value);
}

function validateFunction(value, name) {
  if (typeof value !== 'function') invalidType(name, 'Function', value);
}

function validateObject(value, name) {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) invalidType(name, 'Object', value);
}

function validateArray(value, name) {
  if (!Array.isArray(value)) invalidType(name, 'Array', value);
}

function validateNumber(value, name, min, max) {
  if (typeof value !== 'number') invalidType(name, 'number', value);
  if ((min !== undefined && !(value >= min)) || (max !== undefined && !(value <= max))) {
    const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
    outOfRange(name, bounds.filter(Boolean).join(' && '), value);
  }
}

function validateInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') invalidType(name, 'number', value);
  if (!Number.isInteger(value)) outOfRange(name, 'an integer', value);
  if (value < min || value > max) outOfRange(name, `>= ${min} && <= ${max}`, value);
}

function validateInt32(value, name, min = -(2 ** 31), max = 2 ** 31 - 1) {
  validateInteger(value, name, min, max);
}

function validateUint32(value, name, positive = false) {
  validateInteger(value, name, positive ? 1 : 0, 2 ** 32 - 1);
}

function validateOneOf(value, name, choices) {
  if (choices.includes(value)) return;
  const shown = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  invalidValue(name, value, `must be one of: ${shown.join(', ')}`);
}

function validateBuffer(value, name = 'buffer') {
  if (!ArrayBuffer.isView(value)) invalidType(name, ['Buffer', 'TypedArray', 'DataView'], value);
}

/** Accepts `undefined`. */
function validateAbortSignal(value, name) {
  if (value !== undefined && (value === null || typeof value !== 'object' || !('aborted' in value))) {
    invalidType(name, 'AbortSignal', value);
  }
}

module.exports = {
  invalidType,
  invalidValue,
  outOfRange,
  validateAbortSignal,
  validateArray,
  validateBoolean,
  validateBuffer,
  validateFunction,
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
};
