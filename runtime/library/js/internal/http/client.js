// ClientRequest.

const { Buffer } = require('node:buffer');
const { Writable } = require('node:stream');
const { abortedBy, coded } = require('internal/errors');
const { connectWith } = require('internal/http/agent');
const {
  IncomingMessage,
  complete,
  connectionReset,
  setHead,
  wantsKeepAlive,
} = require('internal/http/incoming');
const {
  OutgoingMessage,
  attach,
  mergeHeaders,
  storeHead,
  validateHeaderName,
} = require('internal/http/outgoing');
const { Parser } = require('internal/http/parser');
const { inherit } = require('internal/stream/base');
const { nextTick } = require('native:loop');

const EXCHANGE = Symbol('exchange');

/** The options and the callback, from any of the ways to call `request`. */
function readArguments(args) {
  const callback = args.find((arg) => typeof arg === 'function');
  const [first, second] = args.filter((arg) => typeof arg !== 'function');
  if (typeof first !== 'string' && !(first instanceof URL)) return [{ ...first }, callback];
  return [{ ...require('node:url').urlToHttpOptions(new URL(first)), ...second }, callback];
}

/** One request's use of a socket. */
class Exchange {
  #request;
  #socket;
  #parser;
  #listeners;
  #isReusable = false;

  constructor(request, socket) {
    this.#request = request;
    this.#socket = socket;
    this.#parser = new Parser(this, true, request.maxHeaderSize);
    this.#listeners = Object.entries({
      data: (bytes) => this.#parser.feed(bytes),
      end: () => this.#ended(),
      close: () => this.#ended(),
      error: (error) => this.onError(error),
      timeout: () => [request, request.res].forEach((message) => message?.emit('timeout')),
    });
    for (const [event, listener] of this.#listeners) socket.on(event, listener);
    request.on('finish', () => this.#releaseIfDone());
  }

  newMessage(parts) {
    const response = setHead(new IncomingMessage(this.#socket), parts);
    return Object.assign(response, { statusCode: parts[2], statusMessage: parts[3], req: this.#request });
  }

  mayHaveBody({ statusCode }) {
    return this.#request.method !== 'HEAD' && statusCode >= 200 && statusCode !== 204 && statusCode !== 304;
  }

  onHead(response, framing) {
    const request = this.#request;
    if (request.method === 'CONNECT') return this.#handOver('connect', response);
    if (response.statusCode === 101) return this.#handOver('upgrade', response);
    if (response.statusCode === 100) request.emit('continue');
    if (response.statusCode < 200) return request.emit('information', response);
    this.#isReusable = request.shouldKeepAlive && wantsKeepAlive(response) && framing !== Infinity;
    request.res = response;
    response.on('close', () => this.#releaseIfDone());
    return request.emit('response', response) || response.resume();
  }

  onData(bytes) {
    if (!this.#request.res.push(bytes)) this.#socket.pause();
  }

  onEnd(trailers) {
    if (this.#request.res) complete(this.#request.res, trailers);
    else this.#parser.resume();
  }

  onError(error) {
    this.#request.destroy(error);
  }

  #ended() {
    this.#parser.finish();
    this.#isReusable = false;
    const { res } = this.#request;
    this.#request.destroy(res ? undefined : connectionReset('socket hang up'));
  }

  #letGo() {
    for (const [event, listener] of this.#listeners) this.#socket.off(event, listener);
    this.#request[EXCHANGE] = undefined;
    return this.#parser.detach();
  }

  #handOver(event, response) {
    const rest = this.#letGo();
    this.#socket.emit('agentRemove');
    this.#socket.setTimeout?.(0);
    this.#socket.readableFlowing = null;
    this.#request.res = Object.assign(response, { upgrade: true });
    complete(response, []);
    if (!this.#request.emit(event, response, this.#socket, rest)) this.#socket.destroy();
    this.#request.destroy();
  }

  #releaseIfDone() {
    const request = this.#request;
    if (!request.res?.destroyed || request.destroyed) return;
    if (this.#isReusable && request.res.complete && !this.#parser.hasBytes) {
      if (!request.writableFinished) return;
      this.#letGo();
      if (!this.#socket.resume().emit('free')) this.#socket.destroy();
    }
    request.destroy();
  }

  abort() {
    const { res } = this.#request;
    this.#parser.detach();
    this.#socket.destroy();
    if (res && !res.complete) res.destroy(connectionReset('aborted'));
  }
}

function chooseAgent({ agent, createConnection, _defaultAgent: usual = require('node:http').globalAgent }) {
  if (agent === false) return new usual.constructor();
  return agent ?? (createConnection ? undefined : usual);
}

function ClientRequest(...args) {
  OutgoingMessage.call(this, { autoDestroy: false });
  const [options, callback] = readArguments(args);
  const agent = chooseAgent(options);
  const expected = agent?.protocol ?? options._defaultAgent?.protocol ?? 'http:';
  const protocol = options.protocol || expected;
  if (protocol !== expected) {
    throw coded(
      TypeError,
      'ERR_INVALID_PROTOCOL',
      `Protocol "${protocol}" not supported. Expected "${expected}"`,
    );
  }
  const method = options.method || 'GET';
  validateHeaderName(method, 'Method');
  const defaultPort = options.defaultPort || (protocol === 'https:' ? 443 : 80);
  const [host, port] = [options.hostname || options.host || 'localhost', options.port || defaultPort];
  Object.assign(this, {
    agent,
    protocol,
    host,
    method: method.toUpperCase(),
    path: checkedPath(options.path || '/'),
    res: null,
    aborted: false,
    reusedSocket: false,
    maxHeaderSize: options.maxHeaderSize,
    shouldKeepAlive: Boolean(agent?.keepAlive || agent?.maxSockets < Infinity),
  });
  mergeHeaders(this, options.headers);
  if (options.setHost !== false && !this.hasHeader('host')) {
    const name = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
    this.setHeader('Host', +port === defaultPort ? name : `${name}:${port}`);
  }
  if (options.auth && !this.hasHeader('authorization')) {
    this.setHeader('Authorization', `Basic ${Buffer.from(options.auth).toString('base64')}`);
  }
  if (callback) this.once('response', callback);
  if (options.timeout !== undefined) this.setTimeout(options.timeout);
  if (options.signal) watch(this, options.signal);
  if (this.hasHeader('expect')) this.flushHeaders();
  const destination = { ...options, host, port, signal: undefined, path: options.socketPath };
  if (agent) agent.addRequest(this, destination);
  else connectWith(options.createConnection, destination, (error, socket) => this.onSocket(socket, error));
}
inherit(ClientRequest, OutgoingMessage);

function checkedPath(path) {
  if (!/[^!-\xff]/.test(path)) return path;
  throw coded(TypeError, 'ERR_UNESCAPED_CHARACTERS', 'Request path contains unescaped characters');
}

function watch(request, signal) {
  const abort = () => request.destroy(abortedBy(signal));
  if (signal.aborted) return abort();
  signal.addEventListener('abort', abort);
  return request.on('close', () => signal.removeEventListener('abort', abort));
}

function whenConnected(name) {
  return function (...args) {
    if (this.socket) this.socket[name]?.(...args);
    else this.once('socket', (socket) => socket[name]?.(...args));
  };
}

Object.assign(ClientRequest.prototype, {
  setNoDelay: whenConnected('setNoDelay'),
  setSocketKeepAlive: whenConnected('setKeepAlive'),

  onSocket(socket, error) {
    if (error) return void this.destroy(error);
    if (this.destroyed) return void socket.on('error', () => {}).destroy();
    this[EXCHANGE] = new Exchange(this, socket);
    socket.setTimeout?.(0);
    nextTick(() => this.destroyed || attach(this, socket));
  },

  abort() {
    if (!this.aborted) nextTick(() => this.emit('abort'));
    this.aborted = true;
    this.destroy();
  },

  end(...args) {
    const isBare = !this._header && (!args[0] || typeof args[0] === 'function');
    if (isBare && !/^P(?:OST|UT|ATCH)$/.test(this.method)) this._hasBody = false;
    return OutgoingMessage.prototype.end.apply(this, args);
  },

  destroy(error) {
    const isUnanswered = !this.res && !this.aborted;
    return Writable.prototype.destroy.call(
      this,
      error ?? (isUnanswered ? connectionReset('socket hang up') : null),
    );
  },

  _implicitHeader() {
    validateHeaderName(this.method, 'Method');
    storeHead(this, `${this.method} ${checkedPath(this.path)} HTTP/1.1`, '');
  },

  _destroy(error, callback) {
    this[EXCHANGE]?.abort();
    callback(error);
  },
});

module.exports = { ClientRequest, readArguments };
