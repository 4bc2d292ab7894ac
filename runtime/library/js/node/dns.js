const promises = require('node:dns/promises');
const { validateFunction, validateString } = require('internal/validate');
const { nextTick } = require('native:loop');

function lookup(hostname, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  validateString(hostname, 'hostname');
  validateFunction(callback, 'callback');
  promises.lookup(hostname, options).then(
    (found) => nextTick(callback, null, ...(Array.isArray(found) ? [found] : [found.address, found.family])),
    (error) => nextTick(callback, error),
  );
}

lookup[Symbol.for('nodejs.util.promisify.custom')] = promises.lookup;

module.exports = {
  ...promises,
  lookup,
  promises,
  ADDRCONFIG: 32,
  ALL: 16,
  V4MAPPED: 8,
  NOTFOUND: 'ENOTFOUND',
};
