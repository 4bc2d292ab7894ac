// Making, importing and exporting the keys of Web Crypto.

const { Buffer } = require('node:buffer');
const native = require('native:crypto');
const keys = require('internal/crypto/material');
const {
  blockBits,
  bytesMember,
  countMember,
  hashName,
  identify,
  member,
  refuse,
  sourceBytes,
} = require('web/crypto/algorithms');
const { newKey } = require('web/crypto/key');
const { coded } = require('web/idl');

const USAGES = ['encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits', 'wrapKey', 'unwrapKey'];
const FORMATS = ['raw', 'raw-secret', 'raw-public', 'spki', 'pkcs8', 'jwk'];

function oneOf(value, choices, type) {
  if (choices.includes(`${value}`)) return `${value}`;
  throw coded('ERR_INVALID_ARG_VALUE', `'${value}' is not a valid enum value of type ${type}.`);
}

function usagesOf(given, allowed, name) {
  if (typeof given !== 'object' || !given?.[Symbol.iterator])
    throw coded('ERR_INVALID_ARG_TYPE', 'The usages are no sequence.');
  const usages = Array.from(given, (usage) => oneOf(usage, USAGES, 'KeyUsage'));
  if (!usages.every((usage) => allowed.includes(usage)))
    refuse('Syntax', `Unsupported key usage for ${name} key`);
  return USAGES.filter((usage) => usages.includes(usage));
}

function curveOf(params) {
  const curve = `${member(params, 'namedCurve')}`;
  return curve in keys.NIST_CURVES ? curve : refuse('NotSupported', 'Unrecognized namedCurve');
}

/** The kind of material that an algorithm needs, or nothing for a secret. */
const kindOf = ({ family, name }, params) =>
  family === 'ec' ? curveOf(params) : { rsa: 'rsa', okp: name }[family];

/** The `algorithm` of a key. */
function describe({ family, name }, params, material) {
  const hash = () => ({ name: hashName(member(params, 'hash')) });
  const length = material.bytes?.length * 8;
  if (family === 'aes')
    return [128, 192, 256].includes(length) ? { name, length } : refuse('Data', 'Invalid key length');
  if (family === 'ec') return { name, namedCurve: material.kind };
  if (family === 'hmac') {
    if (length === 0) refuse('Data', 'Zero-length key is not supported');
    if (Math.ceil((params.length ?? length) / 8) !== length / 8) refuse('Data', 'Invalid key length');
    return { name, length: params.length ?? length, hash: hash() };
  }
  if (family !== 'rsa') return { name };
  const { modulusLength, exponent } = keys.rsaDetails(material);
  return { name, modulusLength, publicExponent: new Uint8Array(exponent), hash: hash() };
}

function create(entry, params, material, extractable, given) {
  if (material.kind !== kindOf(entry, params)) {
    refuse(
      'Data',
      entry.family === 'ec' && material.kind in keys.NIST_CURVES
        ? 'Named curve mismatch'
        : 'Invalid key type',
    );
  }
  const usages = usagesOf(given, entry.usages[material.type], entry.name);
  if (entry.family === 'password' && extractable) refuse('Syntax', `${entry.name} keys are not extractable`);
  const algorithm = describe(entry, params, material);
  if (usages.length === 0 && material.type !== 'public')
    refuse('Syntax', `Usages cannot be empty for a ${material.type} key.`);
  return { material, algorithm, extractable: Boolean(extractable), usages };
}

/** How many bits a new secret key has, or `null` for as many as there are. */
function secretBits({ family }, params) {
  if (family === 'password') return null;
  if (family === 'hmac') {
    return params.length === undefined
      ? blockBits(params)
      : countMember(params, 'length') || refuse('Operation', 'Invalid key length');
  }
  if (family !== 'aes') refuse('NotSupported', 'Unrecognized algorithm name');
  const length = countMember(params, 'length');
  return [128, 192, 256].includes(length)
    ? length
    : refuse('Operation', 'AES key length must be 128, 192, or 256 bits');
}

async function generateKey(identifier, extractable, given) {
  const [entry, params] = identify(identifier);
  if (entry.family === 'password') refuse('NotSupported', 'Unrecognized algorithm name');
  const [kind, usages] = [
    kindOf(entry, params),
    usagesOf(given, Object.values(entry.usages).flat(), entry.name),
  ];
  if (!kind) {
    const bytes = native.random(Buffer.alloc(Math.ceil(secretBits(entry, params) / 8)));
    return newKey(create(entry, params, { type: 'secret', bytes }, extractable, usages));
  }
  const exponent = () =>
    bytesMember(params, 'publicExponent').reduce((number, byte) => number * 256 + byte, 0);
  const handle = await native.generateKey(
    kind,
    true,
    ...(kind === 'rsa' ? [countMember(params, 'modulusLength'), exponent()] : []),
  );
  const half = (type) => {
    const own = usages.filter((usage) => entry.usages[type].includes(usage));
    return newKey(
      create(entry, params, keys.asymmetric(type, handle), type === 'public' || extractable, own),
    );
  };
  return { publicKey: half('public'), privateKey: half('private') };
}

function checkJwk(jwk, entry, { algorithm, extractable, usages }) {
  const use = Object.values(entry.usages).flat().includes('sign') ? 'sig' : 'enc';
  if (usages.length > 0 && jwk.use !== undefined && jwk.use !== use)
    refuse('Data', 'Invalid JWK "use" Parameter');
  if (jwk.key_ops && !usages.every((usage) => jwk.key_ops.includes(usage)))
    refuse('Data', 'Key operations and usage mismatch');
  if (jwk.ext === false && extractable) refuse('Data', 'JWK "ext" Parameter and extractable mismatch');
  const names = {
    ECDSA: [`ES${algorithm.namedCurve?.slice(2).replace('521', '512')}`],
    Ed25519: ['Ed25519', 'EdDSA'],
  };
  const expected = names[entry.name] ?? (entry.jwk && [entry.jwk(algorithm)]);
  if (jwk.alg !== undefined && expected?.includes(jwk.alg) === false)
    refuse('Data', 'JWK "alg" does not match the requested algorithm');
}

function isAvailable(format, { family }, isSecret) {
  if (format === 'jwk') return family !== 'password';
  if (isSecret) return format === 'raw' || format === 'raw-secret';
  return format === 'spki' || format === 'pkcs8' || (format !== 'raw-secret' && family !== 'rsa');
}

function importKey(given, data, identifier, extractable, usages) {
  const format = oneOf(given, FORMATS, 'KeyFormat');
  const bytes = format === 'jwk' ? undefined : sourceBytes(data, 'The key data');
  const [entry, params] = identify(identifier);
  const kind = kindOf(entry, params);
  if (!isAvailable(format, entry, !kind))
    refuse('NotSupported', `Unable to import ${entry.name} using ${format} format`);
  let material;
  try {
    if (format === 'jwk') material = keys.fromJwk(data);
    else if (!format.startsWith('raw')) material = keys.fromDer(format, bytes);
    else material = kind ? keys.asymmetric('public', native.keyFromParts(kind, bytes)) : keys.secret(bytes);
  } catch {
    refuse('Data', 'Invalid keyData');
  }
  const state = create(entry, params, material, extractable, usages);
  if (format === 'jwk') checkJwk(data, entry, state);
  return newKey(state);
}

/** A JWK, or a Buffer of its own. */
function exportKey(given, { material, algorithm, extractable, usages }) {
  const [format, [entry]] = [oneOf(given, FORMATS, 'KeyFormat'), identify(algorithm)];
  if (!extractable) refuse('InvalidAccess', 'key is not extractable');
  if (format === 'jwk') {
    return {
      key_ops: [...usages],
      ext: true,
      ...(entry.jwk && { alg: entry.jwk(algorithm) }),
      ...keys.toJwk(material),
    };
  }
  const problem = `Unable to export ${entry.name} ${material.type} key using ${format} format`;
  if (!isAvailable(format, entry, material.type === 'secret')) refuse('NotSupported', problem);
  if (material.type === 'secret') return Buffer.from(material.bytes);
  if ((format === 'pkcs8') !== (material.type === 'private')) refuse('InvalidAccess', problem);
  return format.startsWith('raw')
    ? native.keyParts(material.handle)[0]
    : native.keyToDer(material.handle, format);
}

const adopt = (material, identifier, extractable, usages) =>
  newKey(create(...identify(identifier), material, extractable, usages));

module.exports = { adopt, exportKey, generateKey, importKey, secretBits };
