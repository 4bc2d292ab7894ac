// TransformStream.

const {
  INTERNAL,
  expose,
  internalOnly,
  invalidState,
  invalidType,
  invalidValue,
  isObject,
} = require('web/idl');
const { streamOf } = require('web/streams/readable');
const { Sink } = require('web/streams/sink');
const { valueSource } = require('web/streams/source');
const { asyncCallback, callback, promising, readStrategy, resolved } = require('web/streams/support');
const { WritableStream } = require('web/streams/writable');

class Transformer {
  handle = new TransformStreamDefaultController(INTERNAL, this);
  /** Pending for as long as the readable side wants nothing. */
  #blocked = Promise.withResolvers();
  #algorithms;
  #finished;

  constructor(algorithms, started, writableStrategy, readableStrategy) {
    this.#algorithms = algorithms;
    const start = () => started;
    const pull = () => {
      this.#unblock();
      return resolved();
    };
    const write = (chunk) => this.#write(chunk);
    const [close, abort] = [() => this.#close(), (reason) => this.#abort(reason)];
    this.sink = new Sink({ start, write, close, abort }, writableStrategy);
    this.source = valueSource({ start, pull, cancel: (reason) => this.#cancel(reason) }, readableStrategy);
  }

  #unblock() {
    this.#blocked?.resolve();
    this.#blocked = undefined;
  }

  #write(chunk) {
    if (!this.#blocked) return this.#transform(chunk);
    return this.#blocked.promise.then(() => {
      if (this.sink.state === 'erroring') throw this.sink.error;
      return this.#transform(chunk);
    });
  }

  #transform(chunk) {
    const { transform } = this.#algorithms;
    const result = transform ? transform(chunk, this.handle) : promising(() => resolved(this.enqueue(chunk)));
    return result.catch((error) => {
      this.fail(error);
      throw error;
    });
  }

  /** Runs `flush` or `cancel`, whichever is asked for first, and then tells the other side. */
  #finish(name, argument, other, succeed, fail) {
    if (this.#finished) return this.#finished;
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#finished = promise;
    const result = this.#algorithms[name]?.(argument) ?? resolved();
    this.#algorithms = {};
    result.then(
      () => (other.state === 'errored' ? reject(other.error) : resolve(succeed(argument))),
      (error) => {
        fail(error);
        reject(error);
      },
    );
    return promise;
  }

  #close() {
    const { controller } = this.source;
    return this.#finish(
      'flush',
      this.handle,
      this.source,
      () => controller.close(),
      (e) => controller.fail(e),
    );
  }

  #abort(reason) {
    const fail = (error) => this.source.controller.fail(error);
    return this.#finish('cancel', reason, this.source, fail, fail);
  }

  #cancel(reason) {
    const fail = (error) => this.#failSink(error);
    return this.#finish('cancel', reason, this.sink, fail, fail);
  }

  #failSink(error) {
    this.#algorithms = {};
    this.sink.fail(error);
    this.#unblock();
  }

  enqueue(chunk) {
    const { controller } = this.source;
    if (!controller.isOpen) throw invalidState('Unable to enqueue');
    try {
      controller.enqueue(chunk);
    } catch (error) {
      this.#failSink(error);
      throw this.source.error;
    }
    if (!controller.wantsMore) this.#blocked ??= Promise.withResolvers();
  }

  fail(error) {
    this.source.controller.fail(error);
    this.#failSink(error);
  }

  terminate() {
    this.source.controller.close();
    this.#failSink(invalidState('TransformStream has been terminated'));
  }
}

class TransformStreamDefaultController {
  #transformer;

  constructor(token = undefined, transformer = undefined) {
    internalOnly(token);
    this.#transformer = transformer;
  }

  get desiredSize() {
    return this.#transformer.source.controller.desiredSize;
  }

  enqueue(chunk = undefined) {
    this.#transformer.enqueue(chunk);
  }

  error(error = undefined) {
    this.#transformer.fail(error);
  }

  terminate() {
    this.#transformer.terminate();
  }
}
expose(TransformStreamDefaultController, []);

class TransformStream {
  #readable;
  #writable;

  constructor(underlying = {}, writableStrategy = undefined, readableStrategy = undefined) {
    if (!isObject(underlying)) throw invalidType('transformer', 'of type object');
    for (const name of ['readableType', 'writableType']) {
      if (underlying[name] !== undefined) throw invalidValue(`transformer.${name}`, RangeError);
    }
    const algorithms = {
      cancel: asyncCallback(underlying, 'cancel', 'transformer'),
      flush: asyncCallback(underlying, 'flush', 'transformer'),
      transform: asyncCallback(underlying, 'transform', 'transformer'),
    };
    const start = callback(underlying, 'start', 'transformer');
    const started = Promise.withResolvers();
    const strategies = [readStrategy(writableStrategy, 1), readStrategy(readableStrategy, 0)];
    const { handle, sink, source } = new Transformer(algorithms, started.promise, ...strategies);
    this.#readable = streamOf(source);
    this.#writable = new WritableStream(INTERNAL, sink);
    started.resolve(start(handle));
  }

  get readable() {
    return this.#readable;
  }
  get writable() {
    return this.#writable;
  }
}
expose(TransformStream, ['readable', 'writable']);

module.exports = { TransformStream, TransformStreamDefaultController };
