const Queue = require('internal/queue');
const base = require('internal/stream/base');
const { commonMethods, destroy, fail, noteError, start } = require('internal/stream/lifecycle');

const { Stream, asBuffer, defineAccessors, requireEncoding } = base;
const errors = () => require('internal/errors');
const ignore = () => {};

function WritableState(options, stream, isDuplex) {
  const objectMode = Boolean(options?.objectMode || (isDuplex && options?.writableObjectMode));
  const mark = isDuplex ? options?.writableHighWaterMark : undefined;
  base.initializeState(this, options, objectMode, mark, 'writableHighWaterMark');
  this.decodeStrings = options?.decodeStrings !== false;
  /** The writes that wait for the one in progress. */
  this.buffered = new Queue();
  this.corked = 0;
  this.writing = false;
  this.writecb = null;
  this.writelen = 0;
  this.onwrite = (error) => written(stream, this, error);
  this.bufferProcessing = false;
  this.pendingcb = 0;
  /** Writes that completed at once and with the same callback share one tick. */
  this.afterWriteTickInfo = null;
  this.needDrain = false;
  this.ending = false;
  this.finalCalled = false;
  this.prefinished = false;
  this.finished = false;
  this.endCallbacks = null;
  this.writable = undefined;
}

WritableState.prototype.getBuffer = function getBuffer() {
  return this.buffered.toArray();
};
defineAccessors(WritableState.prototype, { bufferedRequestCount: (state) => state.buffered.length });

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  addWritableSide(this, options, this._readableState !== undefined);
  Stream.call(this, options);
  start(this, options, startWriting);
}
base.inherit(Writable, Stream);

// A duplex stream inherits from Readable only, yet is a Writable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    if (Function.prototype[Symbol.hasInstance].call(this, object)) return true;
    return this === Writable && object?._writableState instanceof WritableState;
  },
});

function addWritableSide(stream, options, isDuplex) {
  stream._writableState = new WritableState(options, stream, isDuplex);
  if (typeof options?.write === 'function') stream._write = options.write;
  if (typeof options?.writev === 'function') stream._writev = options.writev;
  if (typeof options?.final === 'function') stream._final = options.final;
}

function startWriting(stream) {
  const state = stream._writableState;
  if (!state.writing) flush(stream, state);
  finishIfDone(stream, state, false);
}

/** Gives whether there is room for more, or the error with which the chunk was refused. */
function submit(stream, given, givenEncoding, callback) {
  const state = stream._writableState;
  let chunk = given;
  let encoding = givenEncoding;
  if (chunk === null) throw errors().ERR_STREAM_NULL_VALUES();
  if (!state.objectMode) {
    if (!encoding) encoding = state.defaultEncoding;
    else if (encoding !== 'buffer') requireEncoding(encoding);
    if (typeof chunk !== 'string' || state.decodeStrings) {
      chunk = typeof chunk === 'string' ? Buffer.from(chunk, encoding) : asBuffer(chunk);
      if (chunk instanceof Error) throw chunk;
      encoding = 'buffer';
    }
  }
  if (state.ending || state.destroyed) {
    const error = state.ending
      ? errors().ERR_STREAM_WRITE_AFTER_END()
      : errors().ERR_STREAM_DESTROYED('write');
    process.nextTick(callback, error);
    fail(stream, error, true);
    return error;
  }
  const size = state.objectMode ? 1 : chunk.length;
  state.pendingcb++;
  state.length += size;
  if (state.writing || state.corked || state.errored || !state.constructed) {
    state.buffered.push({ chunk, encoding, callback });
  } else {
    begin(state, size, callback);
    stream._write(chunk, encoding, state.onwrite);
    state.sync = false;
  }
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !state.errored && !state.destroyed;
}

function begin(state, size, callback) {
  state.writelen = size;
  state.writecb = callback;
  state.writing = state.sync = true;
}

function written(stream, state, error) {
  const callback = state.writecb;
  if (callback === null) return fail(stream, errors().ERR_MULTIPLE_CALLBACK());
  const { sync } = state;
  state.writing = false;
  state.writecb = null;
  state.length -= state.writelen;
  state.writelen = 0;
  if (error) {
    noteError(stream, error);
    return sync
      ? process.nextTick(writeFailed, stream, error, callback)
      : writeFailed(stream, error, callback);
  }
  if (state.buffered.length > 0) flush(stream, state);
  if (!sync) return afterWrites(stream, state, 1, callback);
  const needsTick = callback !== ignore || state.destroyed || (state.needDrain && state.length === 0);
  if (state.afterWriteTickInfo?.callback === callback) {
    state.afterWriteTickInfo.count++;
  } else if (needsTick) {
    state.afterWriteTickInfo = { count: 1, callback };
    process.nextTick(afterSyncWrites, stream, state, state.afterWriteTickInfo);
  } else {
    state.pendingcb--;
    if (state.ending) finishIfDone(stream, state, true);
  }
}

function writeFailed(stream, error, callback) {
  stream._writableState.pendingcb--;
  callback(error);
  abandonWrites(stream._writableState);
  fail(stream, error);
}

function afterSyncWrites(stream, state, { count, callback }) {
  state.afterWriteTickInfo = null;
  afterWrites(stream, state, count, callback);
}

function afterWrites(stream, state, count, callback) {
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  for (let left = count; left > 0; left--) {
    state.pendingcb--;
    callback(null);
  }
  if (state.destroyed) abandonWrites(state);
  if (state.ending) finishIfDone(stream, state, true);
}

function abandonWrites(state) {
  if (state.writing) return;
  for (const { chunk, callback } of state.buffered.drain()) {
    state.length -= state.objectMode ? 1 : chunk.length;
    callback(state.errored ?? errors().ERR_STREAM_DESTROYED('write'));
  }
  if (state.endCallbacks) callEndCallbacks(state, state.errored ?? errors().ERR_STREAM_DESTROYED('end'));
}

function callEndCallbacks(state, error) {
  const callbacks = state.endCallbacks ?? [];
  state.endCallbacks = null;
  for (const callback of callbacks) callback(error);
}

/** Starts the writes that have waited. */
function flush(stream, state) {
  if (state.corked || state.bufferProcessing || state.destroyed || !state.constructed) return;
  const { buffered } = state;
  state.bufferProcessing = true;
  if (buffered.length > 1 && stream._writev) {
    const writes = buffered.drain();
    const callbacks = writes.map((write) => write.callback).filter((callback) => callback !== ignore);
    writes.allBuffers = writes.every((write) => write.encoding === 'buffer');
    state.pendingcb -= writes.length - 1;
    const callAll = (error) => callbacks.forEach((callback) => callback(error));
    begin(state, state.length, callbacks.length > 0 ? callAll : ignore);
    stream._writev(writes, state.onwrite);
    state.sync = false;
  } else {
    while (buffered.length > 0 && !state.writing && !state.destroyed && !state.errored) {
      const { chunk, encoding, callback } = buffered.shift();
      begin(state, state.objectMode ? 1 : chunk.length, callback);
      stream._write(chunk, encoding, state.onwrite);
      state.sync = false;
    }
  }
  state.bufferProcessing = false;
}

function isDone(state) {
  const isStopped = state.destroyed || state.errored || state.finished || state.closeEmitted;
  const isBusy = state.writing || state.length > 0 || state.buffered.length > 0 || !state.constructed;
  return state.ending && !isStopped && !isBusy;
}

function callFinal(stream, state) {
  let hasCalledBack = false;
  function finalized(error) {
    if (hasCalledBack) return fail(stream, error ?? errors().ERR_MULTIPLE_CALLBACK());
    hasCalledBack = true;
    state.pendingcb--;
    if (error) {
      callEndCallbacks(state, error);
      fail(stream, error, state.sync);
    } else if (isDone(state)) {
      state.prefinished = true;
      stream.emit('prefinish');
      state.pendingcb++;
      process.nextTick(finish, stream, state);
    }
  }
  state.finalCalled = state.sync = true;
  state.pendingcb++;
  try {
    stream._final(finalized);
  } catch (error) {
    finalized(error);
  }
  state.sync = false;
}

function finishIfDone(stream, state, isSync) {
  if (!isDone(state)) return;
  if (!state.prefinished && !state.finalCalled) {
    if (typeof stream._final === 'function') {
      callFinal(stream, state);
    } else {
      state.prefinished = true;
      stream.emit('prefinish');
    }
  }
  if (state.pendingcb > 0) return;
  state.pendingcb++;
  const finishNow = () => (isDone(state) ? finish(stream, state) : state.pendingcb--);
  if (isSync) process.nextTick(finishNow);
  else finishNow();
}

function finish(stream, state) {
  state.pendingcb--;
  state.finished = true;
  callEndCallbacks(state, null);
  stream.emit('finish');
  const reading = stream._readableState;
  const isReadingOver =
    !reading || (reading.autoDestroy && (reading.endEmitted || reading.readable === false));
  if (state.autoDestroy && isReadingOver) stream.destroy();
}

Object.assign(Writable.prototype, commonMethods, {
  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return submit(this, chunk, undefined, encoding) === true;
    return submit(this, chunk, encoding, typeof callback === 'function' ? callback : ignore) === true;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked === 0) return;
    state.corked--;
    if (!state.writing) flush(this, state);
  },

  setDefaultEncoding(encoding) {
    requireEncoding(encoding);
    this._writableState.defaultEncoding = encoding.toLowerCase();
    return this;
  },

  _write(chunk, encoding, callback) {
    if (!this._writev) throw errors().ERR_METHOD_NOT_IMPLEMENTED('_write()');
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null,

  end(chunk, encoding, last) {
    const state = this._writableState;
    const callback = [chunk, encoding, last].find((argument) => typeof argument === 'function');
    let error;
    if (chunk !== null && chunk !== undefined && chunk !== callback) {
      const result = submit(this, chunk, encoding === callback ? undefined : encoding, ignore);
      if (result instanceof Error) error = result;
    }
    if (state.corked) {
      state.corked = 1;
      this.uncork();
    }
    if (!error && !state.ending && !state.errored && !state.destroyed) {
      state.ending = true;
      finishIfDone(this, state, true);
      state.ended = true;
    } else if (callback) {
      if (state.finished) error ??= errors().ERR_STREAM_ALREADY_FINISHED('end');
      if (state.destroyed) error ??= errors().ERR_STREAM_DESTROYED('end');
    }
    if (callback) {
      if (error || state.errored || state.finished) process.nextTick(callback, error ?? state.errored);
      else (state.endCallbacks ??= []).push(callback);
    }
    return this;
  },

  destroy(error, callback) {
    const state = this._writableState;
    if (!state.destroyed && (state.buffered.length > 0 || state.endCallbacks)) {
      process.nextTick(abandonWrites, state);
    }
    return destroy.call(this, error, callback);
  },
});

const setter = (field) => (stream, value) => {
  if (stream._writableState) stream._writableState[field] = value;
};

const writableAccessors = {
  writable: [
    ({ _writableState: state }) =>
      Boolean(state) && state.writable !== false && !state.destroyed && !state.errored && !state.ending,
    (stream, value) => setter('writable')(stream, Boolean(value)),
  ],
  writableAborted: ({ _writableState: state }) =>
    state.writable !== false && Boolean(state.destroyed || state.errored) && !state.finished,
  writableBuffer: (stream) => stream._writableState?.getBuffer(),
  writableCorked: (stream) => stream._writableState?.corked ?? 0,
  writableEnded: (stream) => stream._writableState?.ending ?? false,
  writableFinished: (stream) => stream._writableState?.finished ?? false,
  writableHighWaterMark: (stream) => stream._writableState?.highWaterMark,
  writableLength: (stream) => stream._writableState?.length,
  writableNeedDrain: ({ _writableState: state }) =>
    Boolean(state) && state.needDrain && !state.destroyed && !state.ending,
  writableObjectMode: (stream) => stream._writableState?.objectMode ?? false,
};

defineAccessors(Writable.prototype, {
  ...writableAccessors,
  closed: (stream) => stream._writableState?.closed ?? false,
  destroyed: [(stream) => stream._writableState?.destroyed ?? false, setter('destroyed')],
  errored: (stream) => stream._writableState?.errored ?? null,
});

Writable.prototype.pipe = function pipe() {
  fail(this, errors().ERR_STREAM_CANNOT_PIPE());
};

Object.assign(Writable, {
  WritableState,
  fromWeb: (stream, options) =>
    require('internal/stream/web').fromWeb(Writable, { writable: stream }, options),
  toWeb: (stream) => require('internal/stream/web').writableToWeb(stream),
});

module.exports = { Writable, addWritableSide, startWriting, writableAccessors };
