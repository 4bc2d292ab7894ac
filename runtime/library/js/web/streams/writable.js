// WritableStream and its writer.

const { INTERNAL, expose, invalidState, invalidType, invalidValue, isObject } = require('web/idl');
const { Sink, WriteLock } = require('web/streams/sink');
const { asyncCallback, callback, promising, readStrategy } = require('web/streams/support');

/** The state of a WritableStream. It throws for anything else. */
let sinkOf;

function scriptedSink(underlying, strategy) {
  if (!isObject(underlying)) throw invalidType('sink', 'of type object');
  if (underlying.type !== undefined) throw invalidValue('sink.type', RangeError);
  const algorithms = {
    abort: asyncCallback(underlying, 'abort', 'sink'),
    close: asyncCallback(underlying, 'close', 'sink'),
    start: callback(underlying, 'start', 'sink'),
    write: asyncCallback(underlying, 'write', 'sink'),
  };
  return new Sink(algorithms, readStrategy(strategy, 1));
}

class WritableStream {
  #sink;

  constructor(underlying = {}, strategy = undefined) {
    this.#sink = underlying === INTERNAL ? strategy : scriptedSink(underlying, strategy);
  }

  static {
    sinkOf = (stream, name) => {
      if (!isObject(stream) || !(#sink in stream)) throw invalidType(name, 'an instance of WritableStream');
      return stream.#sink;
    };
  }

  get locked() {
    return this.#sink.lock !== undefined;
  }

  #unlocked() {
    if (this.#sink.lock) throw invalidState('WritableStream is locked');
    return this.#sink;
  }

  abort(reason = undefined) {
    return promising(() => this.#unlocked().abort(reason));
  }

  close() {
    return promising(() => this.#unlocked().close());
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }
}
expose(WritableStream, (stream) => ({ locked: stream.locked, state: sinkOf(stream).state }));

class WritableStreamDefaultWriter {
  #lock;

  constructor(stream) {
    this.#lock = new WriteLock(sinkOf(stream, 'stream'));
  }

  get closed() {
    return this.#lock.closed.promise;
  }
  get ready() {
    return this.#lock.ready.promise;
  }
  get desiredSize() {
    return this.#lock.held.desiredSize;
  }

  abort(reason = undefined) {
    return promising(() => this.#lock.held.abort(reason));
  }

  close() {
    return promising(() => this.#lock.held.close());
  }

  write(chunk = undefined) {
    return promising(() => this.#lock.write(chunk));
  }

  releaseLock() {
    if (this.#lock.sink) this.#lock.release();
  }
}
expose(WritableStreamDefaultWriter, ['closed', 'ready']);

module.exports = { WritableStream, WritableStreamDefaultWriter, sinkOf };
