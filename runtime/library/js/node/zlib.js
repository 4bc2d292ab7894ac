const { CODES, Codec, FLUSH } = require('internal/zlib/codec');
const { KINDS, readOptions } = require('internal/zlib/options');
const check = require('internal/validate');

/** How many milliseconds an asynchronous call works before it lets other things run. */
const TIME_SLICE = 2;

const constants = Object.freeze({
  __proto__: null,
  ...FLUSH,
  ...CODES,
  ...{ Z_NO_COMPRESSION: 0, Z_BEST_SPEED: 1, Z_BEST_COMPRESSION: 9, Z_DEFAULT_COMPRESSION: -1 },
  ...{ Z_DEFAULT_STRATEGY: 0, Z_FILTERED: 1, Z_HUFFMAN_ONLY: 2, Z_RLE: 3, Z_FIXED: 4 },
  ...{ Z_MIN_WINDOWBITS: 8, Z_MAX_WINDOWBITS: 15, Z_DEFAULT_WINDOWBITS: 15 },
  ...{ Z_MIN_CHUNK: 64, Z_MAX_CHUNK: Infinity, Z_DEFAULT_CHUNK: 16384 },
  ...{ Z_MIN_MEMLEVEL: 1, Z_MAX_MEMLEVEL: 9, Z_DEFAULT_MEMLEVEL: 8 },
  ...{ Z_MIN_LEVEL: -1, Z_MAX_LEVEL: 9, Z_DEFAULT_LEVEL: -1 },
});

function bytesOf(data) {
  if (ArrayBuffer.isView(data)) return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (typeof data === 'string' || data instanceof ArrayBuffer) return Buffer.from(data);
  return check.invalidType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], data);
}

/** Pauses after each piece, and returns all of the output. */
function* convert(kind, bytes, options, wantsInfo) {
  const codec = new Codec(...KINDS[kind], options);
  const pieces = [];
  let length = 0;
  try {
    for (const piece of codec.run(bytes, options.finishFlush)) {
      length += piece.length;
      if (length > options.maxOutputLength) {
        const message = `Cannot create a Buffer larger than ${options.maxOutputLength} bytes`;
        throw require('internal/errors').coded(RangeError, 'ERR_BUFFER_TOO_LARGE', message);
      }
      yield pieces.push(piece);
    }
  } finally {
    codec.close();
  }
  const buffer = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  return wantsInfo ? { buffer, engine: { bytesWritten: codec.bytesRead } } : buffer;
}

const start = (kind, data, options) =>
  convert(kind, bytesOf(data), readOptions(kind, options), options?.info);

function runUntil(steps, isTimeUp) {
  let step;
  do step = steps.next();
  while (!step.done && !isTimeUp());
  return step;
}

function runInSlices(steps, callback) {
  require('internal/timers').setImmediate(() => {
    const deadline = Date.now() + TIME_SLICE;
    let step;
    try {
      step = runUntil(steps, () => Date.now() > deadline);
    } catch (error) {
      return callback(error);
    }
    if (step.done) callback(null, step.value);
    else runInSlices(steps, callback);
  });
}

function crc32(data, value = 0) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    check.invalidType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  }
  check.validateUint32(value, 'value');
  return require('native:zlib').crc32(data, value);
}

const names = Object.fromEntries(Object.entries(CODES).map(([name, code]) => [code, name]));
module.exports = { constants, codes: Object.freeze({ ...CODES, ...names }), crc32 };
for (const name in constants) Object.defineProperty(module.exports, name, { value: constants[name] });

for (const kind in KINDS) {
  const name = kind[0].toLowerCase() + kind.slice(1);
  const classOf = () => require('internal/zlib/streams')[kind];
  require('internal/lazy')(module.exports, { [kind]: classOf });
  module.exports[`create${kind}`] = (options) => new (classOf())(options);
  module.exports[`${name}Sync`] = (data, options) => runUntil(start(kind, data, options), () => false).value;
  module.exports[name] = (data, ...rest) => {
    const [options, callback] = typeof rest[0] === 'function' ? [undefined, rest[0]] : rest;
    check.validateFunction(callback, 'callback');
    runInSlices(start(kind, data, options), callback);
  };
}
