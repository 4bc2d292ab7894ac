// <https://compression.spec.whatwg.org/>

const { Codec, FLUSH, NO_INPUT } = require('internal/zlib/codec');
const { ReadableStream } = require('web/streams/readable');
const { WritableStream } = require('web/streams/writable');
const { coded, expose, viewOf } = require('web/idl');
const check = require('internal/validate');

const FRAMINGS = { __proto__: null, deflate: 'zlib', 'deflate-raw': 'raw', gzip: 'gzip' };

/** A write waits while output is unread, so that a small input cannot fill the memory. */
function streamsFor(compresses, format) {
  const codec = new Codec(compresses, FRAMINGS[format] ?? check.invalidValue('format', format));
  let output, input, wake, cancellation;

  async function convert(bytes, flush) {
    try {
      if (!bytes) check.invalidType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], bytes);
      for (const piece of codec.run(bytes, flush)) {
        output.enqueue(new Uint8Array(piece.buffer));
        if (output.desiredSize <= 0) await new Promise((resolve) => (wake = resolve));
        if (cancellation) return;
      }
      if (codec.hasExcess)
        throw coded('ERR_TRAILING_JUNK_AFTER_STREAM_END', 'There is data after the compressed stream');
    } catch (cause) {
      const error =
        cause instanceof TypeError
          ? cause
          : Object.assign(new TypeError(cause.message, { cause }), { code: cause.code });
      codec.close();
      output.error(error);
      throw error;
    }
  }

  const source = {
    start: (controller) => void (output = controller),
    pull: () => wake?.(),
    cancel(reason) {
      cancellation = { reason };
      codec.close();
      input.error(reason);
      wake?.();
    },
  };
  const sink = {
    start: (controller) => void (input = controller),
    write: (chunk) => convert(viewOf(chunk), FLUSH.Z_NO_FLUSH),
    close: () => convert(NO_INPUT, FLUSH.Z_FINISH).then(() => cancellation ?? output.close()),
    abort(reason) {
      codec.close();
      output.error(reason);
    },
  };
  const strategy = { highWaterMark: 64 * 1024, size: (chunk) => chunk.length };
  return { readable: new ReadableStream(source, strategy), writable: new WritableStream(sink) };
}

for (const [name, compresses] of [
  ['CompressionStream', true],
  ['DecompressionStream', false],
]) {
  exports[name] = class {
    static name = name;
    #streams;

    constructor(format) {
      this.#streams = streamsFor(compresses, format);
    }

    get readable() {
      return this.#streams.readable;
    }
    get writable() {
      return this.#streams.writable;
    }
  };
  expose(exports[name], ['readable', 'writable']);
}
