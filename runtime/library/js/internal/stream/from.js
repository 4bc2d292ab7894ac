// Readable streams over other sources.

const { Readable } = require('internal/stream/readable');
const { fail } = require('internal/stream/lifecycle');
const errors = require('internal/errors');

const isThenable = (value) => typeof value?.then === 'function';

/** The options of a stream that reads from `source`. */
function readingFrom(source) {
  const isAsync = Boolean(source?.[Symbol.asyncIterator]);
  const open = source?.[isAsync ? Symbol.asyncIterator : Symbol.iterator];
  if (!open) throw errors.ERR_INVALID_ARG_TYPE('iterable', ['Iterable'], source);
  const iterator = open.call(source);
  let isPumping = false;

  async function pump(stream) {
    try {
      for (let hasRoom = true; hasRoom && !stream.destroyed;) {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const chunk = isThenable(value) ? await value : value;
        if (chunk === null) throw errors.ERR_STREAM_NULL_VALUES();
        hasRoom = stream.push(chunk);
      }
      isPumping = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  async function close(error) {
    if (error && typeof iterator.throw === 'function' && (await iterator.throw(error)).done) return;
    await (
      await iterator.return?.()
    )?.value;
  }

  return {
    read() {
      if (isPumping) return;
      isPumping = true;
      pump(this);
    },
    destroy(error, callback) {
      close(error).then(
        () => process.nextTick(callback, error),
        (failure) => process.nextTick(callback, failure || error),
      );
    },
  };
}

function readableFrom(source, options) {
  const isWhole = typeof source === 'string' || source instanceof Buffer;
  const mark = isWhole ? undefined : 1;
  const reading = readingFrom(isWhole ? [source] : source);
  return new Readable({ objectMode: true, highWaterMark: mark, ...options, ...reading });
}

/** Feeds `stream` from one that only emits events. */
function wrap(stream, old) {
  let isPaused = false;
  old.on('data', (chunk) => {
    if (stream.push(chunk) || !old.pause) return;
    isPaused = true;
    old.pause();
  });
  old.on('end', () => stream.push(null));
  old.on('error', (error) => fail(stream, error));
  for (const type of ['close', 'destroy']) old.on(type, () => stream.destroy());
  stream._read = () => {
    if (!isPaused) return;
    isPaused = false;
    old.resume?.();
  };
  for (const name of Object.keys(old)) {
    if (stream[name] === undefined && typeof old[name] === 'function') stream[name] = old[name].bind(old);
  }
  return stream;
}

module.exports = { isThenable, readableFrom, readingFrom, wrap };
