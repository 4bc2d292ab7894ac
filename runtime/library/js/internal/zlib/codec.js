// One run of compression or decompression, shared by `node:zlib` and the web's compression streams.

const { Buffer } = require('node:buffer');
const native = require('native:zlib');

const FLUSH = {
  Z_NO_FLUSH: 0,
  Z_PARTIAL_FLUSH: 1,
  Z_SYNC_FLUSH: 2,
  Z_FULL_FLUSH: 3,
  Z_FINISH: 4,
  Z_BLOCK: 5,
};
const CODES = {
  Z_OK: 0,
  Z_STREAM_END: 1,
  Z_NEED_DICT: 2,
  Z_ERRNO: -1,
  Z_STREAM_ERROR: -2,
  Z_DATA_ERROR: -3,
  Z_MEM_ERROR: -4,
  Z_BUF_ERROR: -5,
  Z_VERSION_ERROR: -6,
};
const GZIP_MAGIC = 0x1f;

function failure({ code, message }) {
  return Object.assign(new Error(message), { errno: CODES[code], code });
}

class Codec {
  #compresses;
  /** `zlib`, `gzip`, `raw`, or `detect` until the first byte has come. */
  #framing;
  #options;
  #handle;
  hasEnded = false;
  /** Whether input came after the end, and was ignored. */
  hasExcess = false;
  bytesRead = 0;

  constructor(compresses, framing, { level = -1, windowBits, dictionary, chunkSize = 16 * 1024 } = {}) {
    this.#compresses = compresses;
    this.#framing = framing;
    this.#options = { level, windowBits: windowBits || 15, dictionary, chunkSize };
  }

  #step(input, flush) {
    const { level, windowBits, dictionary, chunkSize } = this.#options;
    if (this.#framing === 'detect' && input.length > 0)
      this.#framing = input[0] === GZIP_MAGIC ? 'gzip' : 'zlib';
    this.#handle ??= native.open(
      this.#compresses,
      this.#framing,
      level < 0 ? 6 : level,
      windowBits,
      dictionary,
    );
    try {
      return native.step(this.#handle, input, flush, chunkSize);
    } catch (error) {
      throw error.code in CODES ? failure(error) : error;
    }
  }

  /** The pieces of output for `bytes`, each made only when it is asked for. */
  *run(bytes, flush) {
    let input = bytes;
    for (let isFull = this.#compresses; input.length > 0 || isFull;) {
      // Several gzip members in a row are one text.
      if (this.hasEnded && !this.#compresses && this.#framing === 'gzip' && input[0] === GZIP_MAGIC)
        this.reset();
      if (this.hasEnded) {
        this.hasExcess ||= input.length > 0;
        return;
      }
      const [output, used, hasEnded] = this.#step(input, flush);
      this.hasEnded = hasEnded;
      if (hasEnded) this.close();
      this.bytesRead += used;
      input = input.subarray(used);
      isFull = output.length === this.#options.chunkSize;
      if (output.length > 0) yield output;
    }
    if (flush === FLUSH.Z_FINISH && !this.hasEnded) {
      throw failure({ code: 'Z_BUF_ERROR', message: 'unexpected end of file' });
    }
  }

  setLevel(level) {
    this.#options.level = level;
    if (this.#handle) native.setLevel(this.#handle, level < 0 ? 6 : level);
  }

  reset() {
    this.close();
    this.hasEnded = this.hasExcess = false;
  }

  close() {
    if (this.#handle) native.close(this.#handle);
    this.#handle = undefined;
  }
}

module.exports = { CODES, Codec, FLUSH, NO_INPUT: Buffer.alloc(0) };
