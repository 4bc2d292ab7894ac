// The native functions know an encoding by its place in this list.
const NAMES = ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex'];
const UTF8 = 0;

const numbers = new Map(NAMES.map((name, number) => [name, number]));
numbers.set('utf-8', 0).set('utf-16le', 1).set('ucs2', 1).set('ucs-2', 1).set('binary', 2);

/** The number of an encoding, or `undefined` if there is none of that name. */
function findEncoding(name) {
  if (name === undefined || name === 'utf8' || name === null || name === '') return UTF8;
  return numbers.get(name) ?? numbers.get(`${name}`.toLowerCase());
}

function requireEncoding(name) {
  const number = findEncoding(name);
  if (number === undefined) throw require('internal/errors').ERR_UNKNOWN_ENCODING(name);
  return number;
}

module.exports = { NAMES, UTF8, findEncoding, requireEncoding };
