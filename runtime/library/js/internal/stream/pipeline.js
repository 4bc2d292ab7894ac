// `pipeline`: joins streams, iterables and functions, and stops them all when one fails.

const { PassThrough } = require('internal/stream/duplex');
const { finished } = require('internal/stream/finished');
const { isStandardOutput } = require('internal/stream/pipe');
const status = require('internal/stream/status');
const errors = require('internal/errors');
const check = require('internal/validate');

const { isPremature } = status;

function iterableOf(source) {
  if (status.isIterable(source)) return source;
  if (status.hasReadableSide(source)) return require('internal/stream/iterate')(source);
  return check.invalidType('val', ['Readable', 'Iterable', 'AsyncIterable'], source);
}

async function pumpToNode(source, target, shouldEnd) {
  let wake, outcome;
  const onDrain = () => wake?.();
  const change = () => outcome === undefined && new Promise((resolve) => (wake = resolve));
  target.on('drain', onDrain);
  const cleanup = finished(target, { readable: false }, (error) => {
    outcome = error ?? null;
    onDrain();
  });
  try {
    if (target.writableNeedDrain) await change();
    for await (const chunk of source) {
      if (outcome === undefined && !target.write(chunk)) await change();
      if (outcome !== undefined) throw outcome ?? errors.ERR_STREAM_PREMATURE_CLOSE();
    }
    if (shouldEnd) target.end();
    while (shouldEnd && outcome === undefined) await change();
    if (outcome) throw outcome;
  } finally {
    cleanup();
    target.off('drain', onDrain);
  }
}

async function pumpToWeb(source, target, shouldEnd) {
  const writer = target.getWriter();
  try {
    for await (const chunk of source) {
      await writer.ready;
      writer.write(chunk).catch(() => {});
    }
    await writer.ready;
    if (shouldEnd) await writer.close();
  } catch (error) {
    await writer.abort(error);
    throw error;
  }
}

class Pipeline {
  #callback;
  #error;
  #value;
  /** How many parts have yet to report. */
  #running = 0;
  #destroyers = [];
  #cleanups = [];
  #controller;
  #release;

  constructor(callback, signal) {
    this.#callback = callback;
    if (!signal) return;
    const abort = () => this.#fail(errors.abortedBy(signal));
    const listener = require('node:events').addAbortListener(signal, abort);
    this.#release = () => listener[Symbol.dispose]();
  }

  #fail(error) {
    if (error && (!this.#error || isPremature(this.#error))) this.#error = error;
    if (!this.#error && this.#running > 0) return;
    for (const destroy of this.#destroyers.splice(0)) destroy(this.#error);
    this.#release?.();
    this.#controller?.abort();
  }

  /** Gives the function with which one more part reports. */
  #expect() {
    this.#running++;
    return (error) => {
      this.#running--;
      this.#fail(error);
      if (this.#running > 0) return;
      if (!this.#error) for (const cleanup of this.#cleanups) cleanup();
      process.nextTick(this.#callback, this.#error, this.#value);
    };
  }

  #await(promise) {
    const report = this.#expect();
    promise.then(() => report(), report);
  }

  #watch(stream, readable, writable, isOwned) {
    const cleanups = [];
    if (isOwned) {
      let isComplete = false;
      cleanups.push(finished(stream, { readable, writable }, (error) => (isComplete = !error)));
      this.#destroyers.push((error) => {
        if (!isComplete) status.destroyAny(stream, error ?? errors.ERR_STREAM_DESTROYED('pipe'));
      });
    }
    const onError = (error) =>
      error && error.name !== 'AbortError' && !isPremature(error) && this.#fail(error);
    stream.on('error', onError);
    // The last stream lives on if it can be read, and its later errors are for its reader.
    if (!readable && status.isReadable(stream)) {
      this.#cleanups.push(...cleanups, () => stream.removeListener('error', onError));
    }
  }

  #pipe(source, target, shouldEnd) {
    const [sourceDone, targetDone] = [this.#expect(), this.#expect()];
    let hasEnded = false;
    const end = () => {
      hasEnded = true;
      target.end();
    };
    source.pipe(target, { end: false });
    if (shouldEnd) {
      target.on('close', () => hasEnded || this.#fail(errors.ERR_STREAM_PREMATURE_CLOSE()));
      if (status.hasEnded(source)) process.nextTick(end);
      else source.once('end', end);
      const cleanup = finished(target, { readable: false, writable: true }, targetDone);
      if (status.isReadable(target)) this.#cleanups.push(cleanup);
    } else {
      targetDone();
    }
    finished(source, { readable: true, writable: false }, (error) => {
      const state = source._readableState;
      const isDraining = isPremature(error) && state?.ended && !state.errored && !state.destroyed;
      if (isDraining) source.once('end', sourceDone).once('error', sourceDone);
      else sourceDone(error);
    });
  }

  #call(stage, ...input) {
    this.#controller ??= new AbortController();
    return stage(...input, { signal: this.#controller.signal });
  }

  #open(stage) {
    if (typeof stage === 'function') {
      const source = this.#call(stage);
      if (status.isIterable(source)) return source;
      throw errors.ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or Stream', 'source', source);
    }
    if (status.isIterable(stage) || status.hasReadableSide(stage)) return stage;
    return status.isWebPair(stage)
      ? stage.readable
      : require('internal/stream/compose').duplexFrom(stage, 'body');
  }

  /** A stream that stands for what the last function returned. */
  #conclude(result, shouldEnd) {
    const output = new PassThrough({ objectMode: true });
    if (typeof result?.then === 'function') {
      this.#await(
        Promise.resolve(result).then((value) => {
          this.#value = value;
          if (value !== null && value !== undefined) output.write(value);
          if (shouldEnd) output.end();
        }),
      );
    } else if (result?.[Symbol.asyncIterator]) {
      this.#await(pumpToNode(result, output, shouldEnd));
    } else {
      throw errors.ERR_INVALID_RETURN_VALUE('AsyncIterable or Promise', 'destination', result);
    }
    this.#destroyers.push((error) => error && output.destroy(error));
    return output.on('error', (error) => this.#fail(error));
  }

  /** Feeds `stage` from `source`, and gives what the next stage reads. */
  #connect(source, stage, index, isLast, shouldEnd) {
    if (typeof stage === 'function') {
      const result = this.#call(stage, iterableOf(source));
      if (isLast) return this.#conclude(result, shouldEnd);
      if (result?.[Symbol.asyncIterator]) return result;
      throw errors.ERR_INVALID_RETURN_VALUE('AsyncIterable', `transform[${index - 1}]`, result);
    }
    if (status.isNodeStream(stage)) {
      if (status.hasReadableSide(source)) this.#pipe(source, stage, shouldEnd);
      else this.#await(pumpToNode(iterableOf(source), stage, shouldEnd));
      return stage;
    }
    if (!status.isWebStream(stage)) {
      const duplex = require('internal/stream/compose').duplexFrom(stage, `streams[${index}]`);
      return this.#connect(source, duplex, index, isLast, shouldEnd);
    }
    this.#await(pumpToWeb(iterableOf(source), stage.writable ?? stage, shouldEnd));
    return isLast ? stage : stage.readable;
  }

  run(stages, endsLast) {
    let output;
    stages.forEach((stage, index) => {
      const isLast = index === stages.length - 1;
      const shouldEnd = !isLast || (endsLast && !isStandardOutput(stage ?? {}));
      if (status.isNodeStream(stage)) {
        if (index > 0 && (stage.closed || stage.destroyed)) throw errors.ERR_STREAM_UNABLE_TO_PIPE();
        this.#watch(stage, !isLast, index > 0, shouldEnd);
      }
      output = index === 0 ? this.#open(stage) : this.#connect(output, stage, index, isLast, shouldEnd);
    });
    return output;
  }
}

function runPipeline(given, callback, options) {
  const stages = given.length === 1 && Array.isArray(given[0]) ? given[0] : given;
  if (stages.length < 2) throw errors.ERR_MISSING_ARGS('streams');
  check.validateAbortSignal(options?.signal, 'options.signal');
  return new Pipeline(callback, options?.signal).run(stages, options?.end !== false);
}

module.exports = { runPipeline };
