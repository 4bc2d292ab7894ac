const { Body, addType, extractBody, mixInBody } = require('web/http/body');
const { Headers, listFrom } = require('web/http/headers');
const { INTERNAL, dictionary, expose, required } = require('web/idl');

const isRedirect = (status) =>
  status === 301 || status === 302 || status === 303 || status === 307 || status === 308;
const forbidsBody = (status) => status === 204 || status === 205 || status === 304;

/** The parts of a Response, or `undefined` for anything else. */
let partsOf;

class Parts {
  statusText = '';
  /** Absent while the only header is the body's type. */
  list;
  /** For a response that a script did not put together: `type`, `url` and `redirected`. */
  provenance;

  constructor(status, body) {
    this.status = status;
    this.body = body;
  }

  get headerList() {
    if (!this.list) addType((this.list = []), this.body);
    return this.list;
  }
}

function readParts(body, init) {
  const parts = new Parts(200, body);
  if (init === undefined) return parts;
  const { headers, status, statusText } = dictionary(init, 'init');
  if (status !== undefined) parts.status = status & 0xffff;
  if (parts.status < 200 || parts.status > 599) {
    throw new RangeError('init["status"] must be in the range of 200 to 599, inclusive.');
  }
  if (statusText !== undefined) parts.statusText = `${statusText}`;
  if (parts.statusText && /[^\t -~\x80-\xff]/.test(parts.statusText))
    throw new TypeError('Invalid statusText');
  if (body && forbidsBody(parts.status)) {
    throw new TypeError(`Response constructor: Invalid response status code ${parts.status}`);
  }
  if (headers !== undefined) addType((parts.list = listFrom(headers)), body);
  return parts;
}

/** A response whose headers cannot be changed. */
function sealedResponse(status, statusText, list, body, provenance) {
  return new Response(INTERNAL, Object.assign(new Parts(status, body), { statusText, list, provenance }));
}

class Response {
  #parts;
  #headers;

  constructor(body = null, init = undefined) {
    this.#parts = body === INTERNAL ? init : readParts(body === null ? undefined : extractBody(body), init);
  }

  static {
    partsOf = (value) =>
      typeof value === 'object' && value !== null && #parts in value ? value.#parts : undefined;
    mixInBody(this, (response) => response.#parts.body);
  }

  static error() {
    return sealedResponse(0, '', [], undefined, { type: 'error' });
  }

  static redirect(url, status = 302) {
    required(arguments.length, 'url');
    const { href } = require('web/http/request').absoluteUrl(`${url}`);
    if (!isRedirect(+status)) throw new RangeError(`Invalid status code ${status}`);
    return sealedResponse(+status, '', ['location', href], undefined, {});
  }

  static json(data, init = undefined) {
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError('Value is not JSON serializable');
    return new Response(INTERNAL, readParts(new Body(text, 'application/json'), init));
  }

  get type() {
    return this.#parts.provenance?.type ?? 'default';
  }
  get url() {
    return this.#parts.provenance?.url ?? '';
  }
  get redirected() {
    return this.#parts.provenance?.redirected ?? false;
  }
  get status() {
    return this.#parts.status;
  }
  get ok() {
    return this.#parts.status >= 200 && this.#parts.status <= 299;
  }
  get statusText() {
    return this.#parts.statusText;
  }

  get headers() {
    return (this.#headers ??= new Headers(
      INTERNAL,
      this.#parts.headerList,
      this.#parts.provenance !== undefined,
    ));
  }

  clone() {
    const parts = this.#parts;
    const own = { list: parts.headerList.slice(), body: parts.body?.clone() };
    return new Response(INTERNAL, Object.assign(new Parts(), parts, own));
  }
}
expose(Response, ['status', 'statusText', 'headers', 'body', 'bodyUsed', 'ok', 'redirected', 'type', 'url']);

module.exports = { Response, forbidsBody, isRedirect, partsOf, sealedResponse };
