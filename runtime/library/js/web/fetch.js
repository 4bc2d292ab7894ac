const native = require('native:http');
const { Body } = require('web/http/body');
const { valueIn } = require('web/http/headers');
const { Request, partsOf } = require('web/http/request');
const { forbidsBody, isRedirect, sealedResponse } = require('web/http/response');
const { failStream, receive, transmit } = require('web/http/transfer');
const { indexOf, remove } = require('web/pairs');
const { parse, percent } = require('web/url/parse');

const MAX_REDIRECTS = 20;
const MAX_CODINGS = 5;
const DEFAULT_HEADERS = { accept: '*/*', 'user-agent': native.userAgent, 'accept-encoding': 'gzip, deflate' };
const BODY_HEADERS = [
  'content-encoding',
  'content-language',
  'content-length',
  'content-location',
  'content-type',
];
const CREDENTIAL_HEADERS = ['authorization', 'cookie', 'proxy-authorization'];
/** A body in any other coding is passed on as it came. */
const FORMATS = new Map([
  ['gzip', 'gzip'],
  ['x-gzip', 'gzip'],
  ['deflate', 'deflate'],
]);

const failure = (cause) => new TypeError('fetch failed', { cause });
const refusal = (message) => failure(new Error(message));
const listen = (signal, step) => (signal ? require('web/abort').onAbort(signal, step) : undefined);

/** Sends one request, and gives the head of its response. The body will arrive at `inbox`. */
async function send({ method, list, signal }, url, content, inbox) {
  signal?.throwIfAborted();
  const isStreamed = content?.read !== undefined;
  const body = isStreamed ? native.outbox() : content;
  // A missing permission is thrown from here, as it is.
  const sent = native.send(
    inbox,
    method,
    `${url.origin}${url.target.replace(/["<>`]/g, percent)}`,
    list,
    body,
  );
  const { promise, resolve, reject } = Promise.withResolvers();
  const stop = (error) => {
    reject(error);
    native.cancel(inbox);
  };
  sent.then(resolve, (cause) => reject(failure(cause)));
  if (isStreamed) transmit(content, body).catch((cause) => stop(failure(cause)));
  const stopListening = listen(signal, stop);
  return promise.finally(stopListening);
}

/** The headers that describe the compressed form go with it, so that the response can be passed on. */
function decompressed(stream, list) {
  const codings = valueIn(list, 'content-encoding')?.toLowerCase().split(',') ?? [];
  const formats = codings.map((coding) => FORMATS.get(coding.trim()));
  if (formats.length === 0 || formats.includes(undefined)) return stream;
  if (formats.length > MAX_CODINGS) throw refusal('too many content encodings');
  remove(list, 'content-encoding');
  remove(list, 'content-length');
  return formats.reduceRight((input, format) => input.pipeThrough(new DecompressionStream(format)), stream);
}

function responseBody({ method, signal }, status, list, inbox) {
  if (method === 'HEAD' || forbidsBody(status)) return native.cancel(inbox);
  const stream = receive(inbox, () => stopListening?.());
  const abort = (reason) => {
    failStream(stream, reason);
    native.cancel(inbox);
  };
  const stopListening = listen(signal, abort);
  if (signal?.aborted) abort(signal.reason);
  return Body.ofStream(valueIn(list, 'content-length') === '0' ? stream : decompressed(stream, list));
}

/** Changes `request` for its next hop, and gives the URL of that. */
function follow(request, from, status, location) {
  // A header's characters are bytes, which here are UTF-8.
  const url = parse(
    location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`),
    from,
  );
  if (!url) throw refusal('the redirect has an invalid URL');
  if (url.hasCredentials) throw refusal('the redirect has credentials in its URL');
  const { method, list } = request;
  if (status === 303 ? method !== 'GET' && method !== 'HEAD' : status <= 302 && method === 'POST') {
    Object.assign(request, { method: 'GET', body: undefined });
    for (const name of BODY_HEADERS) remove(list, name);
  }
  if (request.body && request.body.content === undefined)
    throw refusal('a streamed body cannot be sent again');
  if (url.origin !== from.origin) for (const name of CREDENTIAL_HEADERS) remove(list, name);
  return url;
}

function fetchData(url, { method }) {
  try {
    const { type, bytes } = require('web/http/data-url').readDataUrl(url);
    const body = method === 'HEAD' ? undefined : new Body(bytes);
    return sealedResponse(200, 'OK', ['content-type', type], body, {
      type: 'basic',
      url: url.withoutFragment,
    });
  } catch (cause) {
    throw failure(cause);
  }
}

async function fetchHttp(start, request) {
  for (const name in DEFAULT_HEADERS) {
    if (indexOf(request.list, name) < 0) request.list.push(name, DEFAULT_HEADERS[name]);
  }
  // The URL alone says where the request goes, even when the headers come from another request.
  remove(request.list, 'host');
  const content = request.body?.take();
  for (let url = start, hops = 0; hops <= MAX_REDIRECTS; hops++) {
    if (url.scheme !== 'http' && url.scheme !== 'https') throw refusal('unknown scheme');
    const inbox = native.inbox();
    const [status, statusText, head] = await send(request, url, request.body && content, inbox);
    const list = head.split('\n').slice(1);
    const location = isRedirect(status) ? valueIn(list, 'location') : null;
    if (location === null || request.options.redirect === 'manual') {
      const provenance = { type: 'basic', url: url.withoutFragment, redirected: hops > 0 };
      return sealedResponse(status, statusText, list, responseBody(request, status, list, inbox), provenance);
    }
    native.cancel(inbox);
    if (request.options.redirect === 'error') throw refusal('unexpected redirect');
    url = follow(request, url, status, location);
  }
  throw refusal('redirect count exceeded');
}

/** Only the strongest kind of digest that is listed counts. */
async function checkIntegrity(response, integrity) {
  const listed = integrity
    .split(/\s+/)
    .map((item) => /^sha(256|384|512)-([\w+/-]*)/i.exec(item))
    .filter(Boolean);
  if (listed.length === 0) return;
  const bits = Math.max(...listed.map(([, size]) => size));
  const digest = new Uint8Array(await crypto.subtle.digest(`SHA-${bits}`, await response.clone().bytes()));
  const spellings = ['base64', 'base64url'].map((alphabet) =>
    digest.toBase64({ alphabet, omitPadding: true }),
  );
  if (!listed.some(([, size, text]) => +size === bits && spellings.includes(text))) {
    throw refusal('integrity mismatch');
  }
}

async function fetch(input, init = undefined) {
  const request = partsOf(new Request(input, init));
  request.signal?.throwIfAborted();
  const url = parse(request.url);
  const response = url.scheme === 'data' ? fetchData(url, request) : await fetchHttp(url, request);
  if (request.options.integrity) await checkIntegrity(response, request.options.integrity);
  return response;
}

module.exports = { fetch };
