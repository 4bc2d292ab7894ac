// One duplex stream out of other things: `Duplex.from` and `compose`.

const { Duplex, PassThrough } = require('internal/stream/duplex');
const { finished } = require('internal/stream/finished');
const { isThenable, readableFrom, readingFrom } = require('internal/stream/from');
const { runPipeline } = require('internal/stream/pipeline');
const { Readable } = require('internal/stream/readable');
const { Writable } = require('internal/stream/writable');
const status = require('internal/stream/status');
const errors = require('internal/errors');

/** Writes to `input` and reads from `output`; either may be absent. It finishes once `last` has. */
function join(input, output, last = input) {
  let afterDrain, afterFinish;
  const duplex = new Duplex({
    readable: Boolean(output),
    writable: Boolean(input),
    readableObjectMode: output?.readableObjectMode,
    writableObjectMode: input?.writableObjectMode,
    read: () => output.resume(),
    write(chunk, encoding, callback) {
      if (input.write(chunk, encoding)) callback();
      else afterDrain = callback;
    },
    final(callback) {
      afterFinish = callback;
      input.end();
    },
    destroy(error, callback) {
      const isComplete = duplex.readableEnded && duplex.writableFinished;
      const cause = error ?? (isComplete ? null : new errors.AbortError());
      for (const side of new Set([input, output, last])) status.destroyAny(side, cause);
      callback(cause);
    },
  });
  if (input) {
    input.on('error', (error) => duplex.destroy(error));
    input.on('drain', () => {
      const callback = afterDrain;
      afterDrain = undefined;
      callback?.();
    });
    finished(last, { readable: false }, (error) => (error ? duplex.destroy(error) : afterFinish?.()));
  }
  if (output) {
    output.pause().on('data', (chunk) => duplex.push(chunk) || output.pause());
    finished(output, { writable: false }, (error) => (error ? duplex.destroy(error) : duplex.push(null)));
  }
  return duplex;
}

function fromFunction(body, name) {
  const input = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const controller = new AbortController();
  const result = body(input.iterator({ destroyOnReturn: false }), { signal: controller.signal });
  let duplex;
  if (status.isIterable(result)) {
    const output = readableFrom(result);
    duplex = join(
      input,
      output.once('end', () => input.resume()),
    );
  } else if (isThenable(result)) {
    const last = new Writable();
    duplex = join(input, undefined, last);
    result
      .then((value) => {
        if (value !== null && value !== undefined)
          throw errors.ERR_INVALID_RETURN_VALUE('nully', 'body', value);
        finished(input.resume(), () => last.end());
      })
      .catch((error) => duplex.destroy(error));
  } else {
    throw errors.ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or AsyncFunction', name, result);
  }
  return duplex.once('close', () => controller.abort());
}

const reading = (source) => new Duplex({ objectMode: true, writable: false, ...readingFrom(source) });

async function* awaited(promise) {
  const value = await promise;
  if (value !== null && value !== undefined) yield value;
}

function duplexFrom(body, name) {
  const [canRead, canWrite] = [status.hasReadableSide(body), status.hasWritableSide(body)];
  if (canRead && canWrite) return body;
  if (canRead || canWrite) return canRead ? join(undefined, body) : join(body, undefined);
  if (status.isWebReadable(body)) return join(undefined, Readable.fromWeb(body));
  if (status.isWebWritable(body)) return join(Writable.fromWeb(body), undefined);
  if (typeof body === 'function') return fromFunction(body, name);
  if (typeof body === 'string' || body instanceof Buffer) return reading([body]);
  if (status.isIterable(body)) return reading(body);
  if (typeof body?.stream === 'function' && body instanceof Blob) return reading(body.stream());
  if (typeof body?.readable === 'object' || typeof body?.writable === 'object') {
    const side = (part) => part && duplexFrom(part, name);
    return join(side(body.writable), side(body.readable));
  }
  if (isThenable(body)) return reading(awaited(body));
  const kinds = 'Blob ReadableStream WritableStream Stream Iterable AsyncIterable Function'.split(' ');
  throw errors.ERR_INVALID_ARG_TYPE(name, [...kinds, '{ readable, writable } pair', 'Promise'], body);
}

function compose(...given) {
  if (given.length === 0) throw errors.ERR_MISSING_ARGS('streams');
  if (given.length === 1) return duplexFrom(given[0], 'body');
  const stages = given.map((stage, index) => {
    const name = `streams[${index}]`;
    const stream = status.isNodeStream(stage) ? stage : duplexFrom(stage, name);
    if (index < given.length - 1 && !status.isReadable(stream)) {
      throw errors.ERR_INVALID_ARG_VALUE(name, stage, 'must be readable');
    }
    if (index > 0 && !status.isWritable(stream)) {
      throw errors.ERR_INVALID_ARG_VALUE(name, stage, 'must be writable');
    }
    return stream;
  });
  const [head, tail] = [stages[0], stages.at(-1)];
  const duplex = join(
    status.isWritable(head) ? head : undefined,
    status.isReadable(tail) ? tail : undefined,
    tail,
  );
  runPipeline(stages, (error) => {
    if (error || (!duplex.readable && !duplex.writable && !duplex.writableLength)) duplex.destroy(error);
  });
  return duplex;
}

module.exports = { compose, duplexFrom };
