// `finished`: calls back once, when a stream has ended, failed or closed too early.

const { Subscriptions } = require('internal/events/helpers');
const status = require('internal/stream/status');
const { ERR_STREAM_PREMATURE_CLOSE, abortedBy } = require('internal/errors');
const check = require('internal/validate');

function requireStream(stream) {
  if (status.isNodeStream(stream) || status.isWebStream(stream)) return;
  check.invalidType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
}

function watch(stream, options, subscriptions, done) {
  const state = status.stateOf(stream);
  const [canRead, canWrite] = [status.hasReadableSide(stream), status.hasWritableSide(stream)];
  const [reads, writes] = [options.readable ?? canRead, options.writable ?? canWrite];
  const closesItself = Boolean(state?.autoDestroy && state.emitClose && state.closed === false);
  const awaitsClose = closesItself && reads === canRead && writes === canWrite;
  let hasEnded = status.hasEnded(stream, true);
  let hasFinished = status.hasFinished(stream, true);

  function sideDone() {
    if (awaitsClose && !stream.destroyed) return;
    if ((!reads || hasEnded) && (!writes || hasFinished)) done();
  }

  function closed() {
    const isCutShort =
      (reads && canRead && !hasEnded && !status.hasEnded(stream, true)) ||
      (writes && !hasFinished && !status.hasFinished(stream, true));
    const error = status.errorOf(stream);
    if (error instanceof Object) done(error);
    else if (isCutShort) done(ERR_STREAM_PREMATURE_CLOSE());
    else done();
  }

  function finish() {
    hasFinished = true;
    sideDone();
  }

  subscriptions.add(stream, 'end', () => {
    hasEnded = true;
    // An old stream with no state of its own says `end` for both sides.
    if (!stream._writableState && !stream.writable) hasFinished = true;
    sideDone();
  });
  subscriptions.add(stream, 'finish', finish);
  if (options.error !== false) subscriptions.add(stream, 'error', done);
  subscriptions.add(stream, 'close', () => {
    if (!stream._writableState && !stream.writable) hasFinished = true;
    closed();
  });

  const isReadingOver = !reads || hasEnded || status.isReadable(stream) === false;
  const isWritingOver = !writes || hasFinished || status.isWritable(stream) === false;
  const isIdle = !stream._writableState?.pendingcb;
  const isOver = state?.errorEmitted || (reads ? !writes && isReadingOver : isWritingOver && isIdle);
  if (state?.closed || (isOver && !awaitsClose)) process.nextTick(closed);
}

function finished(stream, given, last) {
  const [options, callback] = arguments.length === 2 ? [{}, given] : [given ?? {}, last];
  check.validateObject(options, 'options');
  check.validateFunction(callback, 'callback');
  check.validateAbortSignal(options.signal, 'options.signal');
  requireStream(stream);
  const { signal } = options;
  const subscriptions = new Subscriptions();
  const abort = () => done(abortedBy(signal));
  let isPending = true;

  function done(...outcome) {
    if (!isPending) return;
    isPending = false;
    signal?.removeEventListener('abort', abort);
    callback.apply(stream, outcome);
  }

  if (status.isNodeStream(stream)) watch(stream, options, subscriptions, done);
  else require('internal/stream/web').whenClosed(stream, (...outcome) => process.nextTick(done, ...outcome));
  if (signal?.aborted) process.nextTick(abort);
  else signal?.addEventListener('abort', abort);
  return function cleanup() {
    isPending = false;
    signal?.removeEventListener('abort', abort);
    subscriptions.clear();
  };
}

function addAbortSignal(signal, stream) {
  check.validateAbortSignal(signal ?? null, 'signal');
  requireStream(stream);
  function abort() {
    if (status.isNodeStream(stream)) stream.destroy(abortedBy(signal));
    else require('internal/stream/web').fail(stream, abortedBy(signal));
  }
  if (signal.aborted) {
    abort();
  } else {
    signal.addEventListener('abort', abort);
    finished(stream, () => signal.removeEventListener('abort', abort));
  }
  return stream;
}

module.exports = { addAbortSignal, finished };
