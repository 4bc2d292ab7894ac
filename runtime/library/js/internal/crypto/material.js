// Key material, which KeyObject and CryptoKey both wrap: `{ type: 'secret', bytes }`, or
// `{ type: 'public' or 'private', kind, handle }` with a kind of `rsa` or the name of a curve.

const { Buffer } = require('node:buffer');
const native = require('native:crypto');

const RSA_PARTS = ['n', 'e', 'd', 'p', 'q', 'dp', 'dq', 'qi'];
/** Each NIST curve with OpenSSL's name for it. */
const NIST_CURVES = { __proto__: null, 'P-256': 'prime256v1', 'P-384': 'secp384r1', 'P-521': 'secp521r1' };

const secret = (bytes) => ({ type: 'secret', bytes: Buffer.from(bytes) });
const asymmetric = (type, handle) => ({ type, kind: native.keyKind(handle), handle });
const publicHalf = (material) => ({ ...material, type: 'public' });
const isPublicFormat = (format) => format === 'spki' || format === 'pkcs1-public';

const fromDer = (format, der) =>
  asymmetric(isPublicFormat(format) ? 'public' : 'private', native.keyFromDer(format, der));

function fromJwk(jwk) {
  function part(name) {
    if (typeof jwk[name] !== 'string') throw new TypeError(`The JWK has no "${name}"`);
    return Buffer.from(jwk[name], 'base64url');
  }
  if (jwk.kty === 'oct') return secret(part('k'));
  const type = jwk.d === undefined ? 'public' : 'private';
  if (jwk.kty === 'RSA') {
    return asymmetric(
      type,
      native.keyFromParts('rsa', ...RSA_PARTS.slice(0, type === 'public' ? 2 : 5).map(part)),
    );
  }
  const isKnown =
    jwk.kty === 'EC' ? jwk.crv in NIST_CURVES : jwk.kty === 'OKP' && /^(?:Ed|X)25519$/.test(jwk.crv);
  if (!isKnown) throw new TypeError('The type or the curve of the JWK is not supported');
  const point = jwk.kty === 'EC' ? Buffer.concat([Buffer.of(4), part('x'), part('y')]) : part('x');
  return asymmetric(type, native.keyFromParts(jwk.crv, point, ...(type === 'public' ? [] : [part('d')])));
}

function toJwk({ type, kind, handle, bytes }) {
  const text = (part) => part.toString('base64url');
  if (type === 'secret') return { kty: 'oct', k: text(bytes) };
  const parts = native.keyParts(handle);
  if (kind === 'rsa') {
    const names = RSA_PARTS.slice(0, type === 'public' ? 2 : undefined);
    return { kty: 'RSA', ...Object.fromEntries(names.map((name, index) => [name, text(parts[index])])) };
  }
  const [point, scalar] = parts;
  const own = type === 'private' && { d: text(scalar) };
  if (!(kind in NIST_CURVES)) return { crv: kind, ...own, x: text(point), kty: 'OKP' };
  const middle = (point.length + 1) / 2;
  return {
    kty: 'EC',
    x: text(point.subarray(1, middle)),
    y: text(point.subarray(middle)),
    crv: kind,
    ...own,
  };
}

function rsaDetails({ handle }) {
  const [modulus, exponent] = native.keyParts(handle);
  return { modulusLength: modulus.length * 8 - Math.clz32(modulus[0]) + 24, exponent };
}

/** The bytes by which two keys are the same. */
function identity({ type, handle, bytes }) {
  return bytes ?? native.keyToDer(handle, type === 'public' ? 'spki' : 'pkcs8');
}

module.exports = {
  NIST_CURVES,
  asymmetric,
  fromDer,
  fromJwk,
  identity,
  publicHalf,
  rsaDetails,
  secret,
  toJwk,
};
