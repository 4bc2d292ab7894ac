// Media types and other header values that have parameters.

const TOKEN = "[-!#$%&'*+.^_`|~\\w]+";
const ESSENCE = new RegExp(`^[\\t ]*(${TOKEN}/${TOKEN})[\\t ]*(?:;|$)`);
const IS_TOKEN = new RegExp(`^${TOKEN}$`);

/** The parameters by their names in lower case. The first of each name counts. */
function parametersOf(text, unescape = (value) => value.replace(/\\(.)/g, '$1')) {
  const parameters = new Map();
  for (const [, name, quoted, plain] of text.matchAll(/;([^;=]*)(?:=(?:"((?:[^"\\]|\\.)*)"?|([^;]*)))?/g)) {
    const key = name.trimStart().toLowerCase();
    const value = quoted === undefined ? plain?.trimEnd() || undefined : unescape(quoted);
    if (value !== undefined && IS_TOKEN.test(key) && !parameters.has(key)) parameters.set(key, value);
  }
  return parameters;
}

const essenceOf = (text) => ESSENCE.exec(text)?.[1].toLowerCase();

/** The usual spelling of a media type, or '' if it is none. */
function normalizeType(text) {
  const essence = essenceOf(text);
  if (!essence) return '';
  const quote = (value) => (IS_TOKEN.test(value) ? value : `"${value.replace(/["\\]/g, '\\$&')}"`);
  return [essence, ...Array.from(parametersOf(text), ([name, value]) => `${name}=${quote(value)}`)].join(';');
}

module.exports = { essenceOf, normalizeType, parametersOf };
