// The URL parser and serialiser. A record's parts are kept as they are written out.

const { parseHost } = require('native:url');

const DEFAULT_PORTS = new Map([
  ['http', '80'],
  ['https', '443'],
  ['ws', '80'],
  ['wss', '443'],
  ['ftp', '21'],
  ['file', ''],
]);

const percent = (text) => {
  const code = text.charCodeAt(0);
  return code < 0x80 ? `%${code.toString(16).toUpperCase().padStart(2, '0')}` : encodeURIComponent(text);
};
const escaper = (pattern) => (text) => text.replace(pattern, percent);
const escapeOpaque = escaper(/[\0-\x1f\x7f]|[^\0-\x7f]+/g);
const escapeFragment = escaper(/[\0- "<>`\x7f]|[^\0-\x7f]+/g);
const escapeQuery = escaper(/[\0- "#<>\x7f]|[^\0-\x7f]+/g);
const escapeSpecialQuery = escaper(/[\0- "#'<>\x7f]|[^\0-\x7f]+/g);
const escapePath = escaper(/[\0- "#<>?^`{}\x7f]|[^\0-\x7f]+/g);
const escapeUser = escaper(/[\0- "#/:-@[-^`{-}\x7f]|[^\0-\x7f]+/g);

const DRIVE = /^[a-z][:|]$/i;
const STARTS_WITH_DRIVE = /^[a-z][:|](?:[/\\]|$)/i;
const ROOTED_DRIVE = /^\/[a-z]:(?=\/|$)/i;

/** Such a name needs no conversion, and its last label shows that it is no IPv4 address. */
const isPlainDomain = (text) => /^[\w.-]+$/.test(text) && !/(?:^|\.)\d\w*\.?$/.test(text);

class Record {
  username = '';
  password = '';
  host = null;
  port = '';
  path = '';
  hasOpaquePath = false;
  query = null;
  fragment = null;

  constructor(scheme) {
    this.scheme = scheme;
    this.isSpecial = DEFAULT_PORTS.has(scheme);
  }

  get hostAndPort() {
    return this.port ? `${this.host}:${this.port}` : (this.host ?? '');
  }

  get hasCredentials() {
    return this.username !== '' || this.password !== '';
  }

  get target() {
    return this.query === null ? this.path : `${this.path}?${this.query}`;
  }

  get withoutFragment() {
    if (this.host === null) {
      return `${this.scheme}:${!this.hasOpaquePath && this.path.startsWith('//') ? '/.' : ''}${this.target}`;
    }
    const user = this.hasCredentials ? `${this.username}${this.password && ':'}${this.password}@` : '';
    return `${this.scheme}://${user}${this.hostAndPort}${this.target}`;
  }

  get href() {
    return this.fragment === null ? this.withoutFragment : `${this.withoutFragment}#${this.fragment}`;
  }

  get origin() {
    if (this.scheme === 'blob')
      return /^https?:/i.test(this.path) ? (parse(this.path)?.origin ?? 'null') : 'null';
    return this.isSpecial && this.scheme !== 'file' ? `${this.scheme}://${this.hostAndPort}` : 'null';
  }

  /** In a special URL, a backslash stands for a slash. */
  slashed(text) {
    return this.isSpecial && text.includes('\\') ? text.replaceAll('\\', '/') : text;
  }

  /** Like `setPort`, it changes nothing and gives false if the text is invalid. */
  setHost(text) {
    let host;
    if (text === '') host = this.isSpecial && this.scheme !== 'file' ? undefined : '';
    else if (this.isSpecial && isPlainDomain(text)) host = text.toLowerCase();
    else if (this.isSpecial || text[0] === '[') host = parseHost(text);
    else if (!/[\0\t\n\r #/:<>?@[-^|]/.test(text)) host = escapeOpaque(text);
    if (host === undefined) return false;
    this.host = this.scheme === 'file' && host === 'localhost' ? '' : host;
    return true;
  }

  setPort(digits) {
    if (!/^\d*$/.test(digits) || +digits > 65535) return false;
    const port = digits && `${+digits}`;
    this.port = port === DEFAULT_PORTS.get(this.scheme) ? '' : port;
    return true;
  }

  /** Resolves the segments of `text`, which has no leading slash, against the folder `start`. */
  setPath(start, text) {
    const isFile = this.scheme === 'file';
    if (!isFile && !/(?:^|\/)(?:\.|%2e)/i.test(text)) {
      this.path = `${start}/${escapePath(text)}`;
      return;
    }
    const segments = start.split('/').slice(1);
    const added = escapePath(text).split('/');
    added.forEach((segment, index) => {
      const dots = segment.length <= 6 ? segment.replace(/%2e/gi, '.') : '';
      const isAtDrive = isFile && segments.length === 1 && /^[a-z]:$/i.test(segments[0]);
      if (dots === '..' && !isAtDrive) segments.pop();
      if (dots !== '.' && dots !== '..') {
        segments.push(isFile && segments.length === 0 && DRIVE.test(segment) ? `${segment[0]}:` : segment);
      } else if (index === added.length - 1) {
        segments.push('');
      }
    });
    this.path = `/${segments.join('/')}`;
  }

  setRootedPath(text) {
    if (text === '' && !this.isSpecial) this.path = '';
    else this.setPath('', text[0] === '/' ? text.slice(1) : text);
  }

  setQuery(text) {
    this.query = (this.isSpecial ? escapeSpecialQuery : escapeQuery)(text);
  }
}

/** The text before `index`, and that from it on. */
const cut = (text, index) => (index < 0 ? [text, ''] : [text.slice(0, index), text.slice(index)]);

/** The host, and the port with its colon. */
function splitPort(text) {
  return cut(text, text.indexOf(':', text[0] === '[' ? text.indexOf(']') : 0));
}

function parseAuthority(url, text) {
  const [authority, path] = cut(text, text.indexOf('/'));
  const at = authority.lastIndexOf('@');
  if (at >= 0) {
    const credentials = authority.slice(0, at);
    const [username, password] = cut(credentials, credentials.indexOf(':'));
    url.username = escapeUser(username);
    url.password = escapeUser(password.slice(1));
  }
  const [host, port] = splitPort(authority.slice(at + 1));
  if ((host === '' && authority !== '') || !url.setHost(host) || !url.setPort(port.slice(1))) return false;
  url.setRootedPath(path);
  return true;
}

const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf('/')));

function parseFile(url, text, base) {
  url.host = '';
  if (text.startsWith('//')) {
    const [host, path] = cut(text.slice(2), text.slice(2).indexOf('/'));
    url.setRootedPath(DRIVE.test(host) ? host + path : path);
    return DRIVE.test(host) || url.setHost(host);
  }
  if (!base) {
    url.setRootedPath(text);
    return true;
  }
  url.host = base.host;
  const drive = ROOTED_DRIVE.exec(base.path)?.[0] ?? '';
  const folder = base.path === drive ? drive : folderOf(base.path);
  if (text === '') Object.assign(url, { path: base.path, query: base.query });
  else if (text[0] === '/') url.setPath(STARTS_WITH_DRIVE.test(text.slice(1)) ? '' : drive, text.slice(1));
  else url.setPath(STARTS_WITH_DRIVE.test(text) ? '' : folder, text);
  return true;
}

function parseRelative(url, text, base) {
  const { username, password, host, port, path, query, hasOpaquePath } = base;
  Object.assign(url, { username, password, host, port });
  if (text === '') Object.assign(url, { path, query, hasOpaquePath });
  else if (text[0] === '/') url.setRootedPath(text);
  else url.setPath(folderOf(path), text);
}

/** Everything between the scheme and the query. `base` is absent unless the text may be relative to it. */
function parseHierarchy(url, text, base, hasSuffix) {
  if (url.scheme === 'file') return parseFile(url, text, base);
  if (text.startsWith('//') || (url.isSpecial && !base)) {
    let start = url.isSpecial ? 0 : 2;
    while (url.isSpecial && text[start] === '/') start++;
    return parseAuthority(url, text.slice(start));
  }
  if (base) {
    parseRelative(url, text, base);
  } else if (text[0] === '/') {
    url.setRootedPath(text);
  } else {
    url.hasOpaquePath = true;
    url.path = escapeOpaque(hasSuffix && text.endsWith(' ') ? `${text.slice(0, -1)}%20` : text);
  }
  return true;
}

const withoutBreaks = (text) => text.toWellFormed().replace(/[\t\n\r]/g, '');

function trimmed(text) {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) <= 0x20) start++;
  while (start < end && text.charCodeAt(end - 1) <= 0x20) end--;
  return text.slice(start, end);
}

/** The usual web address: a named host, and no credentials, dot segments or characters to escape. */
const NORMAL =
  /^(https?):\/\/((?:[a-z\d-]+\.)*[a-z][a-z\d-]*)(?::(\d+))?((?:\/(?!\.|%2[eE])[!$-.0-;=@-[\]_a-z|~]*)*)(?:\?([!$-&(-;=?-~]*))?(?:#([!#-;=?-_a-~]*))?$/;

function parseNormal(parts) {
  const url = new Record(parts[1]);
  url.host = parts[2];
  url.path = parts[4] || '/';
  url.query = parts[5] ?? null;
  url.fragment = parts[6] ?? null;
  return parts[3] === undefined || url.setPort(parts[3]) ? url : undefined;
}

/** Gives a record, or `undefined`. */
function parse(input, base = undefined) {
  const parts = NORMAL.exec(input);
  if (parts) return parseNormal(parts);
  const whole = withoutBreaks(trimmed(input));
  const [beforeFragment, fragment] = cut(whole, whole.indexOf('#'));
  const [text, query] = cut(beforeFragment, beforeFragment.indexOf('?'));
  const scheme = /^[a-z][a-z\d+.-]*(?=:)/i.exec(text)?.[0].toLowerCase();
  if (!scheme && (!base || (base.hasOpaquePath && whole[0] !== '#'))) return undefined;
  const url = new Record(scheme ?? base.scheme);
  const usesBase = !scheme || (url.isSpecial && scheme === base?.scheme);
  const rest = url.slashed(scheme ? text.slice(scheme.length + 1) : text);
  if (!parseHierarchy(url, rest, usesBase ? base : undefined, whole.length > text.length)) return undefined;
  if (query) url.setQuery(query.slice(1));
  if (fragment) url.fragment = escapeFragment(fragment.slice(1));
  return url;
}

module.exports = {
  DEFAULT_PORTS,
  escapeFragment,
  escapeOpaque,
  escapeUser,
  parse,
  percent,
  splitPort,
  withoutBreaks,
};
