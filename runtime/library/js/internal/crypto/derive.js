// Key derivation for `node:crypto`.

const native = require('native:crypto');
const { DIGEST_SIZES, bytesOf, callBack, fail, requireDigest } = require('internal/crypto/common');
const check = require('internal/validate');

function pbkdf2(isAsync, password, salt, iterations, length, digest) {
  check.validateString(digest, 'digest');
  const inputs = [bytesOf(password, 'password'), bytesOf(salt, 'salt')];
  check.validateInt32(iterations, 'iterations', 1);
  check.validateInt32(length, 'keylen', 0);
  return native.pbkdf2(isAsync, ...inputs, length, requireDigest(digest, 'digest', true), iterations);
}

function scrypt(isAsync, password, salt, length, options) {
  const inputs = [bytesOf(password, 'password'), bytesOf(salt, 'salt')];
  check.validateInt32(length, 'keylen', 0);
  function read(short, long, usual) {
    const name = options?.[short] === undefined ? long : short;
    if (options?.[name] !== undefined) check.validateUint32(options[name], name);
    return options?.[name] || usual;
  }
  const [cost, blockSize] = [read('N', 'cost', 16384), read('r', 'blockSize', 8)];
  const [lanes, maxmem] = [read('p', 'parallelization', 1), options?.maxmem || 32 * 1024 * 1024];
  check.validateInteger(maxmem, 'maxmem', 0);
  const isTooLarge = 128 * blockSize * (cost + 2 + lanes) > maxmem;
  if (isTooLarge || cost < 2 || (cost & (cost - 1)) !== 0 || Math.log2(cost) >= 16 * blockSize) {
    fail(
      RangeError,
      'ERR_CRYPTO_INVALID_SCRYPT_PARAMS',
      `Invalid scrypt params${isTooLarge ? ': memory limit exceeded' : ''}`,
    );
  }
  return native.scrypt(isAsync, ...inputs, length, Math.log2(cost), blockSize, lanes);
}

function hkdf(isAsync, digest, key, salt, info, length) {
  const number = requireDigest(digest, 'digest', true);
  const inputs = [require('internal/crypto/key-object').secretOf(key), bytesOf(salt, 'salt')];
  check.validateInteger(length, 'length', 0);
  if (length > 255 * DIGEST_SIZES[number])
    fail(RangeError, 'ERR_CRYPTO_INVALID_KEYLEN', 'Invalid key length');
  const result = native.hkdf(isAsync, ...inputs, length, number, bytesOf(info, 'info'));
  return isAsync ? result.then((bytes) => bytes.buffer) : result.buffer;
}

for (const derive of [pbkdf2, scrypt, hkdf]) {
  exports[`${derive.name}Sync`] = (...args) => derive(false, ...args);
  exports[derive.name] = (...args) => {
    const callback = args.pop();
    check.validateFunction(callback, 'callback');
    callBack(derive(true, ...args), callback);
  };
}
