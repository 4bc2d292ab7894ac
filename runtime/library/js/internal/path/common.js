// What the paths of POSIX and of Windows have in common.

const check = require('internal/validate');

/** Removes `.`, empty names, and `..` with what is before it. */
function simplify(names, mayClimb) {
  const kept = [];
  for (const name of names) {
    if (name === '' || name === '.') continue;
    if (name !== '..') kept.push(name);
    else if (kept.length > 0 && kept[kept.length - 1] !== '..') kept.pop();
    else if (mayClimb) kept.push(name);
  }
  return kept;
}

/** The steps from one list of names to another. */
function stepsBetween(from, to, isSame) {
  let shared = 0;
  while (shared < from.length && shared < to.length && isSame(from[shared], to[shared])) shared++;
  return [...from.slice(shared).fill('..'), ...to.slice(shared)];
}

function extensionOf(base) {
  const dot = base.lastIndexOf('.');
  return dot <= 0 || base === '..' ? '' : base.slice(dot);
}

/** The functions that take a path apart. `prefixLength` is that of a drive, which is no part of any name. */
function dissection({ sep, isSeparator, rootLength, prefixLength }) {
  function nameEnd(path, floor) {
    let end = path.length;
    while (end > floor && isSeparator(path.charCodeAt(end - 1))) end--;
    return end;
  }

  function nameStart(path, floor, end) {
    let start = end;
    while (start > floor && !isSeparator(path.charCodeAt(start - 1))) start--;
    return start;
  }

  function lastName(path) {
    check.validateString(path, 'path');
    const floor = prefixLength(path);
    const end = nameEnd(path, floor);
    return path.slice(nameStart(path, floor, end), end);
  }

  function basename(path, suffix) {
    if (suffix !== undefined) check.validateString(suffix, 'suffix');
    const base = lastName(path);
    if (suffix === path) return '';
    return suffix && base !== suffix && base.endsWith(suffix) ? base.slice(0, -suffix.length) : base;
  }

  function dirname(path) {
    check.validateString(path, 'path');
    const floor = rootLength(path);
    const start = nameStart(path, floor, nameEnd(path, floor));
    if (sep === '/' && floor === 1 && start === 2) return '//';
    return path.slice(0, Math.max(start - 1, floor)) || '.';
  }

  function parse(path) {
    check.validateString(path, 'path');
    const floor = rootLength(path);
    const end = nameEnd(path, floor);
    const start = nameStart(path, floor, end);
    const base = path.slice(start, end);
    const ext = extensionOf(base);
    const dir = path.slice(0, Math.max(start - 1, floor));
    return { root: path.slice(0, floor), dir, base, ext, name: base.slice(0, base.length - ext.length) };
  }

  function format(parts) {
    check.validateObject(parts, 'pathObject');
    const dir = parts.dir || parts.root;
    const ext = parts.ext ? `${parts.ext[0] === '.' ? '' : '.'}${parts.ext}` : '';
    const base = parts.base || `${parts.name || ''}${ext}`;
    return !dir ? base : dir === parts.root ? `${dir}${base}` : `${dir}${sep}${base}`;
  }

  function matchesGlob(path, pattern) {
    check.validateString(path, 'path');
    check.validateString(pattern, 'pattern');
    const slashed = (text) => text.replaceAll(sep, '/');
    return require('internal/path/glob')(slashed(path), slashed(pattern));
  }

  return {
    dirname,
    basename,
    extname: (path) => extensionOf(lastName(path)),
    format,
    parse,
    matchesGlob,
    sep,
  };
}

module.exports = { dissection, simplify, stepsBetween };
