// IncomingMessage. Like the other messages it is a plain function, because packages call it on their own
// objects.

const { Readable } = require('node:stream');
const { coded } = require('internal/errors');
const { inherit } = require('internal/stream/base');

// Of these, only the first counts.
const SINGLE = new Set([
  'age',
  'authorization',
  'content-type',
  'etag',
  'expires',
  'from',
  'host',
  'if-modified-since',
  'if-unmodified-since',
  'last-modified',
  'location',
  'max-forwards',
  'proxy-authorization',
  'referer',
  'retry-after',
  'server',
  'user-agent',
]);

function combine(raw) {
  const headers = {};
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index].toLowerCase();
    const value = raw[index + 1];
    if (!Object.hasOwn(headers, name)) headers[name] = name === 'set-cookie' ? [value] : value;
    else if (name === 'set-cookie') headers[name].push(value);
    else if (!SINGLE.has(name)) headers[name] += (name === 'cookie' ? '; ' : ', ') + value;
  }
  return headers;
}

function distinct(raw) {
  const headers = { __proto__: null };
  for (let index = 0; index < raw.length; index += 2)
    (headers[raw[index].toLowerCase()] ??= []).push(raw[index + 1]);
  return headers;
}

function IncomingMessage(socket) {
  Readable.call(this);
  this.socket = socket;
  this.httpVersionMajor = this.httpVersionMinor = this.httpVersion = null;
  this.complete = this.aborted = this.upgrade = false;
  this.rawHeaders = [];
  this.rawTrailers = [];
  this.headers = {};
  this.trailers = {};
  this.url = '';
  this.method = this.statusCode = this.statusMessage = null;
}
inherit(IncomingMessage, Readable);

Object.defineProperties(
  IncomingMessage.prototype,
  Object.getOwnPropertyDescriptors({
    get connection() {
      return this.socket;
    },
    set connection(socket) {
      this.socket = socket;
    },
    get headersDistinct() {
      return distinct(this.rawHeaders);
    },
    get trailersDistinct() {
      return distinct(this.rawTrailers);
    },

    setTimeout(delay, callback) {
      if (callback) this.on('timeout', callback);
      this.socket.setTimeout(delay);
      return this;
    },

    _read() {
      if (!this.complete) this.socket?.resume();
    },

    _destroy(error, callback) {
      if (!this.complete || !this.readableEnded) {
        this.aborted = true;
        this.emit('aborted');
      }
      if (!this.complete) this.socket?.destroy();
      callback(this.listenerCount('error') > 0 ? error : null);
    },
  }),
);

/** Takes in what `parseHead` gave, apart from the first line's two words. */
function setHead(message, parts) {
  message.httpVersionMajor = 1;
  message.httpVersionMinor = parts[1];
  message.httpVersion = parts[1] ? '1.1' : '1.0';
  message.rawHeaders = parts.slice(4);
  message.headers = combine(message.rawHeaders);
  return message;
}

function complete(message, trailers) {
  if (trailers.length > 0) Object.assign(message, { rawTrailers: trailers, trailers: combine(trailers) });
  message.complete = true;
  message.push(null);
}

const mentions = (header, word) => header !== undefined && `${header}`.toLowerCase().includes(word);

function wantsKeepAlive({ httpVersionMinor, headers: { connection } }) {
  return httpVersionMinor ? !mentions(connection, 'close') : mentions(connection, 'keep-alive');
}

const connectionReset = (message) => coded(Error, 'ECONNRESET', message);

module.exports = { IncomingMessage, complete, connectionReset, mentions, setHead, wantsKeepAlive };
