// The names of hashes, and the forms in which bytes come and go.

const { Buffer } = require('node:buffer');
const { findEncoding } = require('internal/buffer/encodings');
const check = require('internal/validate');

/** The binding knows a hash by its place here. The first four also serve keys and signatures. */
const DIGESTS = 'sha1 sha256 sha384 sha512 md5 sha224 sha512-256 sha3-256 sha3-384 sha3-512 ripemd160'.split(
  ' ',
);
const DIGEST_SIZES = [20, 32, 48, 64];
/** The binding signs faster when it has the message as well as its hash, so one this short is kept. */
const SHORT_MESSAGE = 64 * 1024;
const numbers = new Map(DIGESTS.map((name, number) => [name, number]));

function findDigest(name) {
  const usual = () =>
    name
      .toLowerCase()
      .replace(/^rsa-|withrsaencryption$/, '')
      .replace(/^sha2?-/, 'sha');
  return numbers.get(name) ?? numbers.get(usual().replace('/', '-').replace('rmd', 'ripemd'));
}

const fail = (Base, code, message) => {
  throw require('internal/errors').coded(Base, code, message);
};

/** With `isForKeys`, only the hashes that keys are derived and signatures made with. */
function requireDigest(name, argument, isForKeys) {
  check.validateString(name, argument);
  const number = findDigest(name);
  if (number < (isForKeys ? DIGEST_SIZES : DIGESTS).length) return number;
  return fail(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`);
}

const isBinary = (value) =>
  ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof SharedArrayBuffer;

/** A Buffer over binary data, or of a string. */
function bytesOf(value, name, encoding) {
  if (typeof value === 'string') return Buffer.from(value, encoding === 'buffer' ? undefined : encoding);
  if (ArrayBuffer.isView(value)) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (isBinary(value)) return Buffer.from(value);
  return check.invalidType(name, ['string', 'ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
}

/** The number of an encoding of output, or nothing for a Buffer. */
const outputEncoding = (name) => (name ? findEncoding(name) : undefined);
const encodeOutput = (bytes, name) => (outputEncoding(name) === undefined ? bytes : bytes.toString(name));

/** Hands the result of a promise to a callback, outside the promise's own reactions. */
function callBack(promise, callback, spread = (value) => [value]) {
  promise.then(spread).then(
    (values) => process.nextTick(callback, null, ...values),
    (error) => process.nextTick(callback, error),
  );
}

module.exports = {
  DIGESTS,
  DIGEST_SIZES,
  NO_BYTES: Buffer.alloc(0),
  SHORT_MESSAGE,
  bytesOf,
  callBack,
  encodeOutput,
  fail,
  findDigest,
  isBinary,
  outputEncoding,
  requireDigest,
};
