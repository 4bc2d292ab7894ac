const { coded } = require('internal/errors');
const { callBack } = require('internal/fs/forms');

function later(work, callback) {
  const promise = Promise.try(work);
  return callback === undefined ? promise : callBack(promise, callback);
}

/** The entries are read when it is opened. */
class Dir {
  #path;
  #entries;

  constructor(path, entries) {
    this.#path = path;
    this.#entries = entries.values();
  }

  get path() {
    return this.#path;
  }

  readSync() {
    if (this.#entries === null) throw coded(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
    return this.#entries.next().value ?? null;
  }

  closeSync() {
    this.readSync();
    this.#entries = null;
  }

  read(callback) {
    return later(() => this.readSync(), callback);
  }

  close(callback) {
    return later(() => this.closeSync(), callback);
  }

  async *[Symbol.asyncIterator]() {
    try {
      for (let entry; (entry = this.readSync()) !== null;) yield entry;
    } finally {
      this.#entries = null;
    }
  }

  [Symbol.dispose]() {
    this.#entries = null;
  }

  async [Symbol.asyncDispose]() {
    this.#entries = null;
  }
}

module.exports = { Dir };
