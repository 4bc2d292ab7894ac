// The algorithms of Web Crypto: what their keys are, and how each operation is done.

const { Buffer } = require('node:buffer');
const native = require('native:crypto');
const {
  DIGEST_SIZES,
  NO_BYTES,
  SHORT_MESSAGE,
  bytesOf,
  findDigest,
  isBinary,
} = require('internal/crypto/common');
const { stateOf } = require('web/crypto/key');
const { coded } = require('web/idl');

const HASHES = ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512'];

function refuse(name, message) {
  throw new DOMException(message, `${name}Error`);
}

/** The bytes of a BufferSource. */
function sourceBytes(value, name) {
  if (isBinary(value)) return bytesOf(value);
  throw coded(
    'ERR_INVALID_ARG_TYPE',
    `${name} is not instance of ArrayBuffer, Buffer, TypedArray, or DataView.`,
  );
}

function member(params, name) {
  if (params[name] === undefined) throw coded('ERR_MISSING_OPTION', `The algorithm requires '${name}'.`);
  return params[name];
}

function count(value, name) {
  const number = Math.trunc(value);
  if (!(number >= 0 && number < 2 ** 32))
    throw coded('ERR_OUT_OF_RANGE', `'${name}' is outside the expected range.`);
  return number;
}

const bytesMember = (params, name) => sourceBytes(member(params, name), name);
const countMember = (params, name) => count(member(params, name), name);
const optionalBytes = (params, name) => (params[name] === undefined ? NO_BYTES : bytesMember(params, name));
const nameOf = (identifier) =>
  `${Object(identifier) === identifier ? member(identifier, 'name') : identifier}`.toUpperCase();

function hashName(identifier, known = HASHES) {
  const name = nameOf(identifier);
  return known.includes(name) ? name : refuse('NotSupported', 'Unrecognized algorithm name');
}

const digestOf = (holder) => HASHES.indexOf(hashName(member(holder, 'hash')));

function digest(identifier, data) {
  return native.hash(findDigest(hashName(identifier, [...HASHES, 'SHA3-256', 'SHA3-384', 'SHA3-512'])), data);
}

/** `describe` gives the hash, the form and the length of the salt. */
function signing(describe) {
  function request(params, key, data) {
    const [number, form, saltLength] = describe(params, key);
    const hash = number === undefined ? data : native.hash(number, data);
    return [
      key.material.handle,
      hash,
      number,
      form,
      saltLength,
      data.length <= SHORT_MESSAGE ? data : undefined,
    ];
  }
  return {
    sign: (params, key, data) => native.sign(...request(params, key, data), key.material.kind === 'rsa'),
    verify: (params, key, data, signature) => native.verify(...request(params, key, data), signature),
  };
}

/** `run` takes the direction first. */
const ciphering = (run) => ({ encrypt: run.bind(null, true), decrypt: run.bind(null, false) });

function aes(mode, encrypts, key, iv) {
  if (mode === 'gcm' ? iv.length === 0 : iv.length !== 16)
    refuse('Operation', 'The IV or counter has the wrong length');
  return new (require('internal/crypto/aes'))(mode, encrypts, key.material.bytes, iv);
}

function cbc(encrypts, params, key, data) {
  const cipher = aes('cbc', encrypts, key, bytesMember(params, 'iv'));
  return Buffer.concat([cipher.update(data), cipher.finish()]);
}

/** Only the last `length` bits of the counter count, and they start again at zero. */
function ctr(encrypts, params, key, data) {
  const [counter, length] = [bytesMember(params, 'counter'), countMember(params, 'length')];
  if (length < 1 || length > 128) refuse('Operation', 'AES-CTR algorithm.length must be between 1 and 128');
  if (data.length / 16 > 2 ** length) refuse('Operation', 'The counter would repeat');
  const first = aes('ctr', encrypts, key, counter);
  const [start, period] = [BigInt(`0x${counter.toString('hex')}`), 1n << BigInt(length)];
  const room = Number(period - (start % period)) * 16;
  if (data.length <= room) return first.update(data);
  const wrapped = Buffer.from((start - (start % period)).toString(16).padStart(32, '0'), 'hex');
  return Buffer.concat([
    first.update(data.subarray(0, room)),
    aes('ctr', encrypts, key, wrapped).update(data.subarray(room)),
  ]);
}

function gcm(encrypts, params, key, data) {
  const { tagLength = 128 } = params;
  if (![32, 64, 96, 104, 112, 120, 128].includes(tagLength))
    refuse('Operation', `${tagLength} is not a valid AES-GCM tag length`);
  const cipher = aes('gcm', encrypts, key, bytesMember(params, 'iv'));
  cipher.authenticate(optionalBytes(params, 'additionalData'));
  if (encrypts) return Buffer.concat([cipher.update(data), cipher.tag(tagLength / 8)]);
  const end = data.length - tagLength / 8;
  if (end < 0) refuse('Operation', 'The provided data is too small');
  const text = cipher.update(data.subarray(0, end));
  return cipher.hasTag(data.subarray(end))
    ? text
    : refuse('Operation', 'The operation failed for an operation-specific reason');
}

function keyWrap(wraps, _params, key, data) {
  if (data.length < (wraps ? 16 : 24)) refuse('Operation', 'The provided data is too small');
  return native.wrapKey(wraps, key.material.bytes, data);
}

function agree(params, key, length) {
  const other = stateOf(member(params, 'public'));
  if (other.material.type !== 'public') refuse('InvalidAccess', 'algorithm.public must be a public key');
  if (other.algorithm.name !== key.algorithm.name || other.material.kind !== key.material.kind) {
    refuse('InvalidAccess', 'The keys are of different algorithms or curves');
  }
  const secret = native.agree(key.material.handle, other.material.handle);
  if (length === null) return secret;
  if (length > secret.length * 8) refuse('Operation', 'derived bit length is too small');
  const bits = Buffer.from(secret.subarray(0, Math.ceil(length / 8)));
  if (length % 8 !== 0) bits[bits.length - 1] &= 0xff00 >> (length % 8);
  return bits;
}

/** `derive` takes the parameters, the secret and the number of bytes. */
const deriving = (derive) => (params, key, length) => {
  if (length === null || length % 8 !== 0)
    refuse('Operation', `length ${length === null ? 'cannot be null' : 'must be a multiple of 8'}`);
  return derive(params, [key.material.bytes, bytesMember(params, 'salt'), length / 8, digestOf(params)]);
};

const hmac = (_params, key, data) =>
  native.hash(digestOf(key.algorithm), data, undefined, key.material.bytes);
const hashBits = (algorithm) => (algorithm.hash.name === 'SHA-1' ? '1' : algorithm.hash.name.slice(4));

const SIGNATURES = { private: ['sign'], public: ['verify'] };
const AGREEMENT = { private: ['deriveKey', 'deriveBits'], public: [] };
const DERIVATION = { secret: ['deriveKey', 'deriveBits'] };
const CIPHER = { secret: ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'] };

const aesMode = (mode, usages, operations) => ({
  family: 'aes',
  usages,
  jwk: ({ length }) => `A${length}${mode}`,
  ...operations,
});

/**
 * Each has a `family` of keys, the `usages` of each type of key, perhaps its name in `jwk`, and its
 * operations.
 */
const ALGORITHMS = {
  'AES-CBC': aesMode('CBC', CIPHER, ciphering(cbc)),
  'AES-CTR': aesMode('CTR', CIPHER, ciphering(ctr)),
  'AES-GCM': aesMode('GCM', CIPHER, ciphering(gcm)),
  'AES-KW': aesMode('KW', { secret: ['wrapKey', 'unwrapKey'] }, ciphering(keyWrap)),
  ECDH: { family: 'ec', usages: AGREEMENT, deriveBits: agree },
  ECDSA: { family: 'ec', usages: SIGNATURES, ...signing((params) => [digestOf(params), 'ieee-p1363']) },
  Ed25519: { family: 'okp', usages: SIGNATURES, jwk: () => 'Ed25519', ...signing(() => []) },
  X25519: { family: 'okp', usages: AGREEMENT, deriveBits: agree },
  HKDF: {
    family: 'password',
    usages: DERIVATION,
    deriveBits: deriving((params, args) => native.hkdf(false, ...args, bytesMember(params, 'info'))),
  },
  PBKDF2: {
    family: 'password',
    usages: DERIVATION,
    deriveBits: deriving((params, args) =>
      native.pbkdf2(
        true,
        ...args,
        countMember(params, 'iterations') || refuse('Operation', 'iterations cannot be zero'),
      ),
    ),
  },
  HMAC: {
    family: 'hmac',
    usages: { secret: ['sign', 'verify'] },
    jwk: (algorithm) => `HS${hashBits(algorithm)}`,
    sign: hmac,
    verify: (params, key, data, signature) => native.equal(hmac(params, key, data), signature),
  },
  'RSA-OAEP': {
    family: 'rsa',
    usages: { private: ['decrypt', 'unwrapKey'], public: ['encrypt', 'wrapKey'] },
    jwk: (algorithm) => `RSA-OAEP-${hashBits(algorithm)}`.replace(/-1$/, ''),
    ...ciphering((encrypts, params, key, data) =>
      native.oaep(
        key.material.handle,
        encrypts,
        digestOf(key.algorithm),
        optionalBytes(params, 'label'),
        data,
      ),
    ),
  },
  'RSA-PSS': {
    family: 'rsa',
    usages: SIGNATURES,
    jwk: (algorithm) => `PS${hashBits(algorithm)}`,
    ...signing((params, key) => [digestOf(key.algorithm), 'pss', countMember(params, 'saltLength')]),
  },
  'RSASSA-PKCS1-v1_5': {
    family: 'rsa',
    usages: SIGNATURES,
    jwk: (algorithm) => `RS${hashBits(algorithm)}`,
    ...signing((_params, key) => [digestOf(key.algorithm), 'pkcs1']),
  },
};

const byName = new Map(
  Object.entries(ALGORITHMS).map(([name, entry]) => [name.toUpperCase(), { name, ...entry }]),
);

/** The entry of an algorithm, which must have `operation` if that is given, and the parameters. */
function identify(identifier, operation = 'name') {
  const entry = byName.get(nameOf(identifier));
  if (!entry?.[operation]) refuse('NotSupported', 'Unrecognized algorithm name');
  return [entry, Object(identifier) === identifier ? identifier : {}];
}

const blockBits = (params) => (DIGEST_SIZES[digestOf(params)] > 32 ? 1024 : 512);

module.exports = {
  blockBits,
  bytesMember,
  count,
  countMember,
  digest,
  hashName,
  identify,
  member,
  refuse,
  sourceBytes,
};
