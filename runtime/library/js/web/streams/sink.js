// The state behind a WritableStream and its writer.

const Queue = require('internal/queue');
const { INTERNAL, expose, internalOnly, invalidState } = require('web/idl');
const { SizedQueue, Status, resolved, whenStarted } = require('web/streams/support');

const CLOSE = Symbol('close');

/** `algorithms` has `start`, and the asynchronous `write`, `close` and `abort`, each optional. */
class Sink {
  state = 'writable';
  error;
  lock;
  hasBackpressure = false;
  handle = new WritableStreamDefaultController(INTERNAL, this);
  #algorithms;
  #strategy;
  #queue = new SizedQueue();
  #writes = new Queue();
  #closeRequest;
  #abortRequest;
  #aborter;
  /** The request that the underlying sink is working on. */
  #inFlight;
  #isStarted = false;

  constructor(algorithms, strategy) {
    this.#algorithms = algorithms;
    this.#strategy = strategy;
    this.#updateBackpressure();
    const started = () => {
      this.#isStarted = true;
      this.#advance();
    };
    whenStarted(algorithms.start?.(this.handle), started, (error) => {
      this.#isStarted = true;
      this.#rejected(error);
    });
  }

  get isClosing() {
    return this.#closeRequest !== undefined;
  }
  get isDone() {
    return this.state === 'closed' || this.state === 'errored';
  }

  get aborter() {
    return (this.#aborter ??= new (require('web/abort').AbortController)());
  }

  get desiredSize() {
    if (this.state === 'writable') return this.#strategy.highWaterMark - this.#queue.total;
    return this.state === 'closed' ? 0 : null;
  }

  #updateBackpressure() {
    if (this.isClosing || this.state !== 'writable') return;
    const isFull = this.desiredSize <= 0;
    if (this.lock && isFull !== this.hasBackpressure) {
      if (isFull) this.lock.ready = new Status();
      else this.lock.ready.resolve();
    }
    this.hasBackpressure = isFull;
  }

  measure(chunk) {
    try {
      return this.#algorithms ? this.#strategy.size(chunk) : 1;
    } catch (error) {
      this.fail(error);
      return 1;
    }
  }

  write(chunk, size) {
    if (this.state === 'errored') return Promise.reject(this.error);
    if (this.isClosing || this.state === 'closed')
      return Promise.reject(invalidState('WritableStream is closed'));
    if (this.state === 'erroring') return Promise.reject(this.error);
    const request = Promise.withResolvers();
    this.#writes.push(request);
    try {
      this.#queue.push(chunk, size);
    } catch (error) {
      this.fail(error);
      return request.promise;
    }
    this.#updateBackpressure();
    this.#advance();
    return request.promise;
  }

  close() {
    if (this.isDone || this.isClosing) return Promise.reject(invalidState('WritableStream is closed'));
    const request = Promise.withResolvers();
    this.#closeRequest = request;
    if (this.hasBackpressure && this.state === 'writable') this.lock?.ready.resolve();
    this.#queue.push(CLOSE, 0);
    this.#advance();
    return request.promise;
  }

  abort(reason) {
    if (!this.isDone) this.aborter.abort(reason);
    // A listener of the signal may have ended the stream.
    if (this.isDone) return resolved();
    if (this.#abortRequest) return this.#abortRequest.promise;
    const request = { ...Promise.withResolvers(), reason, wasErroring: this.state === 'erroring' };
    this.#abortRequest = request;
    if (!request.wasErroring) this.#startErroring(reason);
    return request.promise;
  }

  fail(error) {
    if (this.state !== 'writable') return;
    this.#algorithms = undefined;
    this.#startErroring(error);
  }

  #advance() {
    if (!this.#isStarted || this.#inFlight) return;
    if (this.state === 'erroring') this.#finishErroring();
    else if (this.#queue.length === 0) return;
    else if (this.#queue.peek() === CLOSE) this.#processClose();
    else this.#processWrite();
  }

  #land() {
    const request = this.#inFlight;
    this.#inFlight = undefined;
    return request;
  }

  #processWrite() {
    this.#inFlight = this.#writes.shift();
    const written = () => {
      this.#land().resolve();
      this.#queue.shift();
      this.#updateBackpressure();
      this.#advance();
    };
    (this.#algorithms.write?.(this.#queue.peek(), this.handle) ?? resolved()).then(written, (error) => {
      if (this.state === 'writable') this.#algorithms = undefined;
      this.#land().reject(error);
      this.#rejected(error);
    });
  }

  #processClose() {
    this.#inFlight = this.#closeRequest;
    this.#queue.shift();
    const closing = this.#algorithms.close?.() ?? resolved();
    this.#algorithms = undefined;
    const closed = () => {
      this.#land().resolve();
      this.#abortRequest?.resolve();
      this.#abortRequest = this.#closeRequest = this.error = undefined;
      this.state = 'closed';
      this.lock?.closed.resolve();
    };
    closing.then(closed, (error) => {
      this.#land().reject(error);
      this.#abortRequest?.reject(error);
      this.#abortRequest = this.#closeRequest = undefined;
      this.#rejected(error);
    });
  }

  #rejected(error) {
    if (this.state === 'writable') this.#startErroring(error);
    else this.#finishErroring();
  }

  #startErroring(error) {
    this.state = 'erroring';
    this.error = error;
    this.lock?.ready.reject(error);
    this.#advance();
  }

  #finishErroring() {
    this.state = 'errored';
    this.#queue.clear();
    for (const request of this.#writes.drain()) request.reject(this.error);
    const [request, algorithms] = [this.#abortRequest, this.#algorithms];
    this.#abortRequest = this.#algorithms = undefined;
    const finish = (settle) => (error) => {
      settle?.(error);
      this.#closeRequest?.reject(this.error);
      this.#closeRequest = undefined;
      this.lock?.closed.reject(this.error);
    };
    if (!request || request.wasErroring) {
      finish(request?.reject)(this.error);
    } else {
      const aborted = algorithms?.abort?.(request.reason) ?? resolved();
      aborted.then(
        finish(() => request.resolve()),
        finish(request.reject),
      );
    }
  }
}

class WriteLock {
  ready = new Status();
  closed = new Status();

  constructor(sink) {
    if (sink.lock) throw invalidState('WritableStream is locked');
    this.sink = sink;
    sink.lock = this;
    if (sink.state === 'erroring' || sink.state === 'errored') this.ready.reject(sink.error);
    else if (sink.state === 'closed' || sink.isClosing || !sink.hasBackpressure) this.ready.resolve();
    if (sink.state === 'closed') this.closed.resolve();
    if (sink.state === 'errored') this.closed.reject(sink.error);
  }

  /** The sink, unless the lock has been released. */
  get held() {
    if (!this.sink) throw invalidState('Writer is not bound to a WritableStream');
    return this.sink;
  }

  write(chunk) {
    // Measuring runs a script, which may release the lock.
    const size = this.held.measure(chunk);
    return this.held.write(chunk, size);
  }

  release() {
    const error = invalidState('Writer has been released');
    this.ready.reject(error);
    this.closed.reject(error);
    this.sink.lock = undefined;
    this.sink = undefined;
  }
}

class WritableStreamDefaultController {
  #sink;

  constructor(token = undefined, sink = undefined) {
    internalOnly(token);
    this.#sink = sink;
  }

  get signal() {
    return this.#sink.aborter.signal;
  }

  error(error = undefined) {
    this.#sink.fail(error);
  }
}
expose(WritableStreamDefaultController, []);

module.exports = { Sink, WritableStreamDefaultController, WriteLock };
