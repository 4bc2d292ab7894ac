// Streams with both sides: Duplex, Transform and PassThrough.

const { Stream, defineAccessors, inherit } = require('internal/stream/base');
const { start } = require('internal/stream/lifecycle');
const { Readable, addReadableSide, startReading } = require('internal/stream/readable');
const { Writable, addWritableSide, startWriting, writableAccessors } = require('internal/stream/writable');

const web = () => require('internal/stream/web');

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  addReadableSide(this, options, true);
  addWritableSide(this, options, true);
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) {
    Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
  }
  if (options?.writable === false) {
    Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
  }
  Stream.call(this, options);
  start(this, options, startBothSides);
}
inherit(Duplex, Readable);

function startBothSides(stream) {
  startReading(stream);
  startWriting(stream);
}

for (const name of ['write', 'cork', 'uncork', 'setDefaultEncoding', '_write', '_writev', 'end', 'destroy']) {
  Duplex.prototype[name] = Writable.prototype[name];
}

defineAccessors(Duplex.prototype, {
  ...writableAccessors,
  destroyed: [
    (stream) => Boolean(stream._readableState?.destroyed && stream._writableState?.destroyed),
    (stream, value) => {
      if (!stream._readableState || !stream._writableState) return;
      stream._readableState.destroyed = stream._writableState.destroyed = value;
    },
  ],
});

Object.assign(Duplex, {
  from: (source) => require('internal/stream/compose').duplexFrom(source, 'body'),
  fromWeb: (pair, options) => web().fromWeb(Duplex, pair, options),
  toWeb: (stream) => ({ readable: web().readableToWeb(stream), writable: web().writableToWeb(stream) }),
});

/** The callback of a write whose output nobody has room for yet. */
const heldBack = Symbol('kCallback');

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  // With no room to read ahead, the writable side must not fill up in its place.
  const isUnbuffered = (options?.highWaterMark ?? options?.readableHighWaterMark) === 0;
  const writableHighWaterMark = options?.writableHighWaterMark || 0;
  const marks = { highWaterMark: null, readableHighWaterMark: 0, writableHighWaterMark };
  Duplex.call(this, isUnbuffered ? { ...options, ...marks } : options);
  this._readableState.sync = false;
  this[heldBack] = null;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', flushAfterOwnFinal);
}
inherit(Transform, Duplex);

function flushAndEnd(callback) {
  const end = (error, data) => {
    if (error) return callback ? callback(error) : this.destroy(error);
    if (data !== null && data !== undefined) this.push(data);
    this.push(null);
    callback?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(end);
  else end();
}

function flushAfterOwnFinal() {
  if (this._final !== flushAndEnd) flushAndEnd.call(this);
}

Object.assign(Transform.prototype, {
  _final: flushAndEnd,

  _transform() {
    throw require('internal/errors').ERR_METHOD_NOT_IMPLEMENTED('_transform()');
  },

  _write(chunk, encoding, callback) {
    const reading = this._readableState;
    const lengthBefore = reading.length;
    this._transform(chunk, encoding, (error, output) => {
      if (error) return callback(error);
      if (output !== null && output !== undefined) this.push(output);
      if (reading.ended) return process.nextTick(callback);
      const isFull = reading.length !== lengthBefore && reading.length >= reading.highWaterMark;
      if (isFull && !this._writableState.ended) this[heldBack] = callback;
      else callback();
    });
  },

  _read() {
    const callback = this[heldBack];
    this[heldBack] = null;
    callback?.();
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}
inherit(PassThrough, Transform);

PassThrough.prototype._transform = function _transform(chunk, _encoding, callback) {
  callback(null, chunk);
};

/** Two streams, each of which reads what the other writes. */
function duplexPair(options) {
  const waiting = [null, null];
  const sides = [0, 1].map((side) => {
    const other = () => sides[1 - side];
    return new Duplex({
      ...options,
      read() {
        const callback = waiting[side];
        waiting[side] = null;
        callback?.();
      },
      write(chunk, _encoding, callback) {
        if (chunk.length === 0) return process.nextTick(callback);
        waiting[1 - side] = callback;
        other().push(chunk);
      },
      final(callback) {
        other().on('end', callback).push(null);
      },
    });
  });
  return sides;
}

module.exports = { Duplex, PassThrough, Transform, duplexPair };
