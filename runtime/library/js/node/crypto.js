const native = require('native:crypto');
const { DIGESTS, fail, findDigest, isBinary, outputEncoding } = require('internal/crypto/common');
const random = require('internal/crypto/random');
const check = require('internal/validate');

function hash(algorithm, data, options = 'hex') {
  check.validateString(algorithm, 'algorithm');
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    check.invalidType('input', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  }
  const name = typeof options === 'string' ? options : (options.outputEncoding ?? 'hex');
  const [digest, encoding] = [findDigest(algorithm), outputEncoding(name)];
  if (encoding === undefined && name !== 'buffer') check.invalidValue('outputEncoding', name);
  if (digest === undefined)
    fail(Error, 'ERR_OSSL_EVP_UNSUPPORTED', `Digest method ${algorithm} is not supported`);
  return native.hash(digest, data, encoding);
}

function timingSafeEqual(first, second) {
  const expected = ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'];
  if (!isBinary(first)) check.invalidType('buf1', expected, first);
  if (!isBinary(second)) check.invalidType('buf2', expected, second);
  if (first.byteLength !== second.byteLength) {
    fail(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
  }
  return native.equal(first, second);
}

const crypto = Object.assign(exports, random, {
  constants: Object.freeze({
    RSA_PKCS1_PADDING: 1,
    RSA_NO_PADDING: 3,
    RSA_PKCS1_OAEP_PADDING: 4,
    RSA_PKCS1_PSS_PADDING: 6,
    RSA_PSS_SALTLEN_DIGEST: -1,
    RSA_PSS_SALTLEN_MAX_SIGN: -2,
    RSA_PSS_SALTLEN_AUTO: -2,
  }),
  getCurves: () => Object.values(require('internal/crypto/material').NIST_CURVES),
  getFips: () => 0,
  getHashes: () => DIGESTS.toSorted(),
  hash,
  pseudoRandomBytes: random.randomBytes,
  timingSafeEqual,
});

/** What each file gives, when it is first asked for. */
const PARTS = {
  asymmetric: 'ECDH Sign Verify diffieHellman privateDecrypt publicEncrypt sign verify',
  cipher: 'Cipheriv Decipheriv getCipherInfo getCiphers',
  derive: 'hkdf hkdfSync pbkdf2 pbkdf2Sync scrypt scryptSync',
  hash: 'Hash Hmac',
  'key-object':
    'KeyObject createPrivateKey createPublicKey createSecretKey ' +
    'generateKey generateKeyPair generateKeyPairSync generateKeySync',
};

const makers = { webcrypto: () => require('web/crypto').instance, subtle: () => crypto.webcrypto.subtle };
for (const file in PARTS) {
  for (const name of PARTS[file].split(' ')) makers[name] = () => require(`internal/crypto/${file}`)[name];
}
require('internal/lazy')(crypto, makers);

for (const name of ['Cipheriv', 'Decipheriv', 'ECDH', 'Hash', 'Hmac', 'Sign', 'Verify']) {
  let Class;
  crypto[`create${name}`] = (first, second, third, fourth) =>
    new (Class ??= makers[name]())(first, second, third, fourth);
}
