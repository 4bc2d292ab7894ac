const native = require('native:crypto');
const { findEncoding } = require('internal/buffer/encodings');
const {
  NO_BYTES,
  encodeOutput,
  fail,
  findDigest,
  outputEncoding,
  requireDigest,
} = require('internal/crypto/common');
const { secretOf } = require('internal/crypto/key-object');
const LazyTransform = require('internal/crypto/streaming');
const check = require('internal/validate');

const finalized = () => fail(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');

function absorb(hasher, data, encoding) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    check.invalidType('data', ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  }
  native.absorb(hasher, data, findEncoding(encoding));
}

let hasherOf;

class Digesting extends LazyTransform {
  #hasher;
  #isDone = false;

  static {
    hasherOf = (digesting) => (digesting.#isDone ? undefined : digesting.#hasher);
  }

  constructor(hasher, options) {
    super(options);
    this.#hasher = hasher;
  }

  update(data, encoding) {
    if (this.#isDone) finalized();
    absorb(this.#hasher, data, encoding);
    return this;
  }

  digest(encoding) {
    if (this.#isDone) finalized();
    this.#isDone = true;
    return native.digest(this.#hasher, outputEncoding(encoding));
  }

  _transform(chunk, encoding, callback) {
    absorb(this.#hasher, chunk, encoding);
    callback();
  }

  _flush(callback) {
    callback(null, native.digest(this.#hasher));
  }
}

function startHash(algorithm) {
  if (algorithm instanceof Hash) return native.copyHasher(hasherOf(algorithm) ?? finalized());
  check.validateString(algorithm, 'algorithm');
  const number = findDigest(algorithm);
  if (number === undefined) throw new Error('Digest method not supported');
  return native.hasher(number);
}

class Hash extends Digesting {
  constructor(algorithm, options) {
    super(startHash(algorithm), options);
  }

  copy(options) {
    return new Hash(this, options);
  }
}

class Hmac extends Digesting {
  constructor(algorithm, key, options) {
    super(native.hasher(requireDigest(algorithm, 'hmac'), secretOf(key, options?.encoding)), options);
  }

  digest(encoding) {
    return hasherOf(this) ? super.digest(encoding) : encodeOutput(NO_BYTES, encoding);
  }
}

module.exports = { Hash, Hmac };
