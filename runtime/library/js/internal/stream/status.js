// Questions about any stream: ours, one from a package with its own copy of the classes, or a web stream.

const has = (value, method) => typeof value?.[method] === 'function';

const hasReadableSide = (stream) =>
  has(stream, 'pipe') &&
  has(stream, 'on') &&
  (!stream._writableState || (Boolean(stream._readableState) && stream._readableState.readable !== false));

const hasWritableSide = (stream) =>
  has(stream, 'write') &&
  has(stream, 'on') &&
  (!stream._readableState || stream._writableState?.writable !== false);

const isNodeStream = (stream) =>
  Boolean(stream?._readableState || stream?._writableState) ||
  hasReadableSide(stream) ||
  hasWritableSide(stream);

const isWebReadable = (stream) => has(stream, 'getReader') && has(stream, 'pipeThrough');
const isWebWritable = (stream) => has(stream, 'getWriter') && has(stream, 'abort');
const isWebPair = (stream) => isWebReadable(stream?.readable) && isWebWritable(stream.writable);
const isWebStream = (stream) => isWebReadable(stream) || isWebWritable(stream) || isWebPair(stream);
const isIterable = (value) => has(value, Symbol.asyncIterator) || has(value, Symbol.iterator);

const stateOf = (stream) => stream._writableState ?? stream._readableState;
const errorOf = (stream) => stream._readableState?.errored ?? stream._writableState?.errored ?? null;
const isPremature = (error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';

function isDestroyed(stream) {
  return isNodeStream(stream) ? Boolean(stream.destroyed || stateOf(stream)?.destroyed) : null;
}

/** With `isLenient`, it is enough that only the event is still to come. */
function hasEnded(stream, isLenient) {
  const state = stream._readableState;
  if (!state || state.errored) return false;
  return Boolean(state.endEmitted || (isLenient && state.ended && state.length === 0));
}

function hasFinished(stream, isLenient) {
  const state = stream._writableState;
  if (stream.writableFinished === true) return true;
  if (!state || state.errored) return false;
  return Boolean(state.finished || (isLenient && state.ended && state.length === 0));
}

const webState = (stream) => require('internal/stream/web').stateOf(stream);

function isReadable(stream) {
  if (isWebReadable(stream)) return webState(stream) === 'readable';
  if (typeof stream?.readable !== 'boolean') return null;
  return !isDestroyed(stream) && hasReadableSide(stream) && stream.readable && !hasEnded(stream);
}

function isWritable(stream) {
  if (isWebWritable(stream)) return webState(stream) === 'writable';
  if (typeof stream?.writable !== 'boolean') return null;
  return !isDestroyed(stream) && hasWritableSide(stream) && stream.writable && !stream.writableEnded;
}

function isErrored(stream) {
  if (isWebReadable(stream) || isWebWritable(stream)) return webState(stream) === 'errored';
  return Boolean(stream && (errorOf(stream) || stateOf(stream)?.errorEmitted));
}

function isDisturbed(stream) {
  if (isWebReadable(stream)) return require('internal/stream/web').isDisturbed(stream);
  return Boolean(stream?.readableDidRead || stream?.readableAborted);
}

/** Stops a stream in whatever way it has. One that is not over gets an AbortError if there is no other. */
function destroyAny(stream, cause) {
  if (!stream || isDestroyed(stream)) return;
  const isOver = !isReadable(stream) && !isWritable(stream);
  const error = cause || (isOver ? cause : new (require('internal/errors').AbortError)());
  if (has(stream, 'destroy')) stream.destroy(error);
  else if (has(stream, 'close')) stream.close();
  else process.nextTick(() => (error && stream.emit('error', error), stream.emit('close')));
}

module.exports = {
  destroyAny,
  errorOf,
  hasEnded,
  hasFinished,
  hasReadableSide,
  hasWritableSide,
  isDestroyed,
  isDisturbed,
  isErrored,
  isIterable,
  isNodeStream,
  isPremature,
  isReadable,
  isWebPair,
  isWebReadable,
  isWebStream,
  isWebWritable,
  isWritable,
  stateOf,
};
