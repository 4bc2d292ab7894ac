// `Readable.prototype.pipe` and `unpipe`.

const { fail } = require('internal/stream/lifecycle');

/** The standard streams are never ended. Asking `process` for them would create them. */
const isStandardOutput = (stream) => stream._isStdio || stream.fd === 1 || stream.fd === 2;

function pipe(source, target, options) {
  const state = source._readableState;
  let isAttached = true;
  let isAwaitingDrains = false;
  const leave = () => source.unpipe(target);
  const onEnd = options?.end === false || isStandardOutput(target) ? leave : () => target.end();

  function onDrain() {
    state.awaitDrainWriters?.delete(target);
    if (!state.awaitDrainWriters?.size && source.listenerCount('data') > 0) source.resume();
  }

  function waitForDrain() {
    if (!isAttached) return;
    (state.awaitDrainWriters ??= new Set()).add(target);
    source.pause();
    if (!isAwaitingDrains) target.on('drain', onDrain);
    isAwaitingDrains = true;
  }

  function onData(chunk) {
    try {
      if (target.write(chunk) === false) waitForDrain();
    } catch (error) {
      target.destroy(error);
    }
  }

  function onError(error) {
    leave();
    target.removeListener('error', onError);
    if (target.listenerCount('error') > 0) return;
    const targetState = target._writableState ?? target._readableState;
    if (targetState && !targetState.errorEmitted) fail(target, error);
    else target.emit('error', error);
  }

  function onUnpipe(readable, notice) {
    if (readable !== source || notice?.hasUnpiped !== false) return;
    notice.hasUnpiped = true;
    isAttached = false;
    for (const type in onTarget) target.removeListener(type, onTarget[type]);
    source.removeListener('end', onEnd);
    source.removeListener('data', onData);
    if (state.awaitDrainWriters?.has(target)) onDrain();
  }

  const onTarget = { unpipe: onUnpipe, error: onError, close: leave, finish: leave, drain: onDrain };
  state.pipes.push(target);
  if (state.endEmitted) process.nextTick(onEnd);
  else source.once('end', onEnd);
  target.on('unpipe', onUnpipe);
  source.on('data', onData);
  (target.prependListener ?? target.on).call(target, 'error', onError);
  target.once('close', leave);
  target.once('finish', leave);
  target.emit('pipe', source);
  if (target.writableNeedDrain === true) waitForDrain();
  else if (!state.flowing) source.resume();
  return target;
}

function unpipe(source, target) {
  const { pipes } = source._readableState;
  const index = pipes.indexOf(target);
  const removed = !target ? pipes.splice(0) : index < 0 ? [] : pipes.splice(index, 1);
  if (removed.length > 0 && pipes.length === 0) source.pause();
  for (const former of removed) former.emit('unpipe', source, { hasUnpiped: false });
  return source;
}

module.exports = { isStandardOutput, pipe, unpipe };
