const { Buffer } = require('node:buffer');
const { Duplex } = require('node:stream');
const { ERR_MISSING_ARGS, coded } = require('internal/errors');
const { describe, isIP, parseEndpoint, toPort } = require('internal/net/addresses');
const { setTimeout } = require('internal/timers');
const { validateNumber, validateString } = require('internal/validate');
const handles = require('native:handle');
const native = require('native:net');

/** A method that `TLSSocket` overrides, to shake hands before the stream is used. */
const CONNECTED = Symbol('connected');

const asChunk = (chunk, encoding) =>
  typeof chunk === 'string' && encoding !== 'utf8' ? Buffer.from(chunk, encoding) : chunk;

// For the library's other files.
const internals = { CONNECTED };

class Socket extends Duplex {
  #handle = null;
  // Whether the handle can be read and written. Until then, `#waiting` holds what is to be done.
  #isReady = false;
  #waiting = [];
  #wantsData = false;
  #isReferenced = true;
  #settings = new Map();
  #timer = null;
  #peer;
  #pendingWrite = null;

  connecting = false;
  bytesRead = 0;
  bytesWritten = 0;

  constructor(options = {}) {
    super({
      ...options,
      allowHalfOpen: Boolean(options.allowHalfOpen),
      emitClose: false,
      decodeStrings: false,
    });
    if (options.fd !== undefined) require('internal/unsupported').refuse('A socket on a file descriptor');
    if (options.noDelay) this.setNoDelay();
    if (options.keepAlive) this.setKeepAlive(true, options.keepAliveInitialDelay);
  }

  static {
    internals.handleOf = (socket) => socket.#handle;
    internals.attach = (socket, handle) => socket.#attach(handle);
    internals.begin = (socket) => socket.#begin();
    /** Takes the handle away once all has been written, and gives it to `callback`. */
    internals.detach = function detach(socket, callback) {
      if (!socket.#isReady) return socket.#waiting.push(() => detach(socket, callback));
      if (socket.writableLength > 0) return socket.write('', (error) => error || detach(socket, callback));
      if (socket.readableLength > 0) {
        return socket.destroy(
          coded(Error, 'ERR_NOT_SUPPORTED', 'TLS cannot start on a socket with unread data'),
        );
      }
      const handle = socket.#handle;
      handles.stopReading(handle);
      socket.#isReady = false;
      socket.#timer?.close();
      callback(handle);
    };
  }

  connect(...args) {
    const [options, callback] = parseEndpoint(args);
    const { path, family, localAddress, localPort, lookup, timeout } = options;
    const host = options.host || 'localhost';
    if (path) validateString(path, 'options.path');
    else if (options.port === undefined) throw ERR_MISSING_ARGS(['options', 'port', 'path']);
    const port = path ? 0 : toPort(options.port);
    validateString(host, 'options.host');
    if (this.destroyed) this._undestroy();
    if (callback) this.once('connect', callback);
    if (timeout) this.setTimeout(timeout);
    this.connecting = true;
    this.#peer = undefined;
    const start = (host) => {
      const endpoint = { path: path || undefined, host, port, family, localAddress, localPort };
      const handle = native.connect(endpoint, (error) => {
        if (error) return this.destroy(error);
        this.#attach(handle);
        this[CONNECTED]();
      });
      this.#handle = handle;
    };
    if (!lookup || path || isIP(host)) start(host);
    else {
      lookup(host, { family }, (error, address) => {
        if (error) this.destroy(error);
        else if (!this.destroyed) start(Array.isArray(address) ? address[0].address : address);
      });
    }
    return this;
  }

  [CONNECTED]() {
    this.connecting = false;
    this.#begin();
    this.emit('connect');
    this.emit('ready');
  }

  #attach(handle) {
    this.#handle = handle;
    this.#peer = describe(native.address(handle, true));
    handles.setReferenced(handle, this.#isReferenced);
    this.#settings.forEach((apply) => apply(handle));
  }

  #begin() {
    this.#isReady = true;
    this.#timer?.refresh();
    // Reading starts at once, so that the end of the stream is noticed even if nobody listens.
    if (this.#wantsData) this._read();
    else if (!this.isPaused()) this.read(0);
    for (const action of this.#waiting.splice(0)) action();
  }

  #onRead = (error, bytes) => {
    this.#wantsData = false;
    this.#timer?.refresh();
    if (error) return this.destroy(error);
    this.bytesRead += bytes?.length ?? 0;
    this.push(bytes && Buffer.from(bytes.buffer));
    if (bytes === null) this.read(0);
  };

  _read() {
    this.#wantsData = true;
    if (this.#isReady) handles.read(this.#handle, this.#onRead);
  }

  #onWritten = (error) => {
    const callback = this.#pendingWrite;
    this.#pendingWrite = null;
    this.#timer?.refresh();
    callback(error);
  };

  #send(chunks) {
    if (!this.#isReady) return void this.#waiting.push(() => this.#send(chunks));
    let isDone;
    try {
      isDone = handles.write(this.#handle, chunks, this.#onWritten);
    } catch (error) {
      return this.#onWritten(error);
    }
    if (isDone) this.#onWritten();
  }

  _write(chunk, encoding, callback) {
    this._writev([{ chunk, encoding }], callback);
  }

  _writev(writes, callback) {
    if (this.#handle === null && !this.connecting)
      return callback(coded(Error, 'ERR_SOCKET_CLOSED', 'Socket is closed'));
    const chunks = writes.map(({ chunk, encoding }) => asChunk(chunk, encoding));
    for (const chunk of chunks) this.bytesWritten += Buffer.byteLength(chunk);
    this.#pendingWrite = callback;
    this.#send(chunks);
  }

  _final(callback) {
    if (this.#isReady) handles.shutdown(this.#handle, () => callback());
    else if (this.#handle === null && !this.connecting) callback();
    else this.#waiting.push(() => this._final(callback));
  }

  _destroy(error, callback) {
    if (this.#handle !== null) handles.close(this.#handle);
    this.#timer?.close();
    this.#handle = this.#timer = null;
    this.#isReady = this.#wantsData = this.connecting = false;
    this.#waiting = [];
    if (this.#pendingWrite) this.#onWritten(error ?? coded(Error, 'ECANCELED', 'write ECANCELED'));
    callback(error);
    require('native:loop').nextTick(() => this.emit('close', Boolean(error)));
  }

  destroySoon() {
    if (this.writable) this.end();
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy());
  }

  resetAndDestroy() {
    if (this.#handle !== null) native.resetOnClose(this.#handle);
    return this.destroy();
  }

  setTimeout(delay, callback) {
    validateNumber(delay, 'msecs', 0);
    if (this.destroyed) return this;
    this.timeout = delay;
    this.#timer?.close();
    this.#timer =
      delay === 0 ? null : setTimeout(() => this.emit('timeout'), Math.min(delay, 2 ** 31 - 1)).unref();
    if (callback) this[delay === 0 ? 'removeListener' : 'once']('timeout', callback);
    return this;
  }

  #configure(name, apply) {
    this.#settings.set(name, apply);
    if (this.#handle !== null) apply(this.#handle);
    return this;
  }

  setNoDelay(isOn = true) {
    return this.#configure('noDelay', (handle) => native.setNoDelay(handle, isOn));
  }

  setKeepAlive(isOn = false, delay = 0) {
    return this.#configure('keepAlive', (handle) => native.setKeepAlive(handle, isOn, delay / 1000));
  }

  #setReferenced(isReferenced) {
    this.#isReferenced = isReferenced;
    if (this.#handle !== null) handles.setReferenced(this.#handle, isReferenced);
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  address() {
    return describe(this.#handle && native.address(this.#handle, false)) ?? {};
  }

  get pending() {
    return this.#handle === null || this.connecting;
  }

  get readyState() {
    if (this.connecting) return 'opening';
    if (this.readable) return this.writable ? 'open' : 'readOnly';
    return this.writable ? 'writeOnly' : 'closed';
  }

  get bufferSize() {
    return this.writableLength;
  }

  static {
    for (const [suffix, field] of [
      ['Address', 'address'],
      ['Port', 'port'],
      ['Family', 'family'],
    ]) {
      const getter = (read) => ({
        get() {
          return read(this)?.[field];
        },
        configurable: true,
      });
      Object.defineProperty(
        this.prototype,
        `remote${suffix}`,
        getter((socket) => socket.#peer),
      );
      Object.defineProperty(
        this.prototype,
        `local${suffix}`,
        getter((socket) => socket.address()),
      );
    }
  }
}

/** A socket on a stream that is open already. */
internals.adopt = (handle, options) => {
  const socket = new Socket(options);
  internals.attach(socket, handle);
  if (options?.pauseOnConnect) socket.pause();
  internals.begin(socket);
  return socket;
};

module.exports = { Socket, internals };
