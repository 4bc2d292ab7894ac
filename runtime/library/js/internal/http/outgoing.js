// OutgoingMessage: the headers and the framing of what a client or a server sends.

const { Buffer } = require('node:buffer');
const { Writable } = require('node:stream');
const { coded } = require('internal/errors');
const { mentions } = require('internal/http/incoming');
const { inherit } = require('internal/stream/base');
const { headerName } = require('native:http');

const STATE = Symbol('outgoing');

function validateHeaderName(name, label = 'Header name') {
  const key = typeof name === 'string' ? headerName(name) : undefined;
  if (!key)
    throw coded(TypeError, 'ERR_INVALID_HTTP_TOKEN', `${label} must be a valid HTTP token ["${name}"]`);
  return key;
}

function validateHeaderValue(name, value) {
  if (value === undefined) {
    throw coded(TypeError, 'ERR_HTTP_INVALID_HEADER_VALUE', `Invalid value "undefined" for header "${name}"`);
  }
  if (/[^\t -~\x80-\xff]/.test(value)) {
    throw coded(TypeError, 'ERR_INVALID_CHAR', `Invalid character in header content ["${name}"]`);
  }
}

/** An array may have changed since it was set, so each value is checked as it is written. */
function lines(name, value) {
  if (Array.isArray(value)) {
    const values = name.toLowerCase() === 'cookie' ? [value.join('; ')] : value;
    return values.map((each) => lines(name, each)).join('');
  }
  const text = `${value}`;
  validateHeaderValue(name, text);
  return `${name}: ${text}\r\n`;
}

function checkUnsent(message, verb) {
  if (!message._header) return;
  throw coded(Error, 'ERR_HTTP_HEADERS_SENT', `Cannot ${verb} headers after they are sent to the client`);
}

/** The pairs of an object, of a list of pairs, or of a list of names and values in turn. */
function pairsOf(headers) {
  if (!Array.isArray(headers)) return Object.entries(headers ?? {});
  if (Array.isArray(headers[0])) return headers;
  return headers.flatMap((name, index) => (index % 2 ? [] : [[name, headers[index + 1]]]));
}

/** Replaces the headers that `given` names, which may name one more than once. */
function mergeHeaders(message, given) {
  const pairs = pairsOf(given);
  if (!Array.isArray(given)) return pairs.forEach(([name, value]) => message.setHeader(name, value));
  for (const [name] of pairs) message.removeHeader(name);
  return pairs.forEach(([name, value]) => message.appendHeader(name, value));
}

function OutgoingMessage(options) {
  Writable.call(this, { decodeStrings: false, autoDestroy: options?.autoDestroy ?? true });
  this[STATE] = { headers: new Map(), length: undefined, unsent: '', trailers: '', waiting: undefined };
  this.socket = this._header = null;
  this.finished = this.chunkedEncoding = false;
  this.shouldKeepAlive = this.useChunkedEncodingByDefault = this._hasBody = true;
}
inherit(OutgoingMessage, Writable);

/** Fixes the head. `extra` holds the lines that the subclass adds. */
function storeHead(message, firstLine, extra, keepAliveLine = '') {
  const state = message[STATE];
  const valueOf = (name) => state.headers.get(name)?.[1];
  let framing = '';
  if (state.headers.has('transfer-encoding')) {
    message.chunkedEncoding = message._hasBody && mentions(valueOf('transfer-encoding'), 'chunked');
  } else if (message._hasBody && !state.headers.has('content-length')) {
    const hasLength = state.length !== undefined && !state.headers.has('trailer');
    message.chunkedEncoding = message.useChunkedEncodingByDefault && !hasLength;
    if (!message.useChunkedEncodingByDefault) message.shouldKeepAlive = false;
    else framing = hasLength ? `Content-Length: ${state.length}\r\n` : 'Transfer-Encoding: chunked\r\n';
  }
  let head = `${firstLine}\r\n`;
  for (const [name, value] of state.headers.values()) head += lines(name, value);
  head += extra;
  if (state.headers.has('connection')) message.shouldKeepAlive &&= !mentions(valueOf('connection'), 'close');
  else
    head += message.shouldKeepAlive ? `Connection: keep-alive\r\n${keepAliveLine}` : 'Connection: close\r\n';
  message._header = state.unsent = `${head}${framing}\r\n`;
}

/** Writes the head if that is still to do, and then `writes`, all at once. */
function send(message, writes, isLast, callback) {
  const { socket, [STATE]: state } = message;
  if (!socket) {
    state.waiting = () => send(message, writes, isLast, callback);
    return;
  }
  const pieces = [];
  let text = state.unsent;
  state.unsent = '';
  for (const write of message._hasBody ? writes : []) {
    if (write.chunk.length === 0) continue;
    if (message.chunkedEncoding) text += `${Buffer.byteLength(write.chunk, write.encoding).toString(16)}\r\n`;
    if (text) pieces.push({ chunk: text, encoding: 'latin1' });
    pieces.push(write);
    text = message.chunkedEncoding ? '\r\n' : '';
  }
  if (isLast && message.chunkedEncoding) text += `0\r\n${state.trailers}\r\n`;
  if (text) pieces.push({ chunk: text, encoding: 'latin1' });
  const last = pieces.pop();
  if (!last) return void callback();
  // If the socket has failed, its closing destroys the message.
  if (socket.destroyed || socket.writableEnded) return;
  socket.cork();
  for (const { chunk, encoding } of pieces) socket.write(chunk, encoding);
  socket.write(last.chunk, last.encoding, (error) => error || callback());
  socket.uncork();
}

/** Gives a message its socket, and sends what has been waiting for that. */
function attach(message, socket) {
  const { waiting } = message[STATE];
  message[STATE].waiting = undefined;
  message.socket = socket;
  message.emit('socket', socket);
  waiting?.();
}

Object.defineProperties(
  OutgoingMessage.prototype,
  Object.getOwnPropertyDescriptors({
    get connection() {
      return this.socket;
    },
    set connection(socket) {
      this.socket = socket;
    },
    get headersSent() {
      return Boolean(this._header);
    },

    setHeader(name, value) {
      checkUnsent(this, 'set');
      const key = validateHeaderName(name);
      validateHeaderValue(name, value);
      this[STATE].headers.set(key, [name, value]);
      return this;
    },

    appendHeader(name, value) {
      validateHeaderValue(name, value);
      const earlier = this[STATE].headers.get(validateHeaderName(name));
      return earlier ? this.setHeader(earlier[0], [earlier[1], value].flat()) : this.setHeader(name, value);
    },

    setHeaders(headers) {
      mergeHeaders(this, [...headers]);
      return this;
    },

    removeHeader(name) {
      checkUnsent(this, 'remove');
      this[STATE].headers.delete(name.toLowerCase());
    },

    getHeader(name) {
      return this[STATE].headers.get(name.toLowerCase())?.[1];
    },
    hasHeader(name) {
      return this[STATE].headers.has(name.toLowerCase());
    },
    getHeaderNames() {
      return [...this[STATE].headers.keys()];
    },
    getRawHeaderNames() {
      return Array.from(this[STATE].headers.values(), ([name]) => name);
    },

    getHeaders() {
      const headers = { __proto__: null };
      for (const [key, [, value]] of this[STATE].headers) headers[key] = value;
      return headers;
    },

    addTrailers(trailers) {
      const line = ([name, value]) => validateHeaderName(name, 'Trailer name') && lines(name, value);
      this[STATE].trailers = pairsOf(trailers).map(line).join('');
    },

    flushHeaders() {
      if (!this._header) this._implicitHeader();
      if (!this.writableEnded) Writable.prototype.write.call(this, '');
    },

    setTimeout(delay, callback) {
      if (callback) this.on('timeout', callback);
      if (this.socket) this.socket.setTimeout(delay);
      else this.once('socket', (socket) => socket.setTimeout(delay));
      return this;
    },

    write(chunk, encoding, callback) {
      if (!this._header) this._implicitHeader();
      return Writable.prototype.write.call(this, chunk, encoding, callback);
    },

    end(...args) {
      const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
      const [chunk, encoding] = args;
      if (!this._header) {
        this[STATE].length = chunk ? Buffer.byteLength(chunk, encoding) : 0;
        this._implicitHeader();
      }
      // Packages replace `write`, and do not expect `end` to call it.
      if (chunk) Writable.prototype.write.call(this, chunk, encoding);
      this.finished = true;
      return Writable.prototype.end.call(this, callback);
    },

    _write(chunk, encoding, callback) {
      send(this, [{ chunk, encoding }], false, callback);
    },
    _writev(writes, callback) {
      send(this, writes, false, callback);
    },
    _final(callback) {
      send(this, [], true, callback);
    },
  }),
);

module.exports = {
  OutgoingMessage,
  attach,
  checkUnsent,
  mergeHeaders,
  storeHead,
  validateHeaderName,
  validateHeaderValue,
};
