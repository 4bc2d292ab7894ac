const { dissection, simplify, stepsBetween } = require('internal/path/common');
const { validateString } = require('internal/validate');

/** An empty name, `.` or `..`: without one, a path is normal already. */
const IRREGULAR = /\/\/|(?:^|\/)\.\.?(?:\/|$)/;

function normalize(path) {
  validateString(path, 'path');
  if (!IRREGULAR.test(path)) return path || '.';
  const isRooted = path.startsWith('/');
  const rest = simplify(path.split('/'), !isRooted).join('/') || (isRooted ? '' : '.');
  return `${isRooted ? '/' : ''}${rest}${rest && path.endsWith('/') ? '/' : ''}`;
}

function join(...paths) {
  let joined = '';
  for (const path of paths) {
    validateString(path, 'path');
    if (path !== '') joined = joined === '' ? path : `${joined}/${path}`;
  }
  return normalize(joined);
}

function resolve(...paths) {
  let joined = '';
  for (let index = paths.length - 1; index >= -1 && !joined.startsWith('/'); index--) {
    const path = index < 0 ? process.cwd() : paths[index];
    if (typeof path !== 'string') validateString(path, `paths[${index}]`);
    if (path !== '') joined = joined === '' ? path : `${path}/${joined}`;
  }
  const normal = normalize(joined);
  return normal.length > 1 && normal.endsWith('/') ? normal.slice(0, -1) : normal;
}

function isAbsolute(path) {
  validateString(path, 'path');
  return path.startsWith('/');
}

function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const names = (path) => resolve(path).split('/').filter(Boolean);
  return stepsBetween(names(from), names(to), Object.is).join('/');
}

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath: (path) => path,
  ...dissection({
    sep: '/',
    isSeparator: (code) => code === 47,
    rootLength: (path) => (path.startsWith('/') ? 1 : 0),
    prefixLength: () => 0,
  }),
  delimiter: ':',
};
module.exports.posix = module.exports;
require('internal/lazy')(module.exports, { win32: () => require('node:path/win32') });
