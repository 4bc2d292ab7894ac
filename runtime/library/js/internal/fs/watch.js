// `fs.watch`, which hears of changes from the system.
const EventEmitter = require('node:events');
const fs = require('node:fs');
const { basename, join, resolve } = require('node:path');
const { encodeName, toOptions, toText } = require('internal/fs/arguments');
const native = require('native:fs');
const handles = require('native:handle');
const { nextTick } = require('native:loop');

class FSWatcher extends EventEmitter {
  #handle = native.newWatcher();
  #root;
  #options;
  // From the number of each watch to its directory, relative to the root.
  #folders = new Map();
  #isClosed = false;

  constructor(path, options) {
    super();
    this.#root = toText(path, 'filename');
    this.#options = options;
    try {
      this.#add('');
    } catch (error) {
      handles.close(this.#handle);
      throw error;
    }
    this.#root = resolve(this.#root);
    if (options.persistent === false) this.unref();
    this.#listen();
    if (options.signal?.aborted) this.close();
    else options.signal?.addEventListener('abort', () => this.close(), { once: true });
  }

  #add(folder) {
    const path = folder === '' ? this.#root : join(this.#root, folder);
    try {
      this.#folders.set(native.addWatch(this.#handle, path), folder);
      if (!this.#options.recursive || !fs.statSync(path).isDirectory()) return;
      for (const entry of fs.readdirSync(path, { withFileTypes: true })) {
        if (entry.isDirectory()) this.#add(join(folder, entry.name));
      }
    } catch (error) {
      // A directory below the root may be gone again already.
      if (folder === '' || (error.code !== 'ENOENT' && error.code !== 'ENOTDIR')) throw error;
    }
  }

  #listen() {
    native.nextChanges(this.#handle, (error, changes) => {
      if (error) return void this.emit('error', error);
      this.#listen();
      for (const [number, kind, name, isDirectory] of changes) {
        const folder = this.#folders.get(number);
        if (this.#isClosed || (name === null && folder !== '')) continue;
        const file = name === null ? basename(this.#root) : join(folder, name);
        if (this.#options.recursive && isDirectory && name !== null && kind === 'rename') this.#add(file);
        this.emit('change', kind, encodeName(file, this.#options));
      }
    });
  }

  close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    handles.close(this.#handle);
    nextTick(() => this.emit('close'));
  }

  ref() {
    handles.setReferenced(this.#handle, true);
    return this;
  }

  unref() {
    handles.setReferenced(this.#handle, false);
    return this;
  }
}

function watch(path, options, listener) {
  if (typeof options === 'function') listener = options;
  const watcher = new FSWatcher(path, toOptions(options));
  return listener ? watcher.on('change', listener) : watcher;
}

async function* changes(path, options) {
  const watcher = watch(path, { ...toOptions(options), signal: undefined });
  try {
    for await (const [eventType, filename] of EventEmitter.on(watcher, 'change', {
      signal: options?.signal,
    })) {
      yield { __proto__: null, eventType, filename };
    }
  } finally {
    watcher.close();
  }
}

module.exports = { changes, watch };
