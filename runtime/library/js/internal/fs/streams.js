// They are plain functions, since packages such as graceful-fs inherit from them with `apply`.
const { Buffer } = require('node:buffer');
const fs = require('node:fs');
const { Readable, Writable, finished } = require('node:stream');
const { toDescriptor, toOptions, toPath } = require('internal/fs/arguments');
const { inherit } = require('internal/stream/base');
const { outOfRange, validateInteger } = require('internal/validate');

const STATE = Symbol('file');

/** Gives the options of the stream's base class. */
function setUp(stream, path, options, defaultFlags) {
  const { fd, flags = defaultFlags, mode = 0o666, start, autoClose = true, flush } = options;
  const handle = typeof fd === 'object' ? fd : null;
  Object.defineProperty(stream, STATE, {
    value: { fs: options.fs ?? fs, handle, flush, isBusy: false, onIdle: null },
  });
  stream.fd = fd === undefined || fd === null ? null : toDescriptor(handle?.fd ?? fd);
  if (stream.fd === null) Object.assign(stream, { path: toPath(path), flags, mode });
  if (start !== undefined) validateInteger(start, 'start', 0);
  Object.assign(stream, { start, pos: start, autoClose });
  handle?.once('close', () => stream.destroy());
  const { encoding, highWaterMark, emitClose, signal } = options;
  return { encoding, highWaterMark, emitClose, signal, autoDestroy: autoClose };
}

/** Marks the descriptor as in use until `callback` is called, so that it is not closed under an operation. */
function busy(stream, callback) {
  const state = stream[STATE];
  state.isBusy = true;
  return (error, count) => {
    state.isBusy = false;
    if (state.onIdle) return state.onIdle();
    if (!error && stream.pos !== undefined) stream.pos += count;
    callback(error, count);
  };
}

const shared = {
  _construct(callback) {
    if (this.fd !== null) return callback();
    this[STATE].fs.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return callback(error);
      this.fd = fd;
      callback();
      this.emit('open', fd);
      this.emit('ready');
    });
  },

  _destroy(error, callback) {
    const state = this[STATE];
    const done = (failure) => callback(error ?? failure);
    const close = () => {
      const { fd } = this;
      this.fd = null;
      if (fd === null) done();
      else if (state.handle) state.handle.close().then(() => done(), done);
      else state.fs.close(fd, done);
    };
    if (state.isBusy) state.onIdle = close;
    else close();
  },

  get pending() {
    return this.fd === null;
  },
};

function extend(Stream, Base, members) {
  inherit(Stream, Base);
  for (const group of [shared, members])
    Object.defineProperties(Stream.prototype, Object.getOwnPropertyDescriptors(group));
}

function ReadStream(path, options) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, options);
  options = toOptions(options);
  const base = setUp(this, path, options, 'r');
  this.end = options.end ?? Infinity;
  this.bytesRead = 0;
  if (this.end !== Infinity) validateInteger(this.end, 'end', 0);
  if (this.start > this.end) outOfRange('start', `<= "end" (here: ${this.end})`, this.start);
  Readable.call(this, { ...base, highWaterMark: base.highWaterMark ?? 64 * 1024 });
}

extend(ReadStream, Readable, {
  _read(size) {
    size = Math.min(size, this.end + 1 - (this.pos ?? this.bytesRead));
    if (size <= 0) return void this.push(null);
    const buffer = Buffer.allocUnsafeSlow(size);
    const done = busy(this, (error, count) => {
      if (error) return this.destroy(error);
      this.bytesRead += count;
      this.push(count === 0 ? null : count === size ? buffer : Buffer.from(buffer.subarray(0, count)));
    });
    this[STATE].fs.read(this.fd, buffer, 0, size, this.pos, done);
  },

  close(callback) {
    if (callback) finished(this, () => callback());
    this.destroy();
  },
});

function WriteStream(path, options) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, options);
  const { encoding, ...base } = setUp(this, path, toOptions(options), 'w');
  this.bytesWritten = 0;
  Writable.call(this, { ...base, defaultEncoding: encoding ?? undefined });
}

extend(WriteStream, Writable, {
  _write(chunk, encoding, callback) {
    const done = busy(this, (error, count) => {
      if (error) return callback(error);
      this.bytesWritten += count;
      if (count < chunk.length) this._write(chunk.subarray(count), encoding, callback);
      else callback();
    });
    this[STATE].fs.write(this.fd, chunk, 0, chunk.length, this.pos, done);
  },

  _writev(writes, callback) {
    this._write(Buffer.concat(writes.map(({ chunk }) => chunk)), 'buffer', callback);
  },

  _final(callback) {
    if (this[STATE].flush) this[STATE].fs.fsync(this.fd, callback);
    else callback();
  },

  close(callback) {
    if (callback) finished(this, () => callback());
    if (!this.autoClose) this.once('finish', () => this.destroy());
    this.end();
  },

  destroySoon() {
    this.end();
  },
});

module.exports = { ReadStream, WriteStream };
