module.exports = globalThis.attempts = (globalThis.attempts ?? 0) + 1;
if (attempts === 1) throw new RangeError();
