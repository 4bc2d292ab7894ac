// Moves the chunks of a source into a WritableStream, and carries the end of either to the other.

const { dictionary, invalidState } = require('web/idl');
const { WriteLock } = require('web/streams/sink');
const { Lock } = require('web/streams/source');
const { ignore, resolved } = require('web/streams/support');
const { sinkOf } = require('web/streams/writable');

function pipe(source, destination, options) {
  const sink = sinkOf(destination, 'destination');
  const { preventAbort, preventCancel, preventClose, signal } = dictionary(options, 'options');
  const abort = signal === undefined ? undefined : require('web/abort');
  abort?.checkSignal(signal, 'options.signal');
  if (source.lock) throw invalidState('The ReadableStream is locked');
  const writer = new WriteLock(sink);
  const reader = new Lock(source);
  source.isDisturbed = true;

  const { promise, resolve, reject } = Promise.withResolvers();
  let lastWrite = resolved();
  let isStopping = false;
  let stopListening;

  /** Lets the writes finish, runs `action`, and settles. `failure` is `{ error }`, or absent. */
  async function stop(action, failure) {
    if (isStopping) return;
    isStopping = true;
    if (sink.state === 'writable' && !sink.isClosing) {
      for (let awaited; awaited !== lastWrite;) await (awaited = lastWrite);
    }
    let outcome = failure;
    try {
      await action();
    } catch (error) {
      outcome = { error };
    }
    writer.release();
    reader.release();
    stopListening?.();
    if (outcome) reject(outcome.error);
    else resolve();
  }

  const sourceFailed = (error) => stop(() => preventAbort || sink.abort(error), { error });
  const sinkFailed = (error) => stop(() => preventCancel || source.cancel(error), { error });
  const sourceClosed = () =>
    stop(() => {
      if (preventClose || sink.isClosing || sink.state === 'closed') return undefined;
      return sink.state === 'errored' ? Promise.reject(sink.error) : sink.close();
    });
  const aborted = (error) =>
    stop(
      () =>
        Promise.all([
          !preventAbort && sink.state === 'writable' && sink.abort(error),
          !preventCancel && source.state === 'readable' && source.cancel(error),
        ]),
      { error },
    );

  const read = {
    chunk(chunk) {
      // A turn later, so that the sink never runs inside the source's `enqueue`.
      lastWrite = resolved()
        .then(() => {
          const written = writer.write(chunk);
          pump();
          return written;
        })
        .catch(ignore);
    },
    close: ignore,
    error: ignore,
  };

  function pump() {
    if (isStopping || sink.state !== 'writable') return;
    if (writer.ready.isPending) writer.ready.promise.then(pump, ignore);
    else reader.read(read);
  }

  if (signal?.aborted) aborted(signal.reason);
  else stopListening = abort?.onAbort(signal, aborted);
  if (source.state === 'errored') sourceFailed(source.error);
  else if (sink.state === 'errored') sinkFailed(sink.error);
  else if (source.state === 'closed') sourceClosed();
  else if (sink.isClosing || sink.state === 'closed') sinkFailed(invalidState('WritableStream is closed'));
  reader.closed.promise.then(sourceClosed, sourceFailed);
  writer.closed.promise.catch(sinkFailed);
  pump();
  return promise;
}

module.exports = { pipe };
