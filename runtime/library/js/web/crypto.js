// <https://w3c.github.io/webcrypto/>

const random = require('internal/crypto/random');
const { INTERNAL, expose, internalOnly, required } = require('web/idl');

class Crypto {
  constructor(token = undefined) {
    internalOnly(token);
  }

  get subtle() {
    return require('web/crypto/subtle').instance;
  }

  getRandomValues(array) {
    required(arguments.length, 'typedArray');
    return random.getRandomValues(array);
  }

  randomUUID() {
    return random.randomUUID();
  }
}
expose(Crypto);

module.exports = { Crypto, instance: new Crypto(INTERNAL) };
