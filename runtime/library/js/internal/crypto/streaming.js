const { inherit } = require('internal/stream/base');
const { Transform } = require('internal/stream/duplex');

/**
 * The base of hashes, ciphers and signers: a Transform whose state is made only if it is used as a stream.
 */
function LazyTransform(options) {
  this._options = options;
}
inherit(LazyTransform, Transform);

for (const name of ['_readableState', '_writableState']) {
  Object.defineProperty(LazyTransform.prototype, name, {
    configurable: true,
    get() {
      if (!Object.hasOwn(this, '_options')) return undefined;
      Transform.call(this, this._options);
      return this[name];
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

module.exports = LazyTransform;
