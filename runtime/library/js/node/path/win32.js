const { dissection, simplify, stepsBetween } = require('internal/path/common');
const { validateString } = require('internal/validate');

const SEPARATOR = /[\\/]/;
/** A share or a drive, if there is one, and then the separator that makes the path absolute. */
const ROOT = /^(?:[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)|([a-z]:))?([\\/])?/i;

const isSame = (left, right) => left.toLowerCase() === right.toLowerCase();

function split(path) {
  const [root, server, share, drive = '', slash] = ROOT.exec(path);
  if (server === '.' || server === '?')
    return { device: `\\\\${server}`, isRooted: true, rest: path.slice(4) };
  const device = server ? `\\\\${server}\\${share}` : drive;
  return { device, isRooted: Boolean(server || slash), rest: path.slice(root.length) };
}

const tidy = (rest, isRooted) => simplify(rest.split(SEPARATOR), !isRooted).join('\\');

function normalize(path) {
  validateString(path, 'path');
  const { device, isRooted, rest } = split(path);
  let tail = tidy(rest, isRooted) || (isRooted ? '' : '.');
  if (tail && SEPARATOR.test(path.at(-1) ?? '')) tail += '\\';
  // A relative path must not turn into one with a drive.
  if (!isRooted && !device && /^[a-z]:|:(?:\\|$)/i.test(tail)) return `.\\${tail}`;
  return `${device}${isRooted ? '\\' : ''}${tail}`;
}

function join(...paths) {
  for (const path of paths) validateString(path, 'path');
  const parts = paths.filter(Boolean);
  const joined = parts.join('\\');
  return normalize(/^[\\/]{2}[^\\/]/.test(parts[0] ?? '') ? joined : joined.replace(/^[\\/]{2,}/, '\\'));
}

function resolve(...paths) {
  let [device, isRooted, rest] = ['', false, ''];
  for (let index = paths.length - 1; index >= -1 && !(isRooted && device); index--) {
    const path = index < 0 ? process.cwd() : paths[index];
    validateString(path, `paths[${index}]`);
    const part = split(path);
    if (part.device && device && !isSame(part.device, device)) continue;
    device ||= part.device;
    if (!isRooted) [rest, isRooted] = [`${part.rest}\\${rest}`, part.isRooted];
  }
  return `${device}${isRooted ? '\\' : ''}${tidy(rest, isRooted)}` || '.';
}

function isAbsolute(path) {
  validateString(path, 'path');
  return split(path).isRooted;
}

function relative(from, to) {
  validateString(from, 'from');
  validateString(to, 'to');
  const names = (path) => resolve(path).split('\\').filter(Boolean);
  const [start, end] = [names(from), names(to)];
  if (start.length > 0 && end.length > 0 && !isSame(start[0], end[0])) return resolve(to);
  return stepsBetween(start, end, isSame).join('\\');
}

function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const full = resolve(path);
  if (/^\\\\[^?.]/.test(full)) return `\\\\?\\UNC\\${full.slice(2)}`;
  return /^[a-z]:\\/i.test(full) ? `\\\\?\\${full}` : full;
}

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  ...dissection({
    sep: '\\',
    isSeparator: (code) => code === 47 || code === 92,
    rootLength: (path) => ROOT.exec(path)[0].length,
    prefixLength: (path) => (/^[a-z]:/i.test(path) ? 2 : 0),
  }),
  delimiter: ';',
  posix: require('node:path'),
};
module.exports.win32 = module.exports;
