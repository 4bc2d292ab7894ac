// The state behind a ReadableStream and its reader. A read is an object with `chunk`, `close` and `error`.

const Queue = require('internal/queue');
const { INTERNAL, expose, internalOnly, invalidState } = require('web/idl');
const { SizedQueue, Status, countOne, ignore, resolved, whenStarted } = require('web/streams/support');

class Source {
  state = 'readable';
  error;
  lock;
  controller;
  isDisturbed = false;
  /** All that it will give, if it was made from a body that was at hand. */
  content;

  /** How many reads are waiting. */
  get waiting() {
    return this.lock ? this.lock.reads.length : 0;
  }

  cancel(reason) {
    this.isDisturbed = true;
    if (this.state === 'closed') return resolved();
    if (this.state === 'errored') return Promise.reject(this.error);
    this.close();
    if (this.lock?.isByob) for (const read of this.lock.reads.drain()) read.close();
    return this.controller.cancel(reason).then(ignore);
  }

  close() {
    this.state = 'closed';
    this.lock?.closed.resolve();
    if (this.lock && !this.lock.isByob) for (const read of this.lock.reads.drain()) read.close();
  }

  fail(error) {
    this.state = 'errored';
    this.error = error;
    this.lock?.fail(error);
  }
}

class Lock {
  reads = new Queue();
  closed = new Status();

  constructor(source, isByob = false) {
    if (source.lock) throw invalidState('ReadableStream is locked');
    this.source = source;
    this.isByob = isByob;
    source.lock = this;
    if (source.state === 'closed') this.closed.resolve();
    if (source.state === 'errored') this.closed.reject(source.error);
  }

  read(read) {
    const { source } = this;
    source.isDisturbed = true;
    if (source.state === 'closed') read.close();
    else if (source.state === 'errored') read.error(source.error);
    else source.controller.read(read);
  }

  readInto(view, minimum, read) {
    const { source } = this;
    source.isDisturbed = true;
    if (source.state === 'errored') read.error(source.error);
    else source.controller.readInto(view, minimum, read);
  }

  /** A promise of the next `{ value, done }`. */
  next() {
    const read = new PromisedRead();
    this.read(read);
    return read.promise;
  }

  fail(error) {
    this.closed.reject(error);
    for (const read of this.reads.drain()) read.error(error);
  }

  release() {
    this.source.controller.release();
    this.source.lock = undefined;
    this.source = undefined;
    this.fail(invalidState('Reader released'));
  }
}

class PromisedRead {
  constructor() {
    ({ promise: this.promise, resolve: this.resolve, reject: this.error } = Promise.withResolvers());
  }

  chunk(value) {
    this.resolve({ done: false, value });
  }

  close(value) {
    this.resolve({ done: true, value });
  }
}

/** When to pull. `algorithms` has `start`, and the asynchronous `pull` and `cancel`, each optional. */
class Controller {
  isClosing = false;
  #isStarted = false;
  #isPulling = false;
  #pullsAgain = false;

  constructor(source, algorithms, highWaterMark) {
    this.source = source;
    this.algorithms = algorithms;
    this.highWaterMark = highWaterMark;
    source.controller = this;
  }

  start() {
    const started = () => {
      this.#isStarted = true;
      this.pullIfNeeded();
    };
    whenStarted(this.algorithms.start?.(this), started, (error) => this.fail(error));
  }

  get isOpen() {
    return !this.isClosing && this.source.state === 'readable';
  }

  get desiredSize() {
    if (this.source.state === 'readable') return this.highWaterMark - this.queuedSize;
    return this.source.state === 'closed' ? 0 : null;
  }

  get wantsMore() {
    return this.isOpen && this.#isStarted && (this.source.waiting > 0 || this.desiredSize > 0);
  }

  pullIfNeeded() {
    if (!this.algorithms?.pull || !this.wantsMore) return;
    if (this.#isPulling) {
      this.#pullsAgain = true;
      return;
    }
    this.#isPulling = true;
    const pulled = () => {
      this.#isPulling = false;
      if (!this.#pullsAgain) return;
      this.#pullsAgain = false;
      this.pullIfNeeded();
    };
    this.algorithms.pull(this).then(pulled, (error) => this.fail(error));
  }

  /** After a chunk has left the queue. */
  drained() {
    if (this.isClosing && this.isEmpty) this.finish();
    else this.pullIfNeeded();
  }

  finish() {
    this.algorithms = undefined;
    this.source.close();
  }

  fail(error) {
    if (this.source.state !== 'readable') return;
    this.clear();
    this.algorithms = undefined;
    this.source.fail(error);
  }

  cancel(reason) {
    const { algorithms } = this;
    this.clear();
    this.algorithms = undefined;
    return algorithms.cancel?.(reason) ?? resolved();
  }

  checkOpen() {
    if (!this.isOpen) throw invalidState('Controller is already closed');
  }

  release() {}
}

class ValueController extends Controller {
  #queue = new SizedQueue();
  #size;
  handle = new ReadableStreamDefaultController(INTERNAL, this);

  constructor(source, algorithms, { highWaterMark = 1, size = countOne } = {}) {
    super(source, algorithms, highWaterMark);
    this.#size = size;
  }

  get queuedSize() {
    return this.#queue.total;
  }
  get isEmpty() {
    return this.#queue.length === 0;
  }

  clear() {
    this.#queue.clear();
  }

  read(read) {
    if (this.isEmpty) {
      this.source.lock.reads.push(read);
      this.pullIfNeeded();
    } else {
      const chunk = this.#queue.shift();
      this.drained();
      read.chunk(chunk);
    }
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    if (this.source.waiting > 0) {
      this.source.lock.reads.shift().chunk(chunk);
    } else {
      try {
        this.#queue.push(chunk, this.#size(chunk));
      } catch (error) {
        this.fail(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }

  close() {
    if (!this.isOpen) return;
    this.isClosing = true;
    if (this.isEmpty) this.finish();
  }
}

class ReadableStreamDefaultController {
  #controller;

  constructor(token = undefined, controller = undefined) {
    internalOnly(token);
    this.#controller = controller;
  }

  get desiredSize() {
    return this.#controller.desiredSize;
  }

  close() {
    this.#controller.checkOpen();
    this.#controller.close();
  }

  enqueue(chunk = undefined) {
    this.#controller.checkOpen();
    this.#controller.enqueue(chunk);
  }

  error(error = undefined) {
    this.#controller.fail(error);
  }
}
expose(ReadableStreamDefaultController, []);

function valueSource(algorithms, strategy) {
  const source = new Source();
  new ValueController(source, algorithms, strategy).start();
  return source;
}

module.exports = { Controller, Lock, PromisedRead, ReadableStreamDefaultController, Source, valueSource };
