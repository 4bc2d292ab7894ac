const { INTERNAL, coded, expose, required, wellFormed } = require('web/idl');
const { escapeFragment, escapeUser, parse, splitPort, withoutBreaks } = require('web/url/parse');

function tryParse(input, base) {
  if (base === undefined) return parse(input);
  const parent = parse(base);
  return parent && parse(input, parent);
}

/** The record for a URL that has to be valid. */
function parseOrThrow(input, base = undefined) {
  const record = tryParse(input, base);
  if (record) return record;
  throw Object.assign(coded('ERR_INVALID_URL', 'Invalid URL'), { input }, base !== undefined && { base });
}

const optional = (base) => (base === undefined ? undefined : `${base}`);
const takesCredentials = (url) => !!url.host && url.scheme !== 'file';

function changeHost(url, value, takesPort) {
  if (url.hasOpaquePath) return;
  const [text] = url.slashed(withoutBreaks(value)).split(/[/?#]/, 1);
  const [host, port] = url.scheme === 'file' ? [text, ''] : splitPort(text);
  if (port ? !takesPort || !host : !host && (url.hasCredentials || url.port)) return;
  if (url.setHost(host)) changePort(url, port.slice(1));
}

function changePort(url, text) {
  const digits = /^\d+/.exec(text);
  if (digits) url.setPort(digits[0]);
}

let searchParams;

class URL {
  #record;
  #params;
  /** The parameters have changed, and the query is written when it is next read. */
  #isStale = false;

  constructor(input, base = undefined) {
    required(arguments.length, 'url');
    this.#record = input === INTERNAL ? base : parseOrThrow(`${input}`, optional(base));
  }

  static parse(input, base = undefined) {
    required(arguments.length, 'url');
    const record = tryParse(`${input}`, optional(base));
    return record ? new URL(INTERNAL, record) : null;
  }

  static canParse(input, base = undefined) {
    required(arguments.length, 'url');
    return tryParse(`${input}`, optional(base)) !== undefined;
  }

  get #current() {
    if (this.#isStale) this.#record.query = this.#params.toString() || null;
    this.#isStale = false;
    return this.#record;
  }

  #reloadParams() {
    this.#isStale = false;
    if (this.#params) searchParams.reload(this.#params, this.#record.query);
  }

  toString() {
    return this.#current.href;
  }

  get href() {
    return this.#current.href;
  }
  set href(value) {
    this.#record = parseOrThrow(`${value}`);
    this.#reloadParams();
  }

  get origin() {
    return this.#record.origin;
  }

  get protocol() {
    return `${this.#record.scheme}:`;
  }
  set protocol(value) {
    const url = this.#record;
    const scheme = /^[a-z][a-z\d+.-]*(?=:|$)/i.exec(withoutBreaks(`${value}`))?.[0].toLowerCase();
    if (!scheme || parse(`${scheme}://host`).isSpecial !== url.isSpecial) return;
    if (scheme === 'file' ? url.hasCredentials || url.port : url.scheme === 'file' && !url.host) return;
    url.scheme = scheme;
    url.setPort(url.port);
  }

  get username() {
    return this.#record.username;
  }
  set username(value) {
    if (takesCredentials(this.#record)) this.#record.username = escapeUser(wellFormed(value));
  }

  get password() {
    return this.#record.password;
  }
  set password(value) {
    if (takesCredentials(this.#record)) this.#record.password = escapeUser(wellFormed(value));
  }

  get host() {
    return this.#record.hostAndPort;
  }
  set host(value) {
    changeHost(this.#record, `${value}`, true);
  }

  get hostname() {
    return this.#record.host ?? '';
  }
  set hostname(value) {
    changeHost(this.#record, `${value}`, false);
  }

  get port() {
    return this.#record.port;
  }
  set port(value) {
    const text = `${value}`;
    if (!takesCredentials(this.#record)) return;
    if (text === '') this.#record.port = '';
    else changePort(this.#record, withoutBreaks(text));
  }

  get pathname() {
    return this.#record.path;
  }
  set pathname(value) {
    const url = this.#record;
    const text = url.slashed(withoutBreaks(`${value}`));
    if (!url.hasOpaquePath) url.setRootedPath(url.host === null ? text || '/' : text);
  }

  get search() {
    return this.#current.query ? `?${this.#record.query}` : '';
  }
  set search(value) {
    const text = `${value}`;
    if (text === '') this.#record.query = null;
    else this.#record.setQuery(withoutBreaks(text.replace(/^\?/, '')));
    this.#reloadParams();
  }

  get searchParams() {
    if (!this.#params) {
      searchParams ??= require('web/url/search-params');
      this.#params = new searchParams.URLSearchParams(INTERNAL, () => (this.#isStale = true));
      this.#reloadParams();
    }
    return this.#params;
  }

  get hash() {
    return this.#record.fragment ? `#${this.#record.fragment}` : '';
  }
  set hash(value) {
    const text = `${value}`;
    this.#record.fragment = text === '' ? null : escapeFragment(withoutBreaks(text.replace(/^#/, '')));
  }

  toJSON() {
    return this.#current.href;
  }
}
expose(URL, [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'searchParams',
  'hash',
]);

module.exports = { URL };
