const EventEmitter = require('node:events');
const { coded } = require('internal/errors');
const { describe, parseEndpoint, toPort } = require('internal/net/addresses');
const { internals } = require('internal/net/socket');
const { setTimeout } = require('internal/timers');
const { validateObject } = require('internal/validate');
const handles = require('native:handle');
const { nextTick } = require('native:loop');
const native = require('native:net');

// How long to wait after a failure to accept, which usually means that there are no descriptors left.
const RETRY_DELAY = 100;

class Server extends EventEmitter {
  #options;
  #handle = null;
  #path;
  #connections = 0;
  #isReferenced = true;
  #isClosing = false;

  constructor(options, listener) {
    super();
    if (typeof options === 'function') [options, listener] = [{}, options];
    validateObject((options ??= {}), 'options');
    const { allowHalfOpen, pauseOnConnect, noDelay, keepAlive, keepAliveInitialDelay, highWaterMark } =
      options;
    this.#options = {
      allowHalfOpen,
      pauseOnConnect,
      noDelay,
      keepAlive,
      keepAliveInitialDelay,
      highWaterMark,
    };
    if (listener) this.on('connection', listener);
  }

  get listening() {
    return this.#handle !== null;
  }

  listen(...args) {
    if (this.listening) {
      throw coded(
        Error,
        'ERR_SERVER_ALREADY_LISTEN',
        'Listen method has been called more than once without closing.',
      );
    }
    const [options, callback] = parseEndpoint(args);
    const { path, host, ipv6Only, reusePort, signal } = options;
    const port = path ? 0 : toPort(options.port ?? 0);
    const backlog = options.backlog ?? args.slice(1).find((arg) => typeof arg === 'number') ?? 511;
    if (callback) this.once('listening', callback);
    try {
      this.#handle = native.listen({ path, host: host || undefined, port, backlog, ipv6Only, reusePort });
    } catch (error) {
      nextTick(() => this.emit('error', error));
      return this;
    }
    this.#path = path;
    this.#setReferenced(this.#isReferenced).#accept();
    nextTick(() => this.listening && this.emit('listening'));
    if (signal?.aborted) this.close();
    else signal?.addEventListener('abort', () => this.close(), { once: true });
    return this;
  }

  #accept() {
    if (!this.listening) return;
    native.accept(this.#handle, (error, handle) => {
      if (error) return void setTimeout(() => this.#accept(), RETRY_DELAY);
      this.#accept();
      if (this.#connections >= this.maxConnections) {
        handles.close(handle);
        return void this.emit('drop');
      }
      const socket = internals.adopt(handle, this.#options);
      socket.server = this;
      this.#connections++;
      socket.once('close', () => {
        this.#connections--;
        this.#closeIfDrained();
      });
      this.emit('connection', socket);
    });
  }

  #closeIfDrained() {
    if (!this.#isClosing || this.#connections > 0) return;
    this.#isClosing = false;
    nextTick(() => this.emit('close'));
  }

  close(callback) {
    const error = this.listening
      ? undefined
      : coded(Error, 'ERR_SERVER_NOT_RUNNING', 'Server is not running.');
    if (typeof callback === 'function') this.once('close', () => callback(error));
    if (this.listening) handles.close(this.#handle);
    this.#handle = null;
    this.#isClosing = true;
    this.#closeIfDrained();
    return this;
  }

  address() {
    return this.listening ? (this.#path ?? describe(native.address(this.#handle, false))) : null;
  }

  getConnections(callback) {
    nextTick(callback, null, this.#connections);
    return this;
  }

  #setReferenced(isReferenced) {
    this.#isReferenced = isReferenced;
    if (this.listening) handles.setReferenced(this.#handle, isReferenced);
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  async [Symbol.asyncDispose]() {
    if (this.listening) await new Promise((resolve) => this.close(resolve));
  }
}

module.exports = { Server };
