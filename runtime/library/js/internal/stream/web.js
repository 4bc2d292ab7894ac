// Between Node's streams and the web's.

const { ReadableStream, sourceOf } = require('web/streams/readable');
const { WritableStream, sinkOf } = require('web/streams/writable');
const { finished } = require('internal/stream/finished');
const status = require('internal/stream/status');
const { AbortError } = require('internal/errors');
const check = require('internal/validate');

const innerOf = (stream) => (status.isWebReadable(stream) ? sourceOf(stream) : sinkOf(stream));
const asAbort = (error) => (status.isPremature(error) ? new AbortError(undefined, { cause: error }) : error);

function strategyOf(isObjectMode, highWaterMark) {
  return isObjectMode
    ? { highWaterMark }
    : { highWaterMark, size: (chunk) => chunk.byteLength ?? chunk.length ?? 1 };
}

function readableToWeb(stream, options) {
  if (typeof stream?._readableState !== 'object')
    check.invalidType('streamReadable', 'stream.Readable', stream);
  let isCancelled = false;
  const source = {
    start(controller) {
      stream.pause().on('error', () => {});
      finished(stream, { writable: false }, (error) => {
        if (error) controller.error(asAbort(error));
        else if (!isCancelled) controller.close();
      });
      stream.on('data', (chunk) => {
        if (isCancelled) return;
        controller.enqueue(
          chunk instanceof Buffer && !stream.readableObjectMode ? new Uint8Array(chunk) : chunk,
        );
        if (controller.desiredSize <= 0) stream.pause();
      });
    },
    pull: () => void stream.resume(),
    cancel(reason) {
      isCancelled = true;
      status.destroyAny(stream, reason);
    },
  };
  return new ReadableStream(
    source,
    options?.strategy ?? strategyOf(stream.readableObjectMode, stream.readableHighWaterMark),
  );
}

function writableToWeb(stream) {
  if (typeof stream?.write !== 'function') check.invalidType('streamWritable', 'stream.Writable', stream);
  const done = Promise.withResolvers();
  let drain;
  const sink = {
    start(controller) {
      stream.on('error', () => {}).on('drain', () => drain?.resolve());
      done.promise.catch(() => {});
      finished(stream, { readable: false }, (error) => {
        if (error) {
          for (const waiter of [done, drain]) waiter?.reject(asAbort(error));
          controller.error(asAbort(error));
        } else {
          for (const waiter of [done, drain]) waiter?.resolve();
        }
      });
    },
    write: (chunk) => (stream.write(chunk) ? undefined : (drain = Promise.withResolvers()).promise),
    abort: (reason) => status.destroyAny(stream, reason),
    close() {
      stream.end();
      return done.promise;
    },
  };
  return new WritableStream(sink, strategyOf(stream.writableObjectMode, stream.writableHighWaterMark));
}

/** A `Class` of Node's over whichever sides `pair` has. */
function fromWeb(Class, pair, options) {
  if ('readable' in pair && !status.isWebReadable(pair.readable)) {
    check.invalidType('readableStream', 'ReadableStream', pair.readable);
  }
  if ('writable' in pair && !status.isWebWritable(pair.writable)) {
    check.invalidType('writableStream', 'WritableStream', pair.writable);
  }
  const [reader, writer] = [pair.readable?.getReader(), pair.writable?.getWriter()];
  // A tick takes the callback out of the promise's reaction, so that what it throws is an uncaught exception.
  const report = (promise, callback) =>
    promise.then(
      () => process.nextTick(callback),
      (error) => process.nextTick(callback, error),
    );
  const fail = (error) => stream.destroy(error);
  const stream = new Class({
    allowHalfOpen: false,
    ...options,
    read() {
      reader
        .read()
        .then(({ value, done }) => stream.push(done ? null : value))
        .catch(fail);
    },
    write: (chunk, _encoding, callback) =>
      void report(
        writer.ready.then(() => writer.write(chunk)),
        callback,
      ),
    final: (callback) => void report(writer.close(), callback),
    destroy(error, callback) {
      const stopped = [reader?.cancel(error), error ? writer?.abort(error) : writer?.close()];
      report(Promise.allSettled(stopped), () => callback(error));
    },
  });
  for (const side of [reader, writer]) side?.closed.catch(fail);
  return stream;
}

/** Calls back when a web stream has closed or failed, without locking it: by watching its state. */
function whenClosed(stream, callback) {
  const inner = innerOf(stream.readable ?? stream);
  let { state } = inner;
  const report = () => {
    if (state === 'closed') callback();
    else if (state === 'errored') queueMicrotask(() => callback(inner.error));
  };
  const earlier = Object.getOwnPropertyDescriptor(inner, 'state').set;
  Object.defineProperty(inner, 'state', {
    get: () => state,
    set(next) {
      earlier?.(next);
      state = next;
      report();
    },
  });
  report();
}

module.exports = {
  fail: (stream, error) => (innerOf(stream).controller ?? innerOf(stream)).fail(error),
  fromWeb,
  isDisturbed: (stream) => sourceOf(stream).isDisturbed,
  readableToWeb,
  stateOf: (stream) => innerOf(stream).state,
  whenClosed,
  writableToWeb,
};
