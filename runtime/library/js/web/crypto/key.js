const { INTERNAL, coded, expose, internalOnly } = require('web/idl');

let isCryptoKey, stateOf;

class CryptoKey {
  /**
   * `{ material, algorithm, extractable, usages }`. Scripts get copies, so that they cannot widen its use.
   */
  #state;
  #algorithm;
  #usages;

  static {
    isCryptoKey = (value) => Object(value) === value && #state in value;
    stateOf = (key) => {
      if (!isCryptoKey(key)) throw coded('ERR_INVALID_ARG_TYPE', 'The key is not of type CryptoKey.');
      return key.#state;
    };
  }

  constructor(token = undefined, state = undefined) {
    internalOnly(token);
    this.#state = state;
  }

  get type() {
    return this.#state.material.type;
  }
  get extractable() {
    return this.#state.extractable;
  }
  get algorithm() {
    return (this.#algorithm ??= structuredClone(this.#state.algorithm));
  }
  get usages() {
    return (this.#usages ??= [...this.#state.usages]);
  }
}
expose(CryptoKey, ['type', 'extractable', 'algorithm', 'usages']);

const newKey = (state) => new CryptoKey(INTERNAL, state);

module.exports = { CryptoKey, copyKey: (key) => newKey(stateOf(key)), isCryptoKey, newKey, stateOf };
