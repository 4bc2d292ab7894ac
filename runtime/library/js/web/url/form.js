// The application/x-www-form-urlencoded format.

const { decodeUtf8, percentDecode } = require('native:encoding');

function decode(text) {
  const spaced = text.includes('+') ? text.replaceAll('+', ' ') : text;
  return spaced.includes('%') ? decodeUtf8(percentDecode(spaced), true) : spaced;
}

const ESCAPES = { '%20': '+', '!': '%21', "'": '%27', '(': '%28', ')': '%29', '~': '%7E' };
const encode = (text) => encodeURIComponent(text).replace(/%20|[!'()~]/g, (found) => ESCAPES[found]);

function parseForm(text) {
  const pairs = [];
  for (const part of text.split('&')) {
    const equals = part.indexOf('=');
    if (equals >= 0) pairs.push(decode(part.slice(0, equals)), decode(part.slice(equals + 1)));
    else if (part !== '') pairs.push(decode(part), '');
  }
  return pairs;
}

function serializeForm(pairs) {
  let text = '';
  for (let index = 0; index < pairs.length; index += 2) {
    text += `${index ? '&' : ''}${encode(pairs[index])}=${encode(pairs[index + 1])}`;
  }
  return text;
}

module.exports = { parseForm, serializeForm };
