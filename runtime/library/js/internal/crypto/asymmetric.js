// What `node:crypto` does with asymmetric keys.

const { Buffer } = require('node:buffer');
const native = require('native:crypto');
const {
  NO_BYTES,
  SHORT_MESSAGE,
  bytesOf,
  callBack,
  encodeOutput,
  fail,
  requireDigest,
} = require('internal/crypto/common');
const { asymmetricOf, curveOf } = require('internal/crypto/key-object');
const { Writable } = require('internal/stream/writable');
const { constants } = require('node:crypto');
const check = require('internal/validate');

const unsupported = (message) => fail(Error, 'ERR_CRYPTO_UNSUPPORTED_OPERATION', message);

/** The arguments of the binding's `sign` and `verify`, up to the signature. */
function request(material, options, digest, hash, message) {
  const { padding = constants.RSA_PKCS1_PADDING, saltLength, dsaEncoding = 'der' } = options;
  if (dsaEncoding !== 'der' && dsaEncoding !== 'ieee-p1363')
    check.invalidValue('options.dsaEncoding', dsaEncoding);
  if (material.kind !== 'rsa') return [material.handle, hash, digest, dsaEncoding, undefined, message];
  const isPss = padding === constants.RSA_PKCS1_PSS_PADDING;
  if (!isPss && padding !== constants.RSA_PKCS1_PADDING) check.invalidValue('options.padding', padding);
  const salt = saltLength === constants.RSA_PSS_SALTLEN_DIGEST ? hash.length : saltLength;
  return [material.handle, hash, digest, isPss ? 'pss' : 'pkcs1', salt >= 0 ? salt : undefined, message];
}

function requestOfData(algorithm, data, key, needsPrivate) {
  const [material, bytes] = [asymmetricOf(key, needsPrivate), bytesOf(data, 'data')];
  if (material.kind === 'Ed25519') {
    return algorithm ? unsupported('Ed25519 takes no digest') : request(material, key, 0, bytes);
  }
  const digest = requireDigest(algorithm ?? 'sha256', 'algorithm', true);
  return request(
    material,
    key,
    digest,
    native.hash(digest, bytes),
    bytes.length <= SHORT_MESSAGE ? bytes : undefined,
  );
}

function sign(algorithm, data, key, callback) {
  const args = requestOfData(algorithm, data, key, true);
  if (callback === undefined) return native.sign(...args, false);
  check.validateFunction(callback, 'callback');
  return callBack(native.sign(...args, true), callback);
}

function verify(algorithm, data, key, signature, callback) {
  const verdict = native.verify(
    ...requestOfData(algorithm, data, key, false),
    bytesOf(signature, 'signature'),
  );
  return callback === undefined ? verdict : callBack(Promise.resolve(verdict), callback);
}

let requestOfStream;

class Signing extends Writable {
  #digest;
  #hasher;
  /** The pieces of the message, while it is short. */
  #pieces = [];
  #length = 0;

  static {
    requestOfStream = (stream, key, needsPrivate) => {
      const material = asymmetricOf(key, needsPrivate);
      if (material.kind === 'Ed25519') unsupported('Unsupported crypto operation');
      return request(
        material,
        key,
        stream.#digest,
        native.digest(stream.#hasher),
        stream.#pieces && Buffer.concat(stream.#pieces),
      );
    };
  }

  constructor(algorithm, options) {
    super(options);
    this.#digest = requireDigest(algorithm, 'algorithm', true);
    this.#hasher = native.hasher(this.#digest);
  }

  update(data, encoding) {
    const bytes = bytesOf(data, 'data', encoding);
    native.absorb(this.#hasher, bytes);
    this.#length += bytes.length || 1;
    if (this.#length > SHORT_MESSAGE) this.#pieces = undefined;
    this.#pieces?.push(Buffer.from(bytes));
    return this;
  }

  _write(chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  }
}

class Sign extends Signing {
  sign(key, encoding) {
    if (!key) fail(Error, 'ERR_CRYPTO_SIGN_KEY_REQUIRED', 'No key provided to sign');
    return encodeOutput(native.sign(...requestOfStream(this, key, true), false), encoding);
  }
}

class Verify extends Signing {
  verify(key, signature, encoding) {
    return native.verify(...requestOfStream(this, key, false), bytesOf(signature, 'signature', encoding));
  }
}

function oaep(encrypts, key, data) {
  const { handle } = asymmetricOf(key, !encrypts);
  const {
    padding = constants.RSA_PKCS1_OAEP_PADDING,
    oaepHash = 'sha1',
    oaepLabel = NO_BYTES,
    encoding,
  } = key;
  if (padding !== constants.RSA_PKCS1_OAEP_PADDING) unsupported('RSA encrypts only with OAEP padding');
  const label = bytesOf(oaepLabel, 'key.oaepLabel', encoding);
  return native.oaep(
    handle,
    encrypts,
    requireDigest(oaepHash, 'key.oaepHash', true),
    label,
    bytesOf(data, 'buffer', encoding),
  );
}

function diffieHellman(options, callback) {
  check.validateObject(options, 'options');
  const secret = native.agree(
    asymmetricOf(options.privateKey, true).handle,
    asymmetricOf(options.publicKey, false).handle,
  );
  return callback === undefined ? secret : callBack(Promise.resolve(secret), callback);
}

class ECDH {
  #curve;
  #handle;

  constructor(curve) {
    this.#curve = curveOf(curve);
  }

  #key() {
    return this.#handle ?? fail(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'The ECDH object has no key');
  }

  generateKeys(encoding, format) {
    this.#handle = native.generateKey(this.#curve, false);
    return this.getPublicKey(encoding, format);
  }

  getPublicKey(encoding, format = 'uncompressed') {
    check.validateOneOf(format, 'format', ['uncompressed', 'compressed']);
    const [point] = native.keyParts(this.#key());
    const compressed = () => Buffer.of(2 + (point.at(-1) & 1), ...point.subarray(1, (point.length + 1) / 2));
    return encodeOutput(format === 'compressed' ? compressed() : point, encoding);
  }

  getPrivateKey(encoding) {
    return encodeOutput(native.keyParts(this.#key())[1], encoding);
  }

  setPrivateKey(key, encoding) {
    this.#handle = native.keyFromParts(this.#curve, NO_BYTES, bytesOf(key, 'key', encoding));
    return this;
  }

  computeSecret(key, inputEncoding, outputEncoding) {
    const point = bytesOf(key, 'key', inputEncoding);
    let other;
    try {
      other = native.keyFromParts(this.#curve, point);
    } catch {
      fail(Error, 'ERR_CRYPTO_ECDH_INVALID_PUBLIC_KEY', 'Public key is not valid for specified curve');
    }
    return encodeOutput(native.agree(this.#key(), other), outputEncoding);
  }
}

module.exports = {
  ECDH,
  Sign,
  Verify,
  diffieHellman,
  privateDecrypt: (key, data) => oaep(false, key, data),
  publicEncrypt: (key, data) => oaep(true, key, data),
  sign,
  verify,
};
