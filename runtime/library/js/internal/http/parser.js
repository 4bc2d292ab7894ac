// Splits the bytes of a connection into messages. What could be framed in two ways is refused.

const { Buffer } = require('node:buffer');
const { coded } = require('internal/errors');
const { parseHead } = require('native:http');

const MAX_HEADER_SIZE = 16384;
const EMPTY = Buffer.alloc(0);
const CHUNK_LINE = /^([\da-f]{1,13})(?:[ \t]*;[^\r\n]*)?$/i;

const malformed = (code, problem) => coded(Error, code, `Parse Error: ${problem}`);

/** A number of bytes, 'chunked', or `undefined` if the headers do not say. */
function framingOf({ 'content-length': length, 'transfer-encoding': codings }) {
  if (codings !== undefined) {
    if (length !== undefined || !/(?:^|,)[ \t]*chunked$/i.test(codings)) {
      throw malformed('HPE_INVALID_TRANSFER_ENCODING', 'Invalid Transfer-Encoding');
    }
    return 'chunked';
  }
  if (length === undefined) return undefined;
  if (!/^\d{1,15}$/.test(length)) throw malformed('HPE_INVALID_CONTENT_LENGTH', 'Invalid Content-Length');
  return Number(length);
}

/**
 * `listener` has `newMessage(parts)`, `mayHaveBody(message)`, `onHead(message, framing)`, `onData(bytes)`,
 * `onEnd(trailers)` and `onError(error)`. The parser stops after each message, until `resume`.
 */
class Parser {
  #listener;
  #isResponse;
  #limit;
  #bytes = EMPTY;
  #step = this.#readHead;
  #remaining = 0;
  #afterData;
  #isRunning = false;

  constructor(listener, isResponse, limit = MAX_HEADER_SIZE) {
    this.#listener = listener;
    this.#isResponse = isResponse;
    this.#limit = limit;
  }

  /** Whether bytes wait that belong to a later message. */
  get isBacklogged() {
    return this.#step === undefined && this.#bytes.length > 0;
  }
  get hasBytes() {
    return this.#bytes.length > 0;
  }

  feed(bytes) {
    this.#bytes = this.#bytes.length === 0 ? bytes : Buffer.concat([this.#bytes, bytes]);
    this.#run();
  }

  resume() {
    this.#step = this.#readHead;
    this.#run();
  }

  /** Stops for good, and gives the bytes that have not been read. */
  detach() {
    this.#step = undefined;
    return this.#take(this.#bytes.length);
  }

  /** The peer has no more to send, which ends a body that has no length. */
  finish() {
    if (this.#step && this.#remaining === Infinity) this.#end();
  }

  #run() {
    if (this.#isRunning) return;
    this.#isRunning = true;
    try {
      while (this.#step && this.#bytes.length > 0 && this.#step() !== false);
    } finally {
      this.#isRunning = false;
    }
  }

  #take(count) {
    const bytes = this.#bytes;
    this.#bytes = count >= bytes.length ? EMPTY : bytes.subarray(count);
    return count >= bytes.length ? bytes : bytes.subarray(0, count);
  }

  #fail(error) {
    this.detach();
    this.#listener.onError(error);
  }

  #wait() {
    if (this.#bytes.length > this.#limit) this.#fail(malformed('HPE_HEADER_OVERFLOW', 'Header overflow'));
    return false;
  }

  #readHead() {
    let framing;
    let message;
    try {
      const parts = parseHead(this.#bytes.subarray(0, this.#limit), this.#isResponse);
      if (!parts) return this.#wait();
      this.#take(parts[0]);
      message = this.#listener.newMessage(parts);
      framing = framingOf(message.headers);
    } catch (error) {
      return this.#fail(error);
    }
    if (!this.#listener.mayHaveBody(message)) framing = 0;
    framing ??= this.#isResponse ? Infinity : 0;
    if (framing === 'chunked') this.#step = this.#readChunkSize;
    else this.#expect(framing, this.#end);
    this.#listener.onHead(message, framing);
    if (framing === 0 && this.#step) this.#end();
    return true;
  }

  #expect(count, afterData) {
    this.#remaining = count;
    this.#afterData = afterData;
    this.#step = this.#readData;
  }

  #readData() {
    const bytes = this.#take(this.#remaining);
    this.#remaining -= bytes.length;
    this.#listener.onData(bytes);
    if (this.#remaining === 0 && this.#step) this.#afterData();
  }

  #readChunkSize() {
    const end = this.#bytes.indexOf('\r\n');
    if (end < 0) return this.#wait();
    const size = Number.parseInt(CHUNK_LINE.exec(this.#take(end).latin1Slice())?.[1], 16);
    if (Number.isNaN(size)) return this.#fail(malformed('HPE_INVALID_CHUNK_SIZE', 'Invalid chunk size'));
    if (size === 0) {
      this.#step = this.#readTrailers;
    } else {
      this.#take(2);
      this.#expect(size, () => (this.#step = this.#readChunkEnd));
    }
    return true;
  }

  #readChunkEnd() {
    if (this.#bytes.length < 2) return false;
    if (this.#take(2).latin1Slice() !== '\r\n') return this.#fail(malformed('HPE_STRICT', 'Expected CRLF'));
    this.#step = this.#readChunkSize;
    return true;
  }

  /** The trailers, from the line break before them, are read as the rest of a head. */
  #readTrailers() {
    const start = Buffer.from('HTTP/1.1 200 OK');
    let parts;
    try {
      parts = parseHead(Buffer.concat([start, this.#bytes.subarray(0, this.#limit)]), true);
    } catch (error) {
      return this.#fail(error);
    }
    if (!parts) return this.#wait();
    this.#take(parts[0] - start.length);
    return this.#end(parts.slice(4));
  }

  #end(trailers = []) {
    this.#step = undefined;
    this.#remaining = 0;
    this.#listener.onEnd(trailers);
  }
}

module.exports = { MAX_HEADER_SIZE, Parser };
