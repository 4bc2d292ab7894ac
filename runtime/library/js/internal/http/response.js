// ServerResponse.

const { coded } = require('internal/errors');
const {
  OutgoingMessage,
  attach,
  checkUnsent,
  mergeHeaders,
  storeHead,
  validateHeaderValue,
} = require('internal/http/outgoing');
const { inherit } = require('internal/stream/base');

const STATUS_CODES = require('native:http').reasons();

let date = { second: 0, line: '' };

function dateLine() {
  const second = Math.floor(Date.now() / 1000);
  if (second !== date.second) date = { second, line: `Date: ${new Date(second * 1000).toUTCString()}\r\n` };
  return date.line;
}

function ServerResponse(request) {
  OutgoingMessage.call(this);
  this.req = request;
  this.sendDate = true;
  this._hasBody = request.method !== 'HEAD';
  this._keepAliveTimeout = 0;
  if (request.httpVersionMinor === 0) this.useChunkedEncodingByDefault = false;
}
inherit(ServerResponse, OutgoingMessage);

Object.assign(ServerResponse.prototype, {
  statusCode: 200,
  statusMessage: undefined,

  writeHead(status, reason, headers) {
    checkUnsent(this, 'write');
    const code = status | 0;
    if (code < 100 || code > 999) {
      throw coded(RangeError, 'ERR_HTTP_INVALID_STATUS_CODE', `Invalid status code: ${status}`);
    }
    const hasReason = typeof reason === 'string';
    const phrase = `${hasReason ? reason : this.statusMessage || (STATUS_CODES[code] ?? 'unknown')}`;
    validateHeaderValue('statusMessage', phrase);
    const given = hasReason ? headers : (headers ?? reason);
    if (given) mergeHeaders(this, given);
    this.statusCode = code;
    this.statusMessage = phrase;
    if (code < 200 || code === 204 || code === 304) this._hasBody = false;
    const seconds = Math.floor(this._keepAliveTimeout / 1000);
    const keepAlive = seconds && !this.hasHeader('keep-alive') ? `Keep-Alive: timeout=${seconds}\r\n` : '';
    storeHead(
      this,
      `HTTP/1.1 ${code} ${phrase}`,
      this.sendDate && !this.hasHeader('date') ? dateLine() : '',
      keepAlive,
    );
    return this;
  },

  writeContinue(callback) {
    this.socket?.write('HTTP/1.1 100 Continue\r\n\r\n', callback);
  },

  writeProcessing(callback) {
    this.socket?.write('HTTP/1.1 102 Processing\r\n\r\n', callback);
  },

  assignSocket(socket) {
    socket._httpMessage = this;
    attach(this, socket);
  },

  detachSocket(socket) {
    socket._httpMessage = this.socket = null;
  },

  _implicitHeader() {
    this.writeHead(this.statusCode);
  },

  _destroy(error, callback) {
    if (!this.writableFinished) this.socket?.destroy();
    callback(this.listenerCount('error') > 0 ? error : null);
  },
});

module.exports = { STATUS_CODES, ServerResponse };
