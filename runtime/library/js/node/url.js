const { parseHost, toUnicode } = require('native:url');
const { coded, invalidType } = require('web/idl');
const { URL } = require('web/url');
const { percent } = require('web/url/parse');
const { URLSearchParams } = require('web/url/search-params');

const legacy = () => require('internal/url/legacy');
const domainToASCII = (domain) => parseHost(`${domain}`) ?? '';
const domainToUnicode = (domain) => toUnicode(domainToASCII(domain));

function fileURLToPath(given) {
  const url = typeof given === 'string' ? new URL(given) : given;
  if (!url?.href || !url.protocol) throw invalidType('path', 'of type string or an instance of URL');
  if (url.protocol !== 'file:') throw coded('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  if (url.hostname) throw coded('ERR_INVALID_FILE_URL_HOST', 'File URL host must be "localhost" or empty');
  if (/%2f/i.test(url.pathname)) {
    throw coded('ERR_INVALID_FILE_URL_PATH', 'File URL path must not include encoded / characters');
  }
  return decodeURIComponent(url.pathname);
}

function pathToFileURL(path) {
  if (typeof path !== 'string') throw invalidType('path', 'of type string');
  const resolved = require('node:path').resolve(path);
  const slash = path.endsWith('/') && !resolved.endsWith('/') ? '/' : '';
  return new URL(`file://${resolved.replace(/[\0- #%?[-^|~]/g, percent)}${slash}`);
}

function urlToHttpOptions(url) {
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const options = {
    __proto__: null,
    ...url,
    protocol,
    hostname: hostname.replace(/^\[|\]$/g, ''),
    hash,
    search,
    pathname,
    path: `${pathname}${search}`,
    href,
  };
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

function format(given, { auth = true, fragment = true, search = true, unicode = false } = {}) {
  if (!(given instanceof URL)) return legacy().format(given);
  const url = new URL(given);
  if (!auth) url.username = url.password = '';
  if (!fragment) url.hash = '';
  if (!search) url.search = '';
  if (!unicode || !url.hostname) return url.href;
  const start = url.href.indexOf(url.username || url.password ? '@' : '//');
  return (
    url.href.slice(0, start) + url.href.slice(start).replace(url.hostname, () => toUnicode(url.hostname))
  );
}

module.exports = {
  get Url() {
    return legacy().Url;
  },
  get URLPattern() {
    return require('web/url-pattern').URLPattern;
  },
  parse: (...args) => legacy().parse(...args),
  resolve: (from, to) => legacy().resolve(from, to).href,
  resolveObject: (from, to) => legacy().resolve(from, to),
  format,
  URL,
  URLSearchParams,
  domainToASCII,
  domainToUnicode,
  pathToFileURL,
  fileURLToPath,
  urlToHttpOptions,
};
