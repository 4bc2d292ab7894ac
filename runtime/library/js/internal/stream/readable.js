const Queue = require('internal/queue');
const { Stream, asBuffer, defineAccessors, inherit, initializeState } = require('internal/stream/base');
const { commonMethods, destroy, fail, start } = require('internal/stream/lifecycle');

const MAX_HIGH_WATER_MARK = 2 ** 30;
const errors = () => require('internal/errors');

function ReadableState(options, _stream, isDuplex) {
  const objectMode = Boolean(options?.objectMode || (isDuplex && options?.readableObjectMode));
  const mark = isDuplex ? options?.readableHighWaterMark : undefined;
  initializeState(this, options, objectMode, mark, 'readableHighWaterMark');
  this.buffer = new Queue();
  this.pipes = [];
  /** The targets of `pipe` that are full. */
  this.awaitDrainWriters = null;
  this.flowing = null;
  this.paused = false;
  this.reading = false;
  this.readingMore = false;
  this.needReadable = false;
  this.emittedReadable = false;
  this.readableListening = false;
  this.resumeScheduled = false;
  this.dataEmitted = false;
  this.endEmitted = false;
  this.readable = undefined;
  this.decoder = null;
  this.encoding = null;
  if (options?.encoding) useDecoder(this, options.encoding);
}
defineAccessors(ReadableState.prototype, { pipesCount: (state) => state.pipes.length });

function useDecoder(state, encoding) {
  state.decoder = new (require('node:string_decoder').StringDecoder)(encoding);
  state.encoding = state.decoder.encoding;
}

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  addReadableSide(this, options, this._writableState !== undefined);
  Stream.call(this, options);
  start(this, options, startReading);
}
inherit(Readable, Stream);

function addReadableSide(stream, options, isDuplex) {
  stream._readableState = new ReadableState(options, stream, isDuplex);
  if (typeof options?.read === 'function') stream._read = options.read;
}

function startReading(stream) {
  if (stream._readableState.needReadable) readAheadSoon(stream, stream._readableState);
}

const hasRoom = (state) => !state.ended && (state.length < state.highWaterMark || state.length === 0);
const hasDataListener = (stream) => stream._events?.data !== undefined;

function emitData(stream, state, chunk) {
  state.awaitDrainWriters = null;
  state.dataEmitted = true;
  stream.emit('data', chunk);
}

function accept(stream, state, chunk, atFront) {
  if (state.flowing && state.length === 0 && !state.sync && hasDataListener(stream)) {
    emitData(stream, state, chunk);
  } else {
    state.length += state.objectMode ? 1 : chunk.length;
    if (atFront) state.buffer.unshift(chunk);
    else state.buffer.push(chunk);
    if (state.needReadable) announceSoon(stream, state);
  }
  readAheadSoon(stream, state);
}

function acceptEnd(stream, state) {
  state.reading = false;
  if (state.ended) return false;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += state.objectMode ? 1 : rest.length;
  }
  state.ended = true;
  if (state.sync) {
    announceSoon(stream, state);
  } else {
    state.needReadable = false;
    state.emittedReadable = true;
    announce(stream);
  }
  return false;
}

function refuse(stream, error) {
  fail(stream, error);
  return false;
}

function announceSoon(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  process.nextTick(announce, stream);
}

function announce(stream) {
  const state = stream._readableState;
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  state.needReadable ||= !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream);
}

function flow(stream) {
  const state = stream._readableState;
  while (state.flowing && stream.read() !== null);
}

function readAheadSoon(stream, state) {
  if (state.readingMore || state.reading || !state.constructed) return;
  state.readingMore = true;
  process.nextTick(readAhead, stream, state);
}

function readAhead(stream, state) {
  const wantsMore = () => state.length < state.highWaterMark || (state.flowing && state.length === 0);
  while (!state.ended && !state.reading && wantsMore()) {
    const before = state.length;
    stream.read(0);
    if (state.length === before) break;
  }
  state.readingMore = false;
}

/** How much a `read(size)` can take now. */
function available(state, size) {
  if (size <= 0 || state.length === 0) return 0;
  if (state.objectMode) return 1;
  if (size !== size) return state.flowing || !state.decoder ? state.buffer.first.length : state.length;
  return size <= state.length ? size : state.ended ? state.length : 0;
}

function take(state, size) {
  const { buffer } = state;
  state.length -= size;
  if (state.objectMode || buffer.first.length === size) return buffer.shift();
  const parts = [];
  for (let missing = size; missing > 0; missing -= parts.at(-1).length) {
    const { first } = buffer;
    if (first.length <= missing) {
      parts.push(buffer.shift());
    } else {
      parts.push(first.slice(0, missing));
      buffer.first = first.slice(missing);
    }
  }
  return parts.length === 1 ? parts[0] : state.decoder ? parts.join('') : Buffer.concat(parts);
}

function endSoon(stream, state) {
  if (!state.endEmitted) process.nextTick(emitEnd, stream, state);
}

function emitEnd(stream, state) {
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit('end');
  const writing = stream._writableState;
  if (stream.writable && stream.allowHalfOpen === false) {
    process.nextTick(() => stream.writable && !stream.writableEnded && !stream.destroyed && stream.end());
  } else if (state.autoDestroy) {
    if (!writing || (writing.autoDestroy && (writing.finished || writing.writable === false)))
      stream.destroy();
  }
}

function askForData(stream, state) {
  state.reading = state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

function listenersChanged(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.resumeScheduled && !state.paused) state.flowing = true;
  else if (hasDataListener(stream)) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

function resumed(stream, state) {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  flow(stream);
  if (state.flowing && !state.reading) stream.read(0);
}

const { prototype } = Readable;
Object.assign(prototype, commonMethods, {
  destroy,

  push(given, encoding) {
    const state = this._readableState;
    let chunk = given;
    if (chunk === null) return acceptEnd(this, state);
    let isDecoded = Boolean(encoding);
    if (!state.objectMode) {
      if (typeof chunk === 'string') {
        isDecoded = state.encoding === (encoding || state.defaultEncoding);
        if (!isDecoded) chunk = Buffer.from(chunk, encoding || state.defaultEncoding);
      } else if (chunk !== undefined) {
        isDecoded = false;
        chunk = asBuffer(chunk);
        if (chunk instanceof Error) return refuse(this, chunk);
      }
    }
    if (state.objectMode || chunk?.length > 0) {
      if (state.ended) return refuse(this, errors().ERR_STREAM_PUSH_AFTER_EOF());
      if (state.destroyed || state.errored) return false;
      if (state.decoder && !isDecoded) chunk = state.decoder.write(chunk);
    }
    state.reading = false;
    if (state.objectMode || chunk?.length > 0) accept(this, state, chunk, false);
    else readAheadSoon(this, state);
    return hasRoom(state);
  },

  unshift(given, encoding) {
    const state = this._readableState;
    let chunk = given;
    if (chunk === null) return acceptEnd(this, state);
    if (!state.objectMode) {
      const from = encoding || state.defaultEncoding;
      if (typeof chunk !== 'string' && chunk !== undefined) chunk = asBuffer(chunk);
      else if (chunk && state.encoding !== from) chunk = Buffer.from(chunk, from);
      if (chunk instanceof Error) return refuse(this, chunk);
      if (!chunk?.length) return hasRoom(state);
      if (state.encoding && typeof chunk !== 'string') chunk = chunk.toString(state.encoding);
    }
    if (state.endEmitted) return refuse(this, errors().ERR_STREAM_UNSHIFT_AFTER_END_EVENT());
    if (state.destroyed || state.errored) return false;
    accept(this, state, chunk, true);
    return hasRoom(state);
  },

  read(wanted) {
    const state = this._readableState;
    const size = wanted === undefined ? NaN : Number.isInteger(wanted) ? wanted : Number.parseInt(wanted, 10);
    if (size > state.highWaterMark) {
      if (size > MAX_HIGH_WATER_MARK) throw errors().ERR_OUT_OF_RANGE('size', '<= 1GiB', size);
      state.highWaterMark = 2 ** (32 - Math.clz32(size - 1));
    }
    if (size !== 0) {
      state.emittedReadable = false;
    } else if (state.needReadable && !hasRoom(state)) {
      if (state.length === 0) endSoon(this, state);
      else announceSoon(this, state);
      return null;
    }

    let count = available(state, size);
    if (count === 0 && state.ended) {
      if (state.length === 0) endSoon(this, state);
      return null;
    }
    const isBusy = state.ended || state.reading || state.destroyed || state.errored || !state.constructed;
    if (!isBusy && (state.needReadable || state.length === 0 || state.length - count < state.highWaterMark)) {
      askForData(this, state);
      if (!state.reading) count = available(state, size);
    }

    const chunk = count > 0 ? take(state, count) : null;
    if (count > 0) state.awaitDrainWriters = null;
    else state.needReadable ||= state.length <= state.highWaterMark;
    if (state.length === 0) {
      if (!state.ended) state.needReadable = true;
      else if (size !== count) endSoon(this, state);
    }
    if (chunk !== null && !state.errorEmitted && !state.closeEmitted) emitData(this, state, chunk);
    return chunk;
  },

  _read() {
    throw errors().ERR_METHOD_NOT_IMPLEMENTED('_read()');
  },

  setEncoding(encoding) {
    const state = this._readableState;
    useDecoder(state, encoding);
    const text = state.buffer
      .drain()
      .map((chunk) => state.decoder.write(chunk))
      .join('');
    if (text !== '') state.buffer.push(text);
    state.length = state.objectMode ? state.buffer.length : text.length;
    return this;
  },

  on(type, listener) {
    Stream.prototype.on.call(this, type, listener);
    const state = this._readableState;
    if (type === 'data') {
      state.readableListening = this.listenerCount('readable') > 0;
      if (state.flowing !== false) this.resume();
    } else if (type === 'readable' && !state.endEmitted && !state.readableListening) {
      state.readableListening = state.needReadable = true;
      state.flowing = state.emittedReadable = false;
      if (state.length > 0) announceSoon(this, state);
      else if (!state.reading) process.nextTick(() => this.read(0));
    }
    return this;
  },

  removeListener(type, listener) {
    Stream.prototype.removeListener.call(this, type, listener);
    if (type === 'readable') process.nextTick(listenersChanged, this);
    return this;
  },

  removeAllListeners(...args) {
    Stream.prototype.removeAllListeners.apply(this, args);
    if (args[0] === 'readable' || args[0] === undefined) process.nextTick(listenersChanged, this);
    return this;
  },

  resume() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      if (!state.resumeScheduled) process.nextTick(resumed, this, state);
      state.resumeScheduled = true;
    }
    state.paused = false;
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit('pause');
    }
    state.paused = true;
    return this;
  },

  isPaused() {
    return this._readableState.paused || this._readableState.flowing === false;
  },

  pipe(target, options) {
    return require('internal/stream/pipe').pipe(this, target, options);
  },

  unpipe(target) {
    return require('internal/stream/pipe').unpipe(this, target);
  },

  wrap(old) {
    return require('internal/stream/from').wrap(this, old);
  },

  iterator(options) {
    if (options !== undefined) require('internal/validate').validateObject(options, 'options');
    return require('internal/stream/iterate')(this, options);
  },

  [Symbol.asyncIterator]() {
    return require('internal/stream/iterate')(this);
  },
});
prototype.addListener = prototype.on;
prototype.off = prototype.removeListener;

const OPERATORS = 'compose drop every filter find flatMap forEach map reduce some take toArray';
for (const name of OPERATORS.split(' ')) {
  const value = function (...args) {
    return require('internal/stream/operators')[name](this, ...args);
  };
  Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
}

const setter = (field) => (stream, value) => {
  if (stream._readableState) stream._readableState[field] = value;
};

defineAccessors(prototype, {
  readable: [
    ({ _readableState: state }) =>
      Boolean(state) &&
      state.readable !== false &&
      !state.destroyed &&
      !state.errorEmitted &&
      !state.endEmitted,
    (stream, value) => setter('readable')(stream, Boolean(value)),
  ],
  readableAborted: ({ _readableState: state }) =>
    state.readable !== false && Boolean(state.destroyed || state.errored) && !state.endEmitted,
  readableBuffer: (stream) => stream._readableState?.buffer.toArray(),
  readableDidRead: (stream) => stream._readableState.dataEmitted,
  readableEncoding: (stream) => stream._readableState?.encoding ?? null,
  readableEnded: (stream) => stream._readableState?.endEmitted ?? false,
  readableFlowing: [(stream) => stream._readableState.flowing, setter('flowing')],
  readableHighWaterMark: (stream) => stream._readableState.highWaterMark,
  readableLength: (stream) => stream._readableState.length,
  readableObjectMode: (stream) => stream._readableState?.objectMode ?? false,
  closed: (stream) => stream._readableState?.closed ?? false,
  destroyed: [(stream) => stream._readableState?.destroyed ?? false, setter('destroyed')],
  errored: (stream) => stream._readableState?.errored ?? null,
});

Object.assign(Readable, {
  ReadableState,
  from: (source, options) => require('internal/stream/from').readableFrom(source, options),
  fromWeb: (stream, options) =>
    require('internal/stream/web').fromWeb(Readable, { readable: stream }, options),
  toWeb: (stream, options) => require('internal/stream/web').readableToWeb(stream, options),
  wrap(old, options) {
    const objectMode = old.readableObjectMode ?? old.objectMode ?? true;
    const destroyOld = (error, callback) => {
      require('internal/stream/status').destroyAny(old, error);
      callback(error);
    };
    return new Readable({ objectMode, ...options, destroy: destroyOld }).wrap(old);
  },
});

module.exports = { Readable, addReadableSide, startReading };
