const { FLUSH } = require('internal/zlib/codec');
const check = require('internal/validate');

/** Each kind of stream: whether it compresses, and its framing. */
const KINDS = {
  Deflate: [true, 'zlib'],
  Inflate: [false, 'zlib'],
  Gzip: [true, 'gzip'],
  Gunzip: [false, 'gzip'],
  DeflateRaw: [true, 'raw'],
  InflateRaw: [false, 'raw'],
  Unzip: [false, 'detect'],
};

function inRange(value, name, min, max, usual) {
  if (value === undefined || Number.isNaN(value)) return usual;
  check.validateNumber(value, name);
  if (value < min || value > max)
    check.outOfRange(name, `>= ${min}${max < Infinity ? ` and <= ${max}` : ''}`, value);
  return Math.trunc(value);
}

/** `memLevel` and `strategy` are checked, and change nothing. */
function readOptions(kind, given) {
  const read = (name, min, max, usual) => inRange(given?.[name], `options.${name}`, min, max, usual);
  const dictionary = given?.dictionary;
  if (dictionary !== undefined && !(dictionary instanceof ArrayBuffer)) {
    check.validateBuffer(dictionary, 'options.dictionary');
  }
  read('memLevel', 1, 9);
  read('strategy', 0, 4);
  const takesWindowFromHeader = !KINDS[kind][0] && !given?.windowBits;
  return {
    chunkSize: Math.min(read('chunkSize', 64, Infinity, 16 * 1024), 2 ** 24),
    dictionary,
    finishFlush: read('finishFlush', 0, 5, FLUSH.Z_FINISH),
    flush: read('flush', 0, 5, FLUSH.Z_NO_FLUSH),
    level: read('level', -1, 9, -1),
    maxOutputLength: read('maxOutputLength', 1, Number.MAX_SAFE_INTEGER, 2 ** 32 - 1),
    windowBits: takesWindowFromHeader ? 15 : read('windowBits', kind === 'Gzip' ? 9 : 8, 15, 15),
  };
}

module.exports = { KINDS, inRange, readOptions };
