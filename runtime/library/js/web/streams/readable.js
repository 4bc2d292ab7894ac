// ReadableStream and its readers.

const {
  INTERNAL,
  choice,
  coded,
  dictionary,
  expose,
  hide,
  invalidState,
  invalidType,
  invalidValue,
  isObject,
  tag,
} = require('web/idl');
const { Lock, PromisedRead, valueSource } = require('web/streams/source');
const { asyncCallback, callback, ignore, promising, readStrategy } = require('web/streams/support');

/** The state of a ReadableStream, or `undefined` for anything else. */
let sourceOf;

const ASYNC_ITERATOR = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);
const streamOf = (source) => new ReadableStream(INTERNAL, source);
const supportsByob = (source) => 'readInto' in source.controller;

function checkedSource(stream, name) {
  const source = sourceOf(stream);
  if (!source) throw invalidType(name, 'an instance of ReadableStream');
  return source;
}

function scriptedSource(underlying, strategy) {
  if (!isObject(underlying)) throw invalidType('source', 'of type object');
  const { autoAllocateChunkSize, type } = underlying;
  const cancel = asyncCallback(underlying, 'cancel', 'source');
  const pull = asyncCallback(underlying, 'pull', 'source');
  const start = callback(underlying, 'start', 'source');
  const algorithms = {
    cancel,
    pull: pull && (({ handle }) => pull(handle)),
    start: ({ handle }) => start(handle),
  };
  if (type === undefined) return valueSource(algorithms, readStrategy(strategy, 1));
  choice(type, 'source.type', ['bytes']);
  if (strategy?.size !== undefined) throw invalidValue('strategy.size', RangeError);
  const chunkSize = autoAllocateChunkSize === undefined ? undefined : Math.trunc(autoAllocateChunkSize);
  if (chunkSize !== undefined && !(chunkSize > 0)) throw invalidValue('source.autoAllocateChunkSize');
  return require('web/streams/bytes').byteSource(
    algorithms,
    readStrategy(strategy, 0).highWaterMark,
    chunkSize,
  );
}

function iteratorSource(iterable) {
  const isAsync = iterable?.[Symbol.asyncIterator] !== undefined;
  const open = iterable?.[isAsync ? Symbol.asyncIterator : Symbol.iterator];
  if (typeof open !== 'function') throw coded('ERR_ARG_NOT_ITERABLE', `${String(iterable)} must be iterable`);
  const checked = (result) => {
    if (!isObject(result)) throw invalidState('The iterator must give an object');
    return result;
  };
  const iterator = checked(open.call(iterable));
  const { next } = iterator;
  const algorithms = {
    async pull(controller) {
      const result = checked(await next.call(iterator));
      if (result.done) controller.close();
      else controller.enqueue(isAsync ? result.value : await result.value);
    },
    async cancel(reason) {
      if (iterator.return !== undefined && iterator.return !== null) checked(await iterator.return(reason));
    },
  };
  return valueSource(algorithms, { highWaterMark: 0 });
}

class ReadableStream {
  #source;

  constructor(underlying = {}, strategy = undefined) {
    this.#source = underlying === INTERNAL ? strategy : scriptedSource(underlying, strategy);
  }

  static {
    sourceOf = (stream) => (isObject(stream) && #source in stream ? stream.#source : undefined);
  }

  static from(iterable) {
    return streamOf(iteratorSource(iterable));
  }

  get locked() {
    return this.#source.lock !== undefined;
  }

  cancel(reason = undefined) {
    return promising(() => {
      if (this.#source.lock) throw invalidState('ReadableStream is locked');
      return this.#source.cancel(reason);
    });
  }

  getReader(options = undefined) {
    const { mode } = dictionary(options, 'options');
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    choice(mode, 'options.mode', ['byob']);
    return new ReadableStreamBYOBReader(this);
  }

  pipeThrough(transform, options = undefined) {
    const { readable, writable } = dictionary(transform, 'transform');
    checkedSource(readable, 'transform.readable');
    require('web/streams/pipe').pipe(this.#source, writable, options).catch(ignore);
    return readable;
  }

  pipeTo(destination, options = undefined) {
    return promising(() => require('web/streams/pipe').pipe(this.#source, destination, options));
  }

  tee() {
    return require('web/streams/tee').tee(this.#source).map(streamOf);
  }

  values(options = undefined) {
    const { preventCancel } = dictionary(options, 'options');
    return new StreamIterator(new Lock(this.#source), preventCancel);
  }
}
expose(ReadableStream, (stream) => {
  const source = sourceOf(stream);
  return { locked: stream.locked, state: source.state, supportsBYOB: supportsByob(source) };
});
hide(ReadableStream.prototype, Symbol.asyncIterator, ReadableStream.prototype.values);

class StreamIterator {
  #lock;
  #preventCancel;
  #latest;

  constructor(lock, preventCancel) {
    this.#lock = lock;
    this.#preventCancel = preventCancel;
  }

  #inTurn(step) {
    this.#latest = this.#latest ? this.#latest.then(step, step) : step();
    return this.#latest;
  }

  next() {
    return this.#inTurn(
      () =>
        new Promise((resolve, reject) => {
          const lock = this.#lock;
          const close = () => resolve({ done: true, value: undefined });
          const releasing = (settle) => (error) => {
            lock.release();
            settle(error);
          };
          const chunk = (value) => resolve({ done: false, value });
          if (lock.source) lock.read({ chunk, close: releasing(close), error: releasing(reject) });
          else close();
        }),
    );
  }

  return(value) {
    return this.#inTurn(async () => {
      const { source } = this.#lock;
      if (source) {
        const canceled = this.#preventCancel ? undefined : source.cancel(value);
        this.#lock.release();
        await canceled;
      }
      return { done: true, value };
    });
  }
}
Object.setPrototypeOf(StreamIterator.prototype, ASYNC_ITERATOR);
delete StreamIterator.prototype.constructor;
tag(StreamIterator.prototype, 'ReadableStream AsyncIterator');

function held(lock) {
  if (!lock.source) throw invalidState('The reader is not attached to a stream');
  return lock;
}

class ReadableStreamDefaultReader {
  #lock;

  constructor(stream) {
    this.#lock = new Lock(checkedSource(stream, 'stream'));
  }

  get closed() {
    return this.#lock.closed.promise;
  }

  read() {
    return promising(() => held(this.#lock).next());
  }

  cancel(reason = undefined) {
    return promising(() => held(this.#lock).source.cancel(reason));
  }

  releaseLock() {
    if (this.#lock.source) this.#lock.release();
  }
}
expose(ReadableStreamDefaultReader, ['closed']);

class ReadableStreamBYOBReader {
  #lock;

  constructor(stream) {
    const source = checkedSource(stream, 'stream');
    if (!supportsByob(source))
      throw coded('ERR_INVALID_ARG_VALUE', "The argument 'stream' must be a byte stream");
    this.#lock = new Lock(source, true);
  }

  get closed() {
    return this.#lock.closed.promise;
  }

  read(view, options = undefined) {
    return promising(() => {
      require('web/streams/bytes').checkView(view, 'view');
      if (view.byteLength === 0) throw invalidState('The view is empty');
      const { min = 1 } = dictionary(options, 'options');
      const minimum = Math.trunc(min);
      if (!(minimum > 0)) throw invalidValue('options.min');
      if (minimum > (view.length ?? view.byteLength)) {
        throw coded('ERR_OUT_OF_RANGE', 'The value of "options.min" is out of range.', RangeError);
      }
      const read = new PromisedRead();
      held(this.#lock).readInto(view, minimum, read);
      return read.promise;
    });
  }

  cancel(reason = undefined) {
    return promising(() => held(this.#lock).source.cancel(reason));
  }

  releaseLock() {
    if (this.#lock.source) this.#lock.release();
  }
}
expose(ReadableStreamBYOBReader, ['closed']);

module.exports = {
  ReadableStream,
  ReadableStreamBYOBReader,
  ReadableStreamDefaultReader,
  sourceOf,
  streamOf,
  supportsByob,
};
