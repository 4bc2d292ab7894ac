// `fs.watchFile`, which looks for changes at intervals.
const EventEmitter = require('node:events');
const fs = require('node:fs');
const { resolve } = require('node:path');
const { toText } = require('internal/fs/arguments');
const { Stats } = require('internal/fs/stats');
const { setInterval } = require('internal/timers');
const { validateFunction } = require('internal/validate');

const polled = new Map();

class StatWatcher extends EventEmitter {
  #timer;

  constructor(path, { interval = 5007, persistent = true, bigint }) {
    super();
    const look = () =>
      fs.statSync(path, { bigint, throwIfNoEntry: false }) ?? new Stats(new Array(16).fill(0), bigint);
    let last = look();
    this.#timer = setInterval(() => {
      const earlier = last;
      last = look();
      const differs = (field) => last[field] !== earlier[field];
      if (['mtimeMs', 'ctimeMs', 'size', 'ino'].some(differs)) this.emit('change', last, earlier);
    }, interval);
    if (!persistent) this.unref();
  }

  stop() {
    this.#timer.close();
  }

  ref() {
    this.#timer.ref();
    return this;
  }

  unref() {
    this.#timer.unref();
    return this;
  }
}

function watchFile(path, options, listener) {
  if (typeof options === 'function') [options, listener] = [{}, options];
  validateFunction(listener, 'listener');
  path = resolve(toText(path));
  if (!polled.has(path)) polled.set(path, new StatWatcher(path, options ?? {}));
  return polled.get(path).on('change', listener);
}

function unwatchFile(path, listener) {
  path = resolve(toText(path));
  const watcher = polled.get(path);
  if (listener) watcher?.off('change', listener);
  if (listener && watcher?.listenerCount('change') > 0) return;
  watcher?.stop();
  polled.delete(path);
}

module.exports = { unwatchFile, watchFile };
