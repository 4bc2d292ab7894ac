// The two ready-made queuing strategies.

const { coded, expose, invalidType, isObject } = require('web/idl');

function markOf(init) {
  if (!isObject(init)) throw invalidType('init', 'of type object');
  const { highWaterMark } = init;
  if (highWaterMark === undefined) throw coded('ERR_MISSING_OPTION', 'init.highWaterMark is required');
  return +highWaterMark;
}

const BY_BYTES = { size: (chunk) => chunk.byteLength };
const BY_COUNT = { size: () => 1 };

class ByteLengthQueuingStrategy {
  #highWaterMark;

  constructor(init) {
    this.#highWaterMark = markOf(init);
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }
  get size() {
    return BY_BYTES.size;
  }
}
expose(ByteLengthQueuingStrategy, ['highWaterMark']);

class CountQueuingStrategy {
  #highWaterMark;

  constructor(init) {
    this.#highWaterMark = markOf(init);
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }
  get size() {
    return BY_COUNT.size;
  }
}
expose(CountQueuingStrategy, ['highWaterMark']);

module.exports = { ByteLengthQueuingStrategy, CountQueuingStrategy };
