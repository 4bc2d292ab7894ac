// Construction, failure and destruction, which concern both sides of a stream at once.

const errors = () => require('internal/errors');

/** For a stream whose `_construct` has not called back: what waits for it. */
const constructions = new WeakMap();

function mark(stream, field, value) {
  if (stream._writableState) stream._writableState[field] = value;
  if (stream._readableState) stream._readableState[field] = value;
}

const either = (stream, field) => stream._writableState?.[field] || stream._readableState?.[field];

function noteError(stream, error) {
  if (!error) return;
  if (stream._writableState) stream._writableState.errored ||= error;
  if (stream._readableState) stream._readableState.errored ||= error;
}

function emitError(stream, error) {
  if (either(stream, 'errorEmitted')) return;
  mark(stream, 'errorEmitted', true);
  stream.emit('error', error);
}

function emitClose(stream, error) {
  if (error) emitError(stream, error);
  mark(stream, 'closeEmitted', true);
  if (either(stream, 'emitClose')) stream.emit('close');
}

function tearDown(stream, cause, callback) {
  let isDone = false;
  function done(error) {
    if (isDone) return;
    isDone = true;
    noteError(stream, error);
    mark(stream, 'closed', true);
    if (typeof callback === 'function') callback(error);
    process.nextTick(emitClose, stream, error);
  }
  try {
    stream._destroy(cause || null, done);
  } catch (error) {
    done(error);
  }
}

function destroy(error, callback) {
  if (either(this, 'destroyed')) {
    if (typeof callback === 'function') callback();
    return this;
  }
  noteError(this, error);
  mark(this, 'destroyed', true);
  if ((this._writableState ?? this._readableState).constructed) tearDown(this, error, callback);
  else constructions.set(this, (failure) => tearDown(this, failure ?? error, callback));
  return this;
}

/** Makes a destroyed stream usable again, as a socket that reconnects needs. */
function undestroy() {
  const [reading, writing] = [this._readableState, this._writableState];
  for (const field of ['closed', 'closeEmitted', 'destroyed', 'errorEmitted']) mark(this, field, false);
  mark(this, 'constructed', true);
  mark(this, 'errored', null);
  if (reading) {
    reading.reading = false;
    reading.ended = reading.endEmitted = reading.readable === false;
  }
  if (writing) {
    writing.finalCalled = writing.prefinished = false;
    writing.ended = writing.ending = writing.finished = writing.writable === false;
  }
}

function fail(stream, error, isSync) {
  if (either(stream, 'destroyed')) return;
  if (either(stream, 'autoDestroy')) return void stream.destroy(error);
  if (!error) return;
  noteError(stream, error);
  if (isSync) process.nextTick(emitError, stream, error);
  else emitError(stream, error);
}

function construct(stream, whenReady) {
  let hasCalledBack = false;
  function constructed(error) {
    if (hasCalledBack) return fail(stream, error ?? errors().ERR_MULTIPLE_CALLBACK());
    hasCalledBack = true;
    mark(stream, 'constructed', true);
    if (either(stream, 'destroyed')) constructions.get(stream)?.(error);
    else if (error) fail(stream, error, true);
    else whenReady(stream);
  }
  mark(stream, 'constructed', false);
  process.nextTick(() => {
    const callback = (error) => process.nextTick(constructed, error);
    try {
      stream._construct(callback);
    } catch (error) {
      callback(error);
    }
  });
}

/** The last step of a constructor: takes the options that both sides have, and starts `_construct`. */
function start(stream, options, whenReady) {
  if (options) {
    if (typeof options.destroy === 'function') stream._destroy = options.destroy;
    if (typeof options.construct === 'function') stream._construct = options.construct;
    if (options.signal) require('internal/stream/finished').addAbortSignal(options.signal, stream);
  }
  if (typeof stream._construct === 'function') construct(stream, whenReady);
}

const commonMethods = {
  _undestroy: undestroy,

  _destroy(error, callback) {
    callback(error);
  },

  [Symbol.for('nodejs.rejection')](error) {
    this.destroy(error);
  },

  async [Symbol.asyncDispose]() {
    const isComplete = this._readableState ? this.readableEnded : this.writableFinished;
    const cause = isComplete || this.destroyed ? null : new (errors().AbortError)();
    this.destroy(cause);
    await new Promise((resolve, reject) => {
      const { finished } = require('internal/stream/finished');
      finished(this, (error) => (error && error.name !== 'AbortError' ? reject(error) : resolve()));
    });
  },
};

module.exports = { commonMethods, destroy, fail, noteError, start };
