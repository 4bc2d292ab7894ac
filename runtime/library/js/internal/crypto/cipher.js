const { StringDecoder } = require('node:string_decoder');
const Aes = require('internal/crypto/aes');
const { NO_BYTES, bytesOf, fail } = require('internal/crypto/common');
const { secretOf } = require('internal/crypto/key-object');
const LazyTransform = require('internal/crypto/streaming');
const check = require('internal/validate');

const IV_LENGTHS = { cbc: 16, ctr: 16, ecb: 0, gcm: 12 };
const TAG_LENGTHS = [4, 8, 12, 13, 14, 15, 16];

const getCiphers = () =>
  [128, 192, 256].flatMap((bits) => Object.keys(IV_LENGTHS).map((mode) => `aes-${bits}-${mode}`));
const badState = (operation) =>
  fail(Error, 'ERR_CRYPTO_INVALID_STATE', `Invalid state for operation ${operation}`);
const badTag = (length) =>
  fail(TypeError, 'ERR_CRYPTO_INVALID_AUTH_TAG', `Invalid authentication tag length: ${length}`);

function getCipherInfo(name) {
  const [, bits, mode = 'cbc'] =
    /^aes-?(128|192|256)(?:-(cbc|ctr|ecb|gcm))?$/.exec(`${name}`.toLowerCase()) ?? [];
  const blockSize = mode === 'cbc' || mode === 'ecb' ? 16 : 1;
  return (
    bits && { mode, name: `aes-${bits}-${mode}`, blockSize, ivLength: IV_LENGTHS[mode], keyLength: bits / 8 }
  );
}

class Ciphering extends LazyTransform {
  #aes;
  #encrypts;
  #isAuthenticated;
  #tagLength;
  #tag;
  #decoder;
  /** `fresh`, `running` or `done`. */
  #stage = 'fresh';

  constructor(encrypts, name, key, iv, options) {
    super(options);
    check.validateString(name, 'cipher');
    const [secret, nonce] = [secretOf(key, options?.encoding), iv === null ? NO_BYTES : bytesOf(iv, 'iv')];
    const { mode, ivLength, keyLength } =
      getCipherInfo(name) ?? fail(Error, 'ERR_CRYPTO_UNKNOWN_CIPHER', 'Unknown cipher');
    if (mode === 'gcm' ? nonce.length === 0 : nonce.length !== ivLength) {
      fail(TypeError, 'ERR_CRYPTO_INVALID_IV', 'Invalid initialization vector');
    }
    if (secret.length !== keyLength) fail(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
    this.#tagLength = options?.authTagLength ?? 16;
    if (!TAG_LENGTHS.includes(this.#tagLength)) badTag(this.#tagLength);
    this.#aes = new Aes(mode, encrypts, secret, nonce);
    this.#encrypts = encrypts;
    this.#isAuthenticated = mode === 'gcm';
  }

  #output(bytes, encoding, method) {
    if (!encoding || encoding === 'buffer') return bytes;
    return (this.#decoder ??= new StringDecoder(encoding))[method](bytes);
  }

  update(data, inputEncoding, outputEncoding) {
    if (this.#stage === 'done') throw new Error('Trying to add data in unsupported state');
    const bytes = bytesOf(data, 'data', inputEncoding);
    this.#stage = 'running';
    return this.#output(this.#aes.update(bytes), outputEncoding, 'write');
  }

  final(outputEncoding) {
    if (this.#stage === 'done') fail(Error, 'ERR_CRYPTO_INVALID_STATE', 'Invalid state');
    this.#stage = 'done';
    const last = this.#aes.finish();
    if (this.#isAuthenticated && !this.#encrypts && !(this.#tag && this.#aes.hasTag(this.#tag))) {
      throw new Error('Unsupported state or unable to authenticate data');
    }
    return this.#output(last, outputEncoding, 'end');
  }

  setAutoPadding(pads) {
    if (this.#stage === 'done') badState('setAutoPadding');
    this.#aes.pads = Boolean(pads);
    return this;
  }

  setAAD(data, options) {
    if (!this.#isAuthenticated || this.#stage !== 'fresh') badState('setAAD');
    this.#aes.authenticate(bytesOf(data, 'aadbuf', options?.encoding));
    return this;
  }

  getAuthTag() {
    if (!this.#isAuthenticated || !this.#encrypts || this.#stage !== 'done') badState('getAuthTag');
    return this.#aes.tag(this.#tagLength);
  }

  setAuthTag(tag, encoding) {
    if (!this.#isAuthenticated || this.#encrypts || this.#tag || this.#stage === 'done')
      badState('setAuthTag');
    const bytes = bytesOf(tag, 'buffer', encoding);
    if (bytes.length !== this.#tagLength) badTag(bytes.length);
    this.#tag = Buffer.from(bytes);
    return this;
  }

  _transform(chunk, encoding, callback) {
    callback(null, this.update(chunk, encoding));
  }

  _flush(callback) {
    try {
      this.push(this.final());
    } catch (error) {
      return callback(error);
    }
    return callback();
  }
}

class Cipheriv extends Ciphering {
  constructor(name, key, iv, options) {
    super(true, name, key, iv, options);
  }
}

class Decipheriv extends Ciphering {
  constructor(name, key, iv, options) {
    super(false, name, key, iv, options);
  }
}

module.exports = { Cipheriv, Decipheriv, getCipherInfo, getCiphers };
