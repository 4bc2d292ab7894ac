const EventEmitter = require('node:events');
const promises = require('node:fs/promises');
const { coded } = require('internal/errors');
const { buffers } = require('internal/fs/arguments');
const { named, start } = require('internal/fs/forms');
const operations = require('internal/fs/operations');
const native = require('native:fs');

const streams = () => require('internal/fs/streams');
const forgotten = new FinalizationRegistry((fd) => native.close(fd));

class FileHandle extends EventEmitter {
  #fd;
  #pending = new Set();
  #closed;

  constructor(fd) {
    super();
    this.#fd = fd;
    forgotten.register(this, fd, this);
  }

  get fd() {
    return this.#fd;
  }

  async #use(syscall, work) {
    if (this.#fd === -1) throw coded(Error, 'EBADF', 'file closed', { syscall });
    const promise = work(this.#fd);
    this.#pending.add(promise);
    try {
      return await promise;
    } finally {
      this.#pending.delete(promise);
    }
  }

  #run(name, ...args) {
    return this.#use(name, (fd) => start(operations[name], [fd, ...args]));
  }

  async read(buffer, ...range) {
    if (!ArrayBuffer.isView(buffer)) [buffer, range] = [buffer?.buffer ?? buffers().alloc(16384), [buffer]];
    return { __proto__: null, bytesRead: await this.#run('read', buffer, ...range), buffer };
  }

  async write(buffer, ...range) {
    return { __proto__: null, bytesWritten: await this.#run('write', buffer, ...range), buffer };
  }

  async readv(buffers, position) {
    return { __proto__: null, bytesRead: await this.#run('readv', buffers, position), buffers };
  }

  async writev(buffers, position) {
    return { __proto__: null, bytesWritten: await this.#run('writev', buffers, position), buffers };
  }

  writeFile(data, options) {
    return this.#use('writeFile', (fd) => promises.writeFile(fd, data, options));
  }

  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  createReadStream(options) {
    return new (streams().ReadStream)(undefined, { ...options, fd: this });
  }

  createWriteStream(options) {
    return new (streams().WriteStream)(undefined, { ...options, fd: this });
  }

  readLines(options) {
    return require('node:readline').createInterface({
      input: this.createReadStream(options),
      crlfDelay: Infinity,
    });
  }

  readableWebStream({ autoClose = false } = {}) {
    return require('node:stream').Readable.toWeb(this.createReadStream({ autoClose }));
  }

  /** Waits for what is under way, since the next file to be opened may get the same number. */
  close() {
    if (this.#fd !== -1) {
      const fd = this.#fd;
      this.#fd = -1;
      forgotten.unregister(this);
      this.#closed = Promise.allSettled(this.#pending).then(() => start(operations.close, [fd]));
      this.emit('close');
    }
    return this.#closed;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  static {
    const names = ['chmod', 'chown', 'datasync', 'stat', 'sync', 'truncate', 'utimes'];
    for (const [name, operation] of [['readFile', 'readFile'], ...names.map((name) => [name, `f${name}`])]) {
      const value = named(name, function (...args) {
        return this.#run(operation, ...args);
      });
      Object.defineProperty(this.prototype, name, { value, writable: true, configurable: true });
    }
  }
}

module.exports = { FileHandle };
