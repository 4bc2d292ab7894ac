// Splits a pattern that is written like a URL into the patterns of its parts.

const { tokenize } = require('web/url-pattern/component');

const ORDER = ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash'];
const GROUPS = ['name', 'regexp', 'close', 'asterisk'];

/** For each token, the character that it is if that can end a part, and else a space. */
function separatorsOf(tokens) {
  let depth = 0;
  return tokens
    .slice(0, -1)
    .map(({ type, value }, index) => {
      if (type === 'open') depth++;
      if (type === 'close' && depth > 0) depth--;
      const isPlain = ['char', 'escaped', 'invalid'].includes(type);
      const startsSearch = type === 'modifier' && value === '?' && !GROUPS.includes(tokens[index - 1]?.type);
      return depth === 0 && (isPlain || startsSearch) && value.length === 1 ? value : ' ';
    })
    .join('');
}

/** `isSpecial` says whether the pattern of a protocol matches one that always has a host and a path. */
function split(text, isSpecial) {
  const tokens = tokenize(text);
  const marks = separatorsOf(tokens);
  const parts = {};
  let position = 0;

  /** Reads what `pattern` matches at the position, of which its group is the part. */
  function read(name, pattern) {
    const found = pattern.exec(marks.slice(position));
    if (!found) return false;
    const [start, end] = found.indices[1].map((index) => tokens[position + index].index);
    parts[name] = text.slice(start, end);
    position += found[0].length;
    return true;
  }

  const hasProtocol = read('protocol', /^([^:]*):/d);
  const special = hasProtocol && isSpecial(parts.protocol);
  const hasSlashes = hasProtocol && marks.startsWith('//', position);
  if (hasSlashes) position += 2;
  if (hasSlashes || special) {
    if (read('username', /^([^:@/?#]*)(?=(?::[^@/?#]*)?@)/d)) {
      read('password', /^:([^@]*)/d);
      position++;
    }
    read('hostname', /^((?:\[[^\]/?#]*\]?|[^:/?#])*)/d);
    if (!read('port', /^:([^/?#]*)/d)) parts.port = '';
  }
  read('pathname', 'hostname' in parts ? /^(\/[^?#]*)/d : hasProtocol ? /^([^?#]*)/d : /^([^?#]+|$)/d);
  read('search', /^\?([^#]*)/d);
  read('hash', /^#(.*)/ds);

  // A part that is left out between two that are given is empty, and not a wildcard.
  const given = ORDER.filter((name) => name in parts).map((name) => ORDER.indexOf(name));
  for (const name of ['hostname', 'pathname', 'search']) {
    const place = ORDER.indexOf(name);
    if (given[0] < place && place < given.at(-1)) parts[name] ??= name === 'pathname' && special ? '/' : '';
  }
  if ('hostname' in parts) parts.port ??= '';
  return parts;
}

module.exports = { ORDER, split };
