// The lenient URL functions that Node.js had before the URL class.

const { parseHost } = require('native:url');
const { coded, invalidType } = require('web/idl');
const { percent } = require('web/url/parse');

const SLASHED = new Set(['http:', 'https:', 'ftp:', 'gopher:', 'file:', 'ws:', 'wss:']);

class Url {
  protocol = null;
  slashes = null;
  auth = null;
  host = null;
  port = null;
  hostname = null;
  hash = null;
  search = null;
  query = null;
  pathname = null;
  path = null;
  href = null;

  parse(...args) {
    return Object.assign(this, parse(...args));
  }
  format() {
    return format(this);
  }
  resolve(to) {
    return resolve(this, to).href;
  }
  resolveObject(to) {
    return resolve(this, to);
  }
}

/** The text before the first match of `pattern`, and that from it on. */
function cut(text, pattern) {
  const index = text.search(pattern);
  return index < 0 ? [text, ''] : [text.slice(0, index), text.slice(index)];
}

/** Reads the credentials, the host and the port, and gives what follows them. */
function readAuthority(url, text, input) {
  const invalid = () => Object.assign(coded('ERR_INVALID_URL', 'Invalid URL'), { input });
  const [spaced, tail] = cut(text, /[/?#]/);
  const authority = spaced.replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  const [host, stray] = cut(authority.slice(at + 1), /[ "%';<>\\^`{|}]/);
  const [name, port] = cut(host.toLowerCase(), /:\d*$/);
  const isBracketed = name.startsWith('[') && name.endsWith(']');
  if (!isBracketed && name.includes(':')) throw coded('ERR_INVALID_ARG_VALUE', 'Invalid port in url');
  const hostname = /[^\0-\x7f]/.test(name) ? parseHost(name) : name;
  if (hostname === undefined || /[\0[\]]/.test(isBracketed ? name.slice(1, -1) : name)) throw invalid();
  url.port = port.slice(1) || null;
  url.host = url.port ? hostname + port : hostname;
  url.hostname = isBracketed ? hostname.slice(1, -1) : hostname;
  const rest = stray + tail;
  return isBracketed && !rest.startsWith('/') ? `/${rest}` : rest;
}

function finish(url) {
  if (SLASHED.has(url.protocol) && url.hostname && !url.pathname) url.pathname = '/';
  url.path = (url.pathname ?? '') + (url.search ?? '') || null;
  url.href = format(url);
  return url;
}

function parse(input, parsesQuery = false, slashesDenoteHost = false) {
  if (input instanceof Url) return input;
  if (typeof input !== 'string') throw invalidType('url', 'of type string');
  const url = new Url();
  const [front, back] = cut(input.trim(), /[?#]/);
  let rest = front.replaceAll('\\', '/') + back;
  const isPlainPath = !slashesDenoteHost && /^\/(?!\/\/)[^\s#@]*$/.test(rest);
  url.protocol = /^[a-z\d.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
  rest = rest.slice(url.protocol?.length ?? 0);
  const isScript = url.protocol === 'javascript:';
  if (
    !isScript &&
    rest.startsWith('//') &&
    (url.protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))
  ) {
    url.slashes = true;
    rest = rest.slice(2);
  }
  if (!isScript && (url.slashes || (url.protocol && !SLASHED.has(url.protocol)))) {
    rest = readAuthority(url, rest, input);
  }
  if (!isScript && !isPlainPath) rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, percent);
  const [target, hash] = cut(rest, /#/);
  const [pathname, search] = cut(target, /\?/);
  Object.assign(url, { hash: hash || null, search: search || null, pathname: pathname || null });
  if (parsesQuery) url.query = require('node:querystring').parse(search.slice(1));
  else if (search) url.query = search.slice(1);
  return finish(url);
}

function formatHost({ auth, host, hostname, port }) {
  if (!host && !hostname) return '';
  const credentials = auth ? `${encodeURIComponent(auth).replaceAll('%3A', ':')}@` : '';
  if (host) return credentials + host;
  const name = hostname.includes(':') && !hostname.startsWith('[') ? `[${hostname}]` : hostname;
  return credentials + name + (port ? `:${port}` : '');
}

const prefixed = (prefix, text) => (text && !text.startsWith(prefix) ? prefix + text : text || '');

function format(url) {
  if (typeof url === 'string') return parse(url).href;
  if (typeof url !== 'object' || url === null) throw invalidType('urlObject', 'one of type object or string');
  const protocol = url.protocol && !url.protocol.endsWith(':') ? `${url.protocol}:` : url.protocol || '';
  const host = formatHost(url);
  const hasSlashes = url.slashes || (SLASHED.has(protocol) && host);
  const pathname = (url.pathname || '').replace(/[#?]/g, percent);
  const query =
    typeof url.query === 'object' && url.query ? require('node:querystring').stringify(url.query) : '';
  const search = prefixed('?', url.search || query).replaceAll('#', '%23');
  const start = hasSlashes || protocol === 'file:' ? '//' : '';
  return (
    protocol +
    start +
    host +
    (hasSlashes ? prefixed('/', pathname) : pathname) +
    search +
    prefixed('#', url.hash)
  );
}

/** A relative path keeps the `..` that it cannot resolve. */
function withoutDots(path) {
  const isRooted = path.startsWith('/');
  const given = path.split('/').slice(isRooted ? 1 : 0);
  const kept = [];
  for (const segment of given) {
    if (segment === '..' && (isRooted || (kept.length > 0 && kept.at(-1) !== '..'))) kept.pop();
    else if (segment !== '.') kept.push(segment);
  }
  if (given.at(-1) === '.' || given.at(-1) === '..') kept.push('');
  return (isRooted ? '/' : '') + kept.join('/');
}

function resolve(from, to) {
  const [base, url] = [from, to].map((each) => Object.assign(new Url(), parse(each, false, true)));
  if (url.protocol && url.protocol !== base.protocol) return url;
  url.protocol = base.protocol;
  if (url.host) {
    if (url.host === base.host) url.auth ??= base.auth;
  } else {
    const { slashes, auth, host, port, hostname, pathname, search, query } = base;
    Object.assign(url, { slashes, auth, host, port, hostname });
    if (!url.pathname) Object.assign(url, { pathname }, !url.search && { search, query });
    else if (!url.pathname.startsWith('/'))
      url.pathname = folderOf(pathname ?? (host ? '/' : '')) + url.pathname;
  }
  url.pathname &&= withoutDots(url.pathname);
  return finish(url);
}

const folderOf = (path) => path.slice(0, path.lastIndexOf('/') + 1);

module.exports = { Url, format, parse, resolve };
