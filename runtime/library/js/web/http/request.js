const { headerName } = require('native:http');
const { addType, extractBody, mixInBody } = require('web/http/body');
const { Headers, listFrom } = require('web/http/headers');
const { INTERNAL, choice, dictionary, expose, isObject, required } = require('web/idl');

// For each option, its default and then its other values. Only `redirect` and `integrity` change what is
// sent.
const CHOICES = {
  mode: ['cors', 'same-origin', 'no-cors'],
  credentials: ['same-origin', 'omit', 'include'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'manual', 'error'],
  referrerPolicy: [
    '',
    'no-referrer',
    'no-referrer-when-downgrade',
    'same-origin',
    'origin',
    'strict-origin',
    'origin-when-cross-origin',
    'strict-origin-when-cross-origin',
    'unsafe-url',
  ],
  duplex: ['half'],
};
const DEFAULTS = {
  ...Object.fromEntries(Object.entries(CHOICES).map(([name, values]) => [name, values[0]])),
  referrer: 'about:client',
  integrity: '',
  keepalive: false,
};

/**
 * The parts of a Request: `method`, `url`, `list`, `body`, `signal` and `options`. The server supplies an
 * object that makes them on demand.
 */
let partsOf;

function checkedMethod(given) {
  const method = `${given}`;
  const upper = method.toUpperCase();
  if (headerName(method) === undefined) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (['CONNECT', 'TRACE', 'TRACK'].includes(upper))
    throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return ['DELETE', 'GET', 'HEAD', 'OPTIONS', 'POST', 'PUT'].includes(upper) ? upper : method;
}

function absoluteUrl(text) {
  const url = require('web/url/parse').parse(text);
  if (!url) throw new TypeError(`Failed to parse URL from ${text}`);
  return url;
}

function checkedUrl(input) {
  const url = absoluteUrl(`${input}`);
  if (url.hasCredentials)
    throw new TypeError('Request cannot be constructed from a URL that includes credentials');
  return url.href;
}

function readOptions(init, inherited) {
  const options = { ...(inherited ?? DEFAULTS) };
  for (const name in CHOICES) {
    if (init[name] !== undefined) options[name] = choice(init[name], name, CHOICES[name]);
  }
  if (init.referrer !== undefined)
    options.referrer = `${init.referrer}` && absoluteUrl(`${init.referrer}`).href;
  if (init.integrity !== undefined) options.integrity = `${init.integrity}`;
  if (init.keepalive !== undefined) options.keepalive = !!init.keepalive;
  return options;
}

function readParts(input, init) {
  const parent = partsOf(input);
  const url = parent ? parent.url : checkedUrl(input);
  const method = init.method === undefined ? (parent?.method ?? 'GET') : checkedMethod(init.method);
  const list = init.headers === undefined ? (parent?.list.slice() ?? []) : listFrom(init.headers);
  const signal = (init.signal === undefined ? parent?.signal : init.signal) ?? undefined;
  if (signal !== undefined) require('web/abort').checkSignal(signal, 'init.signal');
  const options = readOptions(init, parent?.options);
  const given = init.body ?? undefined;
  if ((given !== undefined || parent?.body) && (method === 'GET' || method === 'HEAD')) {
    throw new TypeError('Request with GET/HEAD method cannot have body.');
  }
  const body = given === undefined ? parent?.body?.move() : extractBody(given);
  addType(list, body);
  return { method, url, list, body, signal, options };
}

class Request {
  #parts;
  #headers;
  #signal;

  constructor(input, init = undefined) {
    if (input === INTERNAL) {
      this.#parts = init;
    } else {
      required(arguments.length, 'input');
      this.#parts = readParts(input, dictionary(init, 'init'));
    }
  }

  static {
    partsOf = (request) => (isObject(request) && #parts in request ? request.#parts : undefined);
    mixInBody(this, (request) => request.#parts.body);
    for (const name in DEFAULTS) {
      const get = function () {
        return (this.#parts.options ?? DEFAULTS)[name];
      };
      Object.defineProperty(this.prototype, name, { get, configurable: true });
    }
  }

  get method() {
    return this.#parts.method;
  }
  get url() {
    return this.#parts.url;
  }
  get headers() {
    return (this.#headers ??= new Headers(INTERNAL, this.#parts.list));
  }
  get destination() {
    return '';
  }
  get isReloadNavigation() {
    return false;
  }
  get isHistoryNavigation() {
    return false;
  }

  get signal() {
    return (this.#signal ??= this.#parts.signal ?? new (require('web/abort').AbortSignal)(INTERNAL));
  }

  clone() {
    const { method, url, list, body, signal, options } = this.#parts;
    return new Request(INTERNAL, { method, url, list: list.slice(), body: body?.clone(), signal, options });
  }
}
expose(Request, [
  'method',
  'url',
  'headers',
  'destination',
  'referrer',
  'referrerPolicy',
  'mode',
  'credentials',
  'cache',
  'redirect',
  'integrity',
  'keepalive',
  'isReloadNavigation',
  'isHistoryNavigation',
  'signal',
]);

module.exports = { Request, absoluteUrl, partsOf };
