const { Buffer } = require('node:buffer');
const native = require('native:crypto');
const { bytesOf, callBack, fail, isBinary } = require('internal/crypto/common');
const check = require('internal/validate');

const keys = () => require('internal/crypto/material');
const PRIVATE_FORMATS = ['pkcs8', 'pkcs1', 'sec1'];
const INTERNAL = Symbol('internal');

let materialOf;

class KeyObject {
  #material;

  static {
    /** Of a KeyObject or a CryptoKey. */
    materialOf = (key) => {
      if (Object(key) === key && #material in key) return key.#material;
      return key?.[Symbol.toStringTag] === 'CryptoKey'
        ? require('web/crypto/key').stateOf(key).material
        : undefined;
    };
    Object.defineProperty(this.prototype, Symbol.toStringTag, { value: 'KeyObject', configurable: true });
  }

  constructor(token, material) {
    if (token !== INTERNAL) check.invalidValue('type', token);
    this.#material = material;
  }

  static from(key) {
    if (key?.[Symbol.toStringTag] !== 'CryptoKey') check.invalidType('key', 'CryptoKey', key);
    return wrap(materialOf(key));
  }

  get type() {
    return this.#material.type;
  }

  get symmetricKeySize() {
    return this.#material.bytes?.length;
  }

  get asymmetricKeyType() {
    const { kind } = this.#material;
    return kind?.startsWith('P-') ? 'ec' : kind?.toLowerCase();
  }

  get asymmetricKeyDetails() {
    const { kind } = this.#material;
    if (kind !== 'rsa')
      return kind && (kind in keys().NIST_CURVES ? { namedCurve: keys().NIST_CURVES[kind] } : {});
    const { modulusLength, exponent } = keys().rsaDetails(this.#material);
    return { modulusLength, publicExponent: BigInt(`0x${exponent.toString('hex')}`) };
  }

  equals(other) {
    if (!isKeyObject(other)) check.invalidType('otherKeyObject', 'KeyObject', other);
    return (
      this.type === other.type &&
      native.equal(keys().identity(this.#material), keys().identity(other.#material))
    );
  }

  export(options) {
    const material = this.#material;
    if (options?.format === 'jwk') return keys().toJwk(material);
    if (material.type === 'secret') {
      check.validateOneOf(options?.format, 'options.format', [undefined, 'buffer', 'jwk']);
      return Buffer.from(material.bytes);
    }
    check.validateObject(options, 'options');
    const { format, type } = options;
    if (format !== 'pem' && format !== 'der') check.invalidValue('options.format', format);
    if (!(material.type === 'public' ? ['spki', 'pkcs1'] : PRIVATE_FORMATS).includes(type))
      check.invalidValue('options.type', type);
    if (options.cipher || options.passphrase)
      fail(Error, 'ERR_CRYPTO_UNSUPPORTED_OPERATION', 'Encrypted keys are not supported');
    const form = type === 'pkcs1' && material.type === 'public' ? 'pkcs1-public' : type;
    const der = native.keyToDer(material.handle, form);
    return format === 'der' ? der : require('internal/crypto/pem').toPem(form, der);
  }

  toCryptoKey(algorithm, extractable, usages) {
    return require('web/crypto/keys').adopt(this.#material, algorithm, extractable, usages);
  }
}

class SecretKeyObject extends KeyObject {}
class PublicKeyObject extends KeyObject {}
class PrivateKeyObject extends KeyObject {}

const CLASSES = { secret: SecretKeyObject, public: PublicKeyObject, private: PrivateKeyObject };
const wrap = (material) => new CLASSES[material.type](INTERNAL, material);
const isKeyObject = (value) => value instanceof KeyObject && materialOf(value) !== undefined;

function wrongType({ type }, expected) {
  fail(
    TypeError,
    'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE',
    `Invalid key object type ${type}, expected ${expected}.`,
  );
}

/** The bytes of anything that stands for a secret key. */
function secretOf(key, encoding) {
  if (typeof key === 'string' || isBinary(key)) return bytesOf(key, 'key', encoding);
  const material = materialOf(key);
  if (material) return material.bytes ?? wrongType(material, 'secret');
  return check.invalidType(
    'key',
    ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView', 'string', 'KeyObject', 'CryptoKey'],
    key,
  );
}

function parse({ key, format = 'pem', type, encoding }, needsPrivate) {
  if (format === 'jwk') check.validateObject(key, 'key.key');
  else check.validateOneOf(format, 'options.format', ['pem', 'der']);
  const bytes = format === 'jwk' ? undefined : bytesOf(key, 'key', encoding);
  if (format === 'der' && !['spki', ...PRIVATE_FORMATS].includes(type))
    check.invalidValue('options.type', type);
  try {
    if (format === 'jwk') return keys().fromJwk(key);
    // In PKCS #1 a private key begins with the version 0, and a public one with its modulus.
    const isPublicRsa = type === 'pkcs1' && !bytes.subarray(0, 7).includes('020100', 'hex');
    if (format === 'der') return keys().fromDer(isPublicRsa ? 'pkcs1-public' : type, bytes);
    const isWanted = (found) => !needsPrivate || PRIVATE_FORMATS.includes(found);
    return keys().fromDer(...require('internal/crypto/pem').fromPem(bytes.toString('latin1'), isWanted));
  } catch (error) {
    if (format === 'jwk') fail(TypeError, 'ERR_CRYPTO_INVALID_JWK', `Invalid JWK data: ${error.message}`);
    return fail(Error, 'ERR_OSSL_UNSUPPORTED', error.message);
  }
}

/** The material of anything that stands for an asymmetric key. */
function asymmetricOf(input, needsPrivate) {
  const options = typeof input === 'object' && input !== null && !isBinary(input) ? input : { key: input };
  const material = materialOf(input) ?? materialOf(options.key) ?? parse(options, needsPrivate);
  if (material.type === 'secret' || (needsPrivate && material.type !== 'private')) {
    wrongType(material, needsPrivate ? 'private' : 'private or public');
  }
  return material;
}

function curveOf(name) {
  check.validateString(name, 'options.namedCurve');
  const found = Object.entries(keys().NIST_CURVES).find((names) => names.includes(name));
  return found?.[0] ?? fail(TypeError, 'ERR_CRYPTO_INVALID_CURVE', 'Invalid EC curve name');
}

function generateHandle(isAsync, type, options) {
  check.validateString(type, 'type');
  if (type === 'ed25519' || type === 'x25519')
    return native.generateKey(type[0].toUpperCase() + type.slice(1), isAsync);
  if (type !== 'rsa' && type !== 'ec') check.invalidValue('type', type, 'must be a supported key type');
  check.validateObject(options, 'options');
  if (type === 'ec') return native.generateKey(curveOf(options.namedCurve), isAsync);
  check.validateUint32(options.modulusLength, 'options.modulusLength');
  return native.generateKey('rsa', isAsync, options.modulusLength, options.publicExponent ?? 65537);
}

function pairOf(handle, options) {
  const half = (type) => {
    const [key, encoding] = [wrap(keys().asymmetric(type, handle)), options?.[`${type}KeyEncoding`]];
    return encoding ? key.export(encoding) : key;
  };
  return { publicKey: half('public'), privateKey: half('private') };
}

function generateKeyPair(type, ...rest) {
  const callback = rest.pop();
  check.validateFunction(callback, 'callback');
  callBack(generateHandle(true, type, rest[0]), callback, (handle) => Object.values(pairOf(handle, rest[0])));
}
generateKeyPair[Symbol.for('nodejs.util.promisify.custom')] = async (type, options) =>
  pairOf(await generateHandle(true, type, options), options);

function generateKeySync(type, options) {
  check.validateOneOf(type, 'type', ['hmac', 'aes']);
  check.validateObject(options, 'options');
  if (type === 'aes') check.validateOneOf(options.length, 'options.length', [128, 192, 256]);
  check.validateInt32(options.length, 'options.length', 8);
  return wrap({ type: 'secret', bytes: native.random(Buffer.alloc(options.length >> 3)) });
}

module.exports = {
  KeyObject,
  asymmetricOf,
  copyKey: (key) => wrap(materialOf(key)),
  createPrivateKey: (key) => wrap(asymmetricOf(key, true)),
  createPublicKey: (key) => wrap(keys().publicHalf(asymmetricOf(key, false))),
  createSecretKey: (key, encoding) => wrap(keys().secret(bytesOf(key, 'key', encoding))),
  curveOf,
  generateKey: (type, options, callback) =>
    callBack(Promise.resolve(generateKeySync(type, options)), callback),
  generateKeyPair,
  generateKeyPairSync: (type, options) => pairOf(generateHandle(false, type, options), options),
  generateKeySync,
  isKeyObject,
  secretOf,
};
