// Hands the server's requests to a `fetch` handler, and its responses back.

const native = require('native:http');
const { Body, checkedChunk } = require('web/http/body');
const { Request } = require('web/http/request');
const { partsOf } = require('web/http/response');
const { INTERNAL } = require('web/idl');

/** What the URL parser could change. */
const IRREGULAR = /["#'<>\\^`{}]|\/\.|%2e/i;

/**
 * One request. `head` has a line each for the URL and the peer, and then for each header's name and value.
 */
class Exchange {
  #head;
  #url;
  #list;
  #aborter;
  options;

  constructor(id, method, head, content) {
    this.id = id;
    this.method = method;
    this.#head = head;
    this.body = content === undefined ? undefined : incomingBody(content);
  }

  get url() {
    if (this.#url === undefined) {
      const url = this.#head.slice(0, this.#head.indexOf('\n'));
      this.#url = IRREGULAR.test(url) ? require('web/url/parse').parse(url).href : url;
    }
    return this.#url;
  }

  get peer() {
    return this.#head.split('\n', 2)[1];
  }
  get list() {
    return (this.#list ??= this.#head.split('\n').slice(2));
  }
  get signal() {
    return (this.#aborter ??= new AbortController()).signal;
  }

  /** To give up because the client has gone is no failure. */
  report(error) {
    const signal = this.#aborter?.signal;
    if (!signal?.aborted || error !== signal.reason) console.error(error);
  }

  /** The client has gone before the end of the response. */
  abort() {
    (this.#aborter ??= new AbortController()).abort(
      new DOMException('The connection was closed', 'AbortError'),
    );
  }
}

function incomingBody(content) {
  if (content instanceof Uint8Array) return new Body(content);
  return new Body(undefined, undefined, () => require('web/http/transfer').receive(content));
}

/** The handler's second argument. */
class ConnectionInfo {
  #exchange;

  constructor(exchange) {
    this.#exchange = exchange;
  }

  get remoteAddr() {
    const [hostname, port] = this.#exchange.peer.split(' ');
    return { transport: 'tcp', hostname, port: +port };
  }
}

function fail(exchange, error) {
  native.respond(exchange.id, 500, '', undefined, 'text/plain;charset=UTF-8', 'Internal Server Error\n');
  exchange.report(error);
}

const toChunk = (chunk) => (typeof chunk === 'string' ? chunk : checkedChunk(chunk));

function stream(exchange, reader, outbox) {
  require('web/http/transfer')
    .transmit(reader, outbox, toChunk)
    .then(
      (isComplete) => isComplete || exchange.abort(),
      (error) => exchange.report(error),
    );
}

function reply(exchange, response) {
  try {
    const parts = partsOf(response);
    if (parts === undefined || parts.status === 0)
      throw new TypeError('The fetch handler must give a Response');
    const { body } = parts;
    const taken = body?.take();
    const isStreamed = body !== undefined && body.content === undefined;
    const content = isStreamed ? native.outbox() : taken;
    native.respond(exchange.id, parts.status, parts.statusText, parts.list, body?.type, content);
    if (isStreamed) stream(exchange, taken, content);
  } catch (error) {
    fail(exchange, error);
  }
}

async function replyLater(exchange, promise) {
  try {
    reply(exchange, await promise);
  } catch (error) {
    fail(exchange, error);
  }
}

/**
 * The function that the server calls for each request. It gives the exchange if the answer is still to come.
 */
function dispatcher(exports) {
  const service = exports?.default ?? exports;
  if (typeof service?.fetch !== 'function') {
    throw new TypeError('The module must have a default export with a fetch method');
  }
  return (id, method, head, content) => {
    const exchange = new Exchange(id, method, head, content);
    let result;
    try {
      result = service.fetch(new Request(INTERNAL, exchange), new ConnectionInfo(exchange));
    } catch (error) {
      return fail(exchange, error);
    }
    if (partsOf(result) !== undefined) return reply(exchange, result);
    replyLater(exchange, result);
    return exchange;
  };
}

module.exports = { dispatcher };
