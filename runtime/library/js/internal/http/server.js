// The server of node:http and node:https. A connection's requests are answered one after another.

const {
  IncomingMessage,
  complete,
  connectionReset,
  mentions,
  setHead,
  wantsKeepAlive,
} = require('internal/http/incoming');
const { Parser } = require('internal/http/parser');
const { STATUS_CODES, ServerResponse } = require('internal/http/response');
const { setInterval } = require('internal/timers');

const CHECK_INTERVAL = 1000;
const DEFAULTS = { keepAliveTimeout: 5000, headersTimeout: 60000, requestTimeout: 300000, timeout: 0 };

const after = (delay) => (delay > 0 ? Date.now() + delay : Infinity);

class Connection {
  #server;
  #options;
  #parser;
  #request;
  #response;
  #listeners;
  #isKeptAlive = false;

  constructor(server, options, socket, onGone) {
    this.#server = server;
    this.#options = options;
    this.#parser = new Parser(this, false, options.maxHeaderSize);
    this.socket = socket;
    this.deadline = after(server.headersTimeout);
    this.onGone = onGone;
    this.#listeners = Object.entries({
      data: (bytes) => this.#receive(bytes),
      end: () => socket.end(),
      error: (error) => this.onError(error),
      close: () => this.#closed(),
      timeout: () => {
        const heard = [this.#request, this.#response, server].map((each) => each?.emit('timeout', socket));
        if (!heard.includes(true)) socket.destroy();
      },
    });
    for (const [event, listener] of this.#listeners) socket.on(event, listener);
    if (server.timeout) socket.setTimeout(server.timeout);
  }

  get isIdle() {
    return !this.#request && !this.#parser.hasBytes;
  }

  #receive(bytes) {
    if (this.#isKeptAlive) this.deadline = after(this.#server.headersTimeout);
    this.#isKeptAlive = false;
    this.#parser.feed(bytes);
    if (this.#parser.isBacklogged) this.socket.pause();
  }

  newMessage(parts) {
    const request = setHead(new (this.#options.IncomingMessage ?? IncomingMessage)(this.socket), parts);
    request.method = parts[2];
    request.url = parts[3];
    return request;
  }

  mayHaveBody() {
    return true;
  }

  onHead(request) {
    const server = this.#server;
    const { connection, upgrade, expect, host } = request.headers;
    if (request.method === 'CONNECT') return this.#handOver('connect', request);
    if (upgrade && mentions(connection, 'upgrade') && server.listenerCount('upgrade') > 0) {
      return this.#handOver('upgrade', request);
    }
    const response = new (this.#options.ServerResponse ?? ServerResponse)(request);
    this.#request = request;
    this.#response = response;
    this.deadline = after(server.requestTimeout);
    response.shouldKeepAlive = wantsKeepAlive(request);
    response._keepAliveTimeout = server.keepAliveTimeout;
    response.assignSocket(this.socket);
    response.on('finish', () => this.#answered());
    if (host === undefined && request.httpVersionMinor && this.#options.requireHostHeader !== false) {
      return response.writeHead(400, { Connection: 'close' }).end();
    }
    if (expect === undefined || !request.httpVersionMinor) return server.emit('request', request, response);
    if (!mentions(expect, '100-continue')) {
      return server.emit('checkExpectation', request, response) || response.writeHead(417).end();
    }
    if (server.emit('checkContinue', request, response)) return true;
    response.writeContinue();
    return server.emit('request', request, response);
  }

  #handOver(event, request) {
    const { socket } = this;
    for (const [name, listener] of this.#listeners) socket.off(name, listener);
    this.onGone(this);
    socket.readableFlowing = null;
    request.upgrade = true;
    complete(request, []);
    if (!this.#server.emit(event, request, socket, this.#parser.detach())) socket.destroy();
  }

  onData(bytes) {
    if (!this.#request.push(bytes)) this.socket.pause();
  }

  onEnd(trailers) {
    this.deadline = Infinity;
    complete(this.#request, trailers);
    this.socket.resume();
    if (!this.#response) this.#next();
  }

  #answered() {
    const [request, response] = [this.#request, this.#response];
    this.#response = undefined;
    response.detachSocket(this.socket);
    // What nobody reads is thrown away, so that the next request can be reached.
    if (request.readableFlowing === null) request.resume();
    if (!response.shouldKeepAlive || this.#server._isClosing) this.socket.end(() => this.socket.destroy());
    else if (request.complete) this.#next();
  }

  #next() {
    if (!this.socket.writable) return;
    this.#request = undefined;
    this.#isKeptAlive = true;
    // The client is told the time without the margin, so that it gives the connection up first.
    this.deadline = after(this.#server.keepAliveTimeout) + CHECK_INTERVAL;
    this.#parser.resume();
    if (!this.#parser.isBacklogged && !this.#request?.readableLength) this.socket.resume();
  }

  #refuse(status) {
    if (this.socket.writable && !this.#response?.headersSent) {
      this.socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
    this.socket.destroy();
  }

  expire() {
    if (this.isIdle) this.socket.destroy();
    else this.#refuse(408);
  }

  onError(error) {
    if (this.#server.emit('clientError', error, this.socket)) return;
    this.#refuse(error.code === 'HPE_HEADER_OVERFLOW' ? 431 : 400);
  }

  #closed() {
    this.onGone(this);
    this.#parser.detach();
    if (this.#response || !this.#request?.complete) this.#request?.destroy(connectionReset('aborted'));
    this.#response?.destroy();
  }
}

/** A server that speaks HTTP on each socket that `Base` announces with `event`. */
const serverClass = (Base, event) =>
  class Server extends Base {
    #connections = new Set();
    #checker;

    constructor(given, listener) {
      const options = typeof given === 'object' && given !== null ? given : {};
      super({ noDelay: true, ...options, allowHalfOpen: true });
      for (const name in DEFAULTS) this[name] = options[name] ?? DEFAULTS[name];
      this._isClosing = false;
      const onRequest = typeof given === 'function' ? given : listener;
      if (onRequest) this.on('request', onRequest);
      this.on('listening', () => (this._isClosing = false));
      this.on(event, (socket) => {
        this.#connections.add(
          new Connection(this, options, socket, (gone) => this.#connections.delete(gone)),
        );
        this.#checker ??= setInterval(() => this.#check(), CHECK_INTERVAL).unref();
      });
    }

    #check() {
      const now = Date.now();
      for (const connection of this.#connections) if (connection.deadline < now) connection.expire();
      if (this.#connections.size > 0) return;
      this.#checker.close();
      this.#checker = undefined;
    }

    setTimeout(delay, callback) {
      this.timeout = delay;
      return callback ? this.on('timeout', callback) : this;
    }

    closeIdleConnections() {
      for (const { isIdle, socket } of this.#connections) if (isIdle) socket.destroy();
    }

    closeAllConnections() {
      for (const { socket } of this.#connections) socket.destroy();
    }

    close(callback) {
      this._isClosing = true;
      this.closeIdleConnections();
      return super.close(callback);
    }
  };

module.exports = { serverClass };
