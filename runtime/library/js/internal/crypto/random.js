const { Buffer } = require('node:buffer');
const native = require('native:crypto');
const { bytesOf, isBinary } = require('internal/crypto/common');
const check = require('internal/validate');

const MAX_SIZE = 2 ** 31 - 1;
const DRAWS = 2 ** 48;
const MAX_RANGE = DRAWS - 1;

/** Small requests share one call of the system. Each byte is given out once. */
const reserve = Buffer.alloc(2048);
let used = reserve.length;

/** The offset of `count` fresh bytes of the reserve. */
function draw(count) {
  if (used + count > reserve.length) {
    native.random(reserve);
    used = 0;
  }
  used += count;
  return used - count;
}

function fill(bytes) {
  if (bytes.length > 64) return native.random(bytes);
  for (let index = 0, start = draw(bytes.length); index < bytes.length; index++) {
    bytes[index] = reserve[start + index];
    reserve[start + index] = 0;
  }
  return bytes;
}

function later(callback, value) {
  check.validateFunction(callback, 'callback');
  require('internal/timers').setImmediate(callback, null, value);
}

function randomBytes(size, callback) {
  check.validateNumber(size, 'size', 0, MAX_SIZE);
  const bytes = fill(Buffer.alloc(size));
  return callback === undefined ? bytes : later(callback, bytes);
}

function randomFillSync(target, offset = 0, size = undefined) {
  if (!isBinary(target)) check.invalidType('buf', ['ArrayBuffer', 'ArrayBufferView'], target);
  const [bytes, unit] = [bytesOf(target), target.BYTES_PER_ELEMENT ?? 1];
  check.validateNumber(offset, 'offset', 0, bytes.length / unit);
  if (size !== undefined) check.validateNumber(size, 'size', 0, MAX_SIZE);
  const end = size === undefined ? bytes.length : (offset + size) * unit;
  if (end > bytes.length) check.outOfRange('size + offset', `<= ${bytes.length}`, end);
  fill(bytes.subarray(offset * unit, end));
  return target;
}

function randomFill(target, ...rest) {
  const callback = rest.pop();
  later(callback, randomFillSync(target, ...rest));
}

function randomInt(...args) {
  const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
  const [min, max] = args[1] === undefined ? [0, args[0]] : args;
  if (!Number.isSafeInteger(min)) check.invalidType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) check.invalidType('max', 'a safe integer', max);
  if (max <= min) check.outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range > MAX_RANGE)
    check.outOfRange(args[1] === undefined ? 'max' : 'max - min', `<= ${MAX_RANGE}`, range);
  // Draws from the last, incomplete stretch are thrown away, so that every result is as likely.
  let number;
  do number = reserve.readUIntBE(draw(6), 6);
  while (number >= DRAWS - (DRAWS % range));
  return callback ? later(callback, min + (number % range)) : min + (number % range);
}

function randomUUID() {
  const at = draw(16);
  reserve[at + 6] = (reserve[at + 6] & 0x0f) | 0x40;
  reserve[at + 8] = (reserve[at + 8] & 0x3f) | 0x80;
  const hex = reserve.hexSlice(at, at + 16);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`;
}

function getRandomValues(array) {
  if (!/^(?:Big)?(?:Ui|I)nt/.test(require('native:util').classOf(array))) {
    throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (array.byteLength > 65536) {
    throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  }
  fill(array instanceof Uint8Array ? array : bytesOf(array));
  return array;
}

module.exports = { getRandomValues, randomBytes, randomFill, randomFillSync, randomInt, randomUUID };
