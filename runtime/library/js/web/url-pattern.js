const { dictionary, expose, isObject, wellFormed } = require('web/idl');
const { URL } = require('web/url');
const { Component, escapePattern, invalid } = require('web/url-pattern/component');
const { ORDER, split } = require('web/url-pattern/split');
const { DEFAULT_PORTS, escapeOpaque } = require('web/url/parse');

const assigned = (name, value, base = 'https://host.invalid/') =>
  Object.assign(new URL(base), { [name]: value })[name];

function orInvalid(value) {
  if (value === undefined) throw invalid();
  return value;
}

/** Each brings text that is not empty to the form that it has in a URL, or throws. */
const CANONICAL = {
  protocol: (text) => orInvalid(URL.parse(`${text}://host.invalid`)?.protocol.slice(0, -1)),
  username: (text) => assigned('username', text),
  password: (text) => assigned('password', text),
  hostname(text) {
    // A setter ignores what is invalid, which shows when it is tried on two hosts.
    const [one, other] = ['https://a/', 'https://b/'].map((base) => assigned('hostname', text, base));
    return orInvalid(one === other ? one : undefined);
  },
  port(text) {
    const digits = /^\d+/.exec(text.replace(/[\t\n\r]/g, ''))?.[0];
    return orInvalid(digits <= 65535 ? `${+digits}` : undefined);
  },
  // The extra segment keeps the start of a relative piece as it is.
  pathname: (text) =>
    text[0] === '/' ? assigned('pathname', text) : assigned('pathname', `/-${text}`).slice(2),
  search: (text) => assigned('search', `?${text}`, 'x://host').slice(1),
  hash: (text) => assigned('hash', `#${text}`).slice(1),
};
const canonicalAddress = (text) => orInvalid(/^[\da-f[\]:]*$/i.test(text) ? text.toLowerCase() : undefined);
const PUNCTUATION = { protocol: /:$/, search: /^\?/, hash: /^#/ };

const bare = (name, text) => (name in PUNCTUATION ? text.replace(PUNCTUATION[name], '') : text);
const partsOf = (url) => Object.fromEntries(ORDER.map((name) => [name, bare(name, url[name])]));
const matchesSpecial = (protocol) => DEFAULT_PORTS.keys().some((scheme) => protocol.match(scheme));

function readInit(given) {
  const init = dictionary(given, 'input');
  const names = [...ORDER, 'baseURL'].filter((name) => init[name] !== undefined);
  return Object.fromEntries(names.map((name) => [name, wellFormed(init[name])]));
}

/** The given parts, and those before them from the base URL. */
function resolve(init, isPattern) {
  const parts = {};
  const base = init.baseURL === undefined ? undefined : partsOf(new URL(init.baseURL));
  const inherit = (text) => (isPattern ? escapePattern(text) : text);
  let inherits = base !== undefined;
  let inheritsCredentials = inherits && !isPattern && !('hostname' in init) && !('port' in init);
  for (const name of ORDER) {
    const isCredential = name === 'username' || name === 'password';
    if (name in init) {
      parts[name] = bare(name, init[name]);
      inheritsCredentials = false;
      inherits &&= isCredential;
    } else if (isCredential ? inheritsCredentials : inherits) {
      parts[name] = inherit(base[name]);
    }
  }
  if (
    base?.pathname[0] === '/' &&
    'pathname' in init &&
    !(isPattern ? /^[\\{]?\// : /^\//).test(init.pathname)
  ) {
    parts.pathname = inherit(base.pathname.slice(0, base.pathname.lastIndexOf('/') + 1)) + init.pathname;
  }
  return parts;
}

function withoutDefaultPort(parts) {
  if (parts.port && parts.port === DEFAULT_PORTS.get(parts.protocol)) parts.port = '';
  return parts;
}

function compile(parts, ignoreCase) {
  const component = (name, encode, options) =>
    new Component(parts[name] ?? '*', encode ?? CANONICAL[name], options);
  const protocol = component('protocol');
  const isAddress = /^[{\\]?\[./.test(parts.hostname ?? '');
  return {
    protocol,
    username: component('username'),
    password: component('password'),
    hostname: component('hostname', isAddress ? canonicalAddress : undefined, { delimiter: '.' }),
    port: component('port'),
    pathname: matchesSpecial(protocol)
      ? component('pathname', undefined, { delimiter: '/', prefix: '/', ignoreCase })
      : component('pathname', escapeOpaque, { ignoreCase }),
    search: component('search', undefined, { ignoreCase }),
    hash: component('hash', undefined, { ignoreCase }),
  };
}

/** The parts of the URL that `init` describes, or `undefined` if there can be none. */
function describedParts(init) {
  try {
    const parts = resolve(init, false);
    for (const name of ORDER) {
      const isOpaque = name === 'pathname' && parts.protocol && !DEFAULT_PORTS.has(parts.protocol);
      parts[name] = parts[name] ? (isOpaque ? escapeOpaque : CANONICAL[name])(parts[name]) : '';
    }
    return withoutDefaultPort(parts);
  } catch {
    return undefined;
  }
}

const isInit = (input) =>
  input === undefined || input === null || (isObject(input) && !(input instanceof URL));

class URLPattern {
  #components;

  constructor(input = undefined, second = undefined, third = undefined) {
    const hasBase = !isInit(second) || third !== undefined;
    const { ignoreCase = false } = dictionary(hasBase ? third : second, 'options');
    const isSpecial = (protocol) => matchesSpecial(new Component(protocol, CANONICAL.protocol));
    const init = isInit(input) ? readInit(input) : split(wellFormed(input), isSpecial);
    if (isInit(input) ? hasBase : !hasBase && !('protocol' in init)) throw invalid();
    if (hasBase) init.baseURL = wellFormed(second);
    this.#components = compile(withoutDefaultPort(resolve(init, true)), ignoreCase);
  }

  static {
    for (const name of ORDER) {
      const get = function () {
        return this.#components[name].pattern;
      };
      Object.defineProperty(this.prototype, name, { get, configurable: true });
    }
  }

  get hasRegExpGroups() {
    return ORDER.some((name) => this.#components[name].hasRegExp);
  }

  test(input = undefined, base = undefined) {
    return this.exec(input, base) !== null;
  }

  exec(input = undefined, base = undefined) {
    if (isInit(input) && base !== undefined) throw new TypeError('A base URL goes only with a string');
    const inputs = isInit(input)
      ? [readInit(input)]
      : (base === undefined ? [input] : [input, base]).map(wellFormed);
    const url = isInit(input) ? undefined : URL.parse(...inputs);
    const parts = url === undefined ? describedParts(inputs[0]) : url && partsOf(url);
    const result = { inputs };
    const matches =
      parts && ORDER.every((name) => (result[name] = this.#components[name].match(parts[name])));
    return matches ? result : null;
  }
}
expose(URLPattern, [...ORDER, 'hasRegExpGroups']);

module.exports = { URLPattern };
