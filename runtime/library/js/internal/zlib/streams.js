const { Buffer } = require('node:buffer');
const { Codec, FLUSH, NO_INPUT } = require('internal/zlib/codec');
const { KINDS, inRange, readOptions } = require('internal/zlib/options');
const { defineAccessors, inherit } = require('internal/stream/base');
const { Transform } = require('internal/stream/duplex');

const state = Symbol('state');
/** A flush waits its turn among the writes as an empty chunk, which this maps to its kind. */
const flushes = new WeakMap();

function Zlib(kind, given) {
  const options = readOptions(kind, given);
  Transform.call(this, { ...given, flush: undefined, encoding: undefined, objectMode: false });
  this[state] = { codec: new Codec(...KINDS[kind], options), options, work: undefined };
  this._handle = { close: () => this[state].codec.close() };
}
inherit(Zlib, Transform);

/** Makes output while the reader has room, so that a small input cannot fill the memory. */
function advance(stream) {
  const { work, codec } = stream[state];
  stream[state].work = undefined;
  for (;;) {
    let step;
    try {
      step = work.pieces.next();
    } catch (error) {
      return work.callback(error);
    }
    if (step.done) break;
    if (!stream.push(step.value)) return void (stream[state].work = work);
  }
  if (codec.hasExcess) stream.push(null);
  work.callback();
}

function begin(stream, chunk, flush, callback) {
  stream[state].work = { pieces: stream[state].codec.run(chunk, flush), callback };
  advance(stream);
}

Object.assign(Zlib.prototype, {
  _write(chunk, _encoding, callback) {
    begin(this, chunk, flushes.get(chunk) ?? this[state].options.flush, callback);
  },

  _flush(callback) {
    begin(this, NO_INPUT, this[state].options.finishFlush, callback);
  },

  _read() {
    if (this[state].work) advance(this);
  },

  _destroy(error, callback) {
    this[state].work = undefined;
    this[state].codec.close();
    callback(error);
  },

  /** Private in Node.js, like `_handle`, but the package minizlib converts through it. */
  _processChunk(chunk, flush) {
    return Buffer.concat([...this[state].codec.run(chunk, flush)]);
  },

  flush(kind, callback) {
    if (typeof kind === 'function') return this.flush(undefined, kind);
    if (!this.writableEnded) {
      const marker = NO_INPUT.subarray();
      flushes.set(marker, inRange(kind, 'kind', 0, 5, FLUSH.Z_FULL_FLUSH));
      this.write(marker, callback);
    } else if (callback) {
      if (this.writableFinished) process.nextTick(callback);
      else this.once('end', callback);
    }
  },

  params(level, strategy, callback) {
    inRange(level, 'level', -1, 9);
    inRange(strategy, 'strategy', 0, 4);
    this.flush(FLUSH.Z_SYNC_FLUSH, () => {
      this[state].codec.setLevel(level);
      callback?.();
    });
  },

  reset() {
    this[state].codec.reset();
  },

  close(callback) {
    if (callback) require('internal/stream/finished').finished(this, callback);
    this.destroy();
  },
});
defineAccessors(Zlib.prototype, { bytesWritten: (stream) => stream[state].codec.bytesRead });

for (const kind in KINDS) {
  const Class = function (options) {
    if (!(this instanceof Class)) return new Class(options);
    Zlib.call(this, kind, options);
  };
  inherit(Class, Zlib);
  exports[kind] = Object.defineProperty(Class, 'name', { value: kind });
}
