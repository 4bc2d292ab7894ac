function escape(value) {
  const text = `${value}`;
  if (!text.isWellFormed())
    throw require('internal/errors').coded(URIError, 'ERR_INVALID_URI', 'URI malformed');
  return encodeURIComponent(text);
}

function unescapeBuffer(text, decodesSpaces) {
  const bytes = Buffer.from(decodesSpaces ? text.replaceAll('+', ' ') : text).toString('latin1');
  return Buffer.from(
    bytes.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  );
}

/** What is not a valid escape is left as it is, and what is not UTF-8 is replaced. */
function unescape(text, decodesSpaces) {
  try {
    return decodeURIComponent(text);
  } catch {
    return unescapeBuffer(text, decodesSpaces).toString();
  }
}

function textOf(value) {
  const isShown = ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value);
  return isShown ? `${value}` : '';
}

function stringify(fields, separator, equals, options) {
  if (fields === null || typeof fields !== 'object') return '';
  const encode = options?.encodeURIComponent ?? module.exports.escape;
  const pairs = [];
  for (const key of Object.keys(fields)) {
    const start = encode(key) + (equals || '=');
    const value = fields[key];
    for (const item of Array.isArray(value) ? value : [value]) pairs.push(start + encode(textOf(item)));
  }
  return pairs.join(separator || '&');
}

function decodePart(text, decode) {
  if (decode === unescape) {
    const spaced = text.includes('+') ? text.replaceAll('+', ' ') : text;
    return spaced.includes('%') ? unescape(spaced) : spaced;
  }
  try {
    return text && decode(text.replaceAll('+', '%20'));
  } catch {
    return unescape(text, true);
  }
}

function parse(query, separator, equals, options) {
  const fields = Object.create(null);
  if (typeof query !== 'string') return fields;
  const decode = options?.decodeURIComponent ?? module.exports.unescape;
  const limit = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000;
  const sign = `${equals || '='}`;
  for (const pair of query.split(`${separator || '&'}`, limit > 0 && limit < Infinity ? limit : undefined)) {
    if (pair === '') continue;
    const at = pair.indexOf(sign);
    const key = decodePart(at < 0 ? pair : pair.slice(0, at), decode);
    const value = at < 0 ? '' : decodePart(pair.slice(at + sign.length), decode);
    const earlier = fields[key];
    if (earlier === undefined) fields[key] = value;
    else if (Array.isArray(earlier)) earlier.push(value);
    else fields[key] = [earlier, value];
  }
  return fields;
}

module.exports = { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse };
