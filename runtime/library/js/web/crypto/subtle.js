const { count, digest, identify, refuse, sourceBytes } = require('web/crypto/algorithms');
const { stateOf } = require('web/crypto/key');
const { INTERNAL, expose, internalOnly } = require('web/idl');

const keys = () => require('web/crypto/keys');

/** Waits for `work`. What the primitives refuse is an OperationError, which does not say why. */
async function guarded(work) {
  try {
    return await work();
  } catch (error) {
    if (!/^ERR_(?:CRYPTO|OSSL)_/.test(error?.code)) throw error;
    return refuse('Operation', 'The operation failed for an operation-specific reason');
  }
}

/** Checks that the key is for this algorithm and this usage, and does the operation. */
function perform(operation, usage, identifier, key, ...inputs) {
  const [state, [entry, params]] = [stateOf(key), identify(identifier, operation)];
  if (state.algorithm.name !== entry.name) refuse('InvalidAccess', 'Key algorithm mismatch');
  if (!state.usages.includes(usage)) refuse('InvalidAccess', `Unable to use this key to ${usage}`);
  return guarded(() => entry[operation](params, state, ...inputs));
}

function toArrayBuffer({ buffer, byteOffset, length }) {
  return length === buffer.byteLength ? buffer : buffer.slice(byteOffset, byteOffset + length);
}

const dataOf = (data) => sourceBytes(data, 'The data');

class SubtleCrypto {
  constructor(token = undefined) {
    internalOnly(token);
  }

  async encrypt(algorithm, key, data) {
    return toArrayBuffer(await perform('encrypt', 'encrypt', algorithm, key, dataOf(data)));
  }

  async decrypt(algorithm, key, data) {
    return toArrayBuffer(await perform('decrypt', 'decrypt', algorithm, key, dataOf(data)));
  }

  async sign(algorithm, key, data) {
    return toArrayBuffer(await perform('sign', 'sign', algorithm, key, dataOf(data)));
  }

  async verify(algorithm, key, signature, data) {
    return perform('verify', 'verify', algorithm, key, dataOf(data), sourceBytes(signature, 'The signature'));
  }

  async digest(algorithm, data) {
    return toArrayBuffer(digest(algorithm, dataOf(data)));
  }

  generateKey(algorithm, extractable, usages) {
    return guarded(() => keys().generateKey(algorithm, extractable, usages));
  }

  async deriveBits(algorithm, key, length = null) {
    const bits = length === null ? null : count(length, 'length');
    return toArrayBuffer(await perform('deriveBits', 'deriveBits', algorithm, key, bits));
  }

  async deriveKey(algorithm, key, derived, extractable, usages) {
    const bits = keys().secretBits(...identify(derived));
    return keys().importKey(
      'raw',
      await perform('deriveBits', 'deriveKey', algorithm, key, bits),
      derived,
      extractable,
      usages,
    );
  }

  async importKey(format, data, algorithm, extractable, usages) {
    return keys().importKey(format, data, algorithm, extractable, usages);
  }

  async exportKey(format, key) {
    const exported = keys().exportKey(format, stateOf(key));
    return format === 'jwk' ? exported : toArrayBuffer(exported);
  }

  async wrapKey(format, key, wrappingKey, algorithm) {
    let bytes = keys().exportKey(format, stateOf(key));
    if (format === 'jwk') {
      // AES-KW takes only whole groups of eight bytes, and JSON may end in spaces.
      const text = JSON.stringify(bytes);
      bytes = Buffer.from(
        identify(algorithm)[0].name === 'AES-KW' ? text.padEnd(Math.ceil(text.length / 8) * 8) : text,
      );
    }
    return toArrayBuffer(await perform('encrypt', 'wrapKey', algorithm, wrappingKey, bytes));
  }

  async unwrapKey(format, wrapped, unwrappingKey, algorithm, keyAlgorithm, extractable, usages) {
    let data = await perform('decrypt', 'unwrapKey', algorithm, unwrappingKey, dataOf(wrapped));
    try {
      if (format === 'jwk') data = JSON.parse(data.toString());
    } catch {
      refuse('Data', 'Invalid wrapped JWK key');
    }
    return keys().importKey(format, data, keyAlgorithm, extractable, usages);
  }
}
expose(SubtleCrypto);

module.exports = { SubtleCrypto, instance: new SubtleCrypto(INTERNAL) };
