const { finished } = require('internal/stream/finished');
const { destroyAny } = require('internal/stream/status');

async function* chunksOf(stream, options) {
  let wake;
  /** `null` after a proper end. */
  let outcome;
  const onChange = () => wake?.();
  stream.on('readable', onChange);
  const cleanup = finished(stream, { writable: false }, (error) => {
    outcome = error ?? null;
    onChange();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (outcome) throw outcome;
      else if (outcome === null) return;
      else await new Promise((resolve) => (wake = resolve));
    }
  } finally {
    const mayDestroy = outcome || options?.destroyOnReturn !== false;
    if (mayDestroy && (outcome === undefined || stream._readableState.autoDestroy)) {
      destroyAny(stream, null);
    } else {
      stream.off('readable', onChange);
      cleanup();
    }
  }
}

/** The asynchronous iterator of a readable stream. */
module.exports = (given, options) => {
  const isOld = typeof given.read !== 'function';
  const stream = isOld
    ? require('internal/stream/readable').Readable.wrap(given, { objectMode: true })
    : given;
  return Object.assign(chunksOf(stream, options), { stream });
};
