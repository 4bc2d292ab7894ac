// The pattern for one part of a URL: its tokens, its regular expression and its usual spelling.

const NAME = /[$_\p{ID_Start}][$\u200c\u200d\p{ID_Continue}]*/uy;
const NAME_PART = /^[$\u200c\u200d\p{ID_Continue}]/u;
const PUNCTUATION = { '*': 'asterisk', '+': 'modifier', '?': 'modifier', '{': 'open', '}': 'close' };
const ANYTHING = '.*';

const invalid = () => new TypeError('Invalid URL pattern');
const escapeRegExp = (text) => text.replace(/[.+*?^${}()[\]|/\\]/g, '\\$&');
const escapePattern = (text) => text.replace(/[+*?:{}()\\]/g, '\\$&');

/** The index after the group that opens at `start`, or `undefined` if that is not allowed. */
function groupEnd(text, start) {
  if (text[start + 1] === '?' || text[start + 1] === ')') return undefined;
  for (let index = start + 1, depth = 1; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === ')' && --depth === 0) return index + 1;
    else if (text[index] === '(' && text[index + 1] !== '?') return undefined;
    else if (text[index] === '(') depth++;
    if (text[index] > '\x7f') return undefined;
  }
  return undefined;
}

/** The type, the value and the end of the token at `index`. */
function readToken(text, index) {
  const characterAt = (place) => String.fromCodePoint(text.codePointAt(place));
  const character = characterAt(index);
  if (character === '\\' && index + 1 < text.length) {
    return ['escaped', characterAt(index + 1), index + 1 + characterAt(index + 1).length];
  }
  NAME.lastIndex = index + 1;
  const name = character === ':' && NAME.exec(text)?.[0];
  if (name) return ['name', name, NAME.lastIndex];
  const end = character === '(' && groupEnd(text, index);
  if (end) return ['regexp', text.slice(index + 1, end - 1), end];
  const type = '\\:('.includes(character) ? 'invalid' : (PUNCTUATION[character] ?? 'char');
  return [type, character, index + character.length];
}

function tokenize(text) {
  const tokens = [];
  for (let index = 0; index < text.length;) {
    const [type, value, end] = readToken(text, index);
    tokens.push({ type, value, index });
    index = end;
  }
  return [...tokens, { type: 'end', value: '', index: text.length }];
}

/** A part is fixed `text`, or has a `name`, a `source`, a `prefix` and a `suffix`. Both have a `modifier`. */
function parseParts(pattern, { prefix: usualPrefix, segment }, encode) {
  const [tokens, parts, names] = [tokenize(pattern), [], new Set()];
  let [position, pending, unnamed] = [0, '', 0];
  const take = (...types) => (types.includes(tokens[position].type) ? tokens[position++].value : undefined);
  const canonical = (text) => text && encode(text);
  const takeSource = (name) => take('regexp') ?? (name ? segment : take('asterisk') && ANYTHING);

  function takeText() {
    let text = '';
    for (let next; (next = take('char', 'escaped'));) text += next;
    return text;
  }

  function flush() {
    if (pending) parts.push({ text: encode(pending), modifier: '' });
    pending = '';
  }

  function add(prefix, givenName, source, suffix) {
    const modifier = take('modifier', 'asterisk') ?? '';
    if (!source && !modifier) return void (pending += prefix);
    flush();
    if (!source) return void (prefix && parts.push({ text: encode(prefix), modifier }));
    const name = givenName ?? `${unnamed++}`;
    if (names.has(name)) throw invalid();
    names.add(name);
    parts.push({ name, source, modifier, prefix: canonical(prefix), suffix: canonical(suffix) });
  }

  while (tokens[position].type !== 'end') {
    const [character = '', name] = [take('char'), take('name')];
    const source = takeSource(name);
    const fixed = !source && (character || take('escaped'));
    if (source) {
      if (character !== usualPrefix) pending += character;
      add(character === usualPrefix ? character : '', name, source, '');
    } else if (fixed) {
      pending += fixed;
    } else {
      if (!take('open')) throw invalid();
      const [prefix, innerName] = [takeText(), take('name')];
      const [innerSource, suffix] = [takeSource(innerName), takeText()];
      if (!take('close')) throw invalid();
      add(prefix, innerName, innerSource, suffix);
    }
  }
  flush();
  return parts;
}

function sourceOf({ text, source, modifier, ...around }) {
  if (!source) return modifier ? `(?:${escapeRegExp(text)})${modifier}` : escapeRegExp(text);
  const [prefix, suffix] = [escapeRegExp(around.prefix), escapeRegExp(around.suffix)];
  const repeats = modifier === '*' || modifier === '+';
  if (!prefix && !suffix) return repeats ? `((?:${source})${modifier})` : `(${source})${modifier}`;
  if (!repeats) return `(?:${prefix}(${source})${suffix})${modifier}`;
  const repeated = `(?:${source})(?:${suffix}${prefix}(?:${source}))*`;
  return `(?:${prefix}(${repeated})${suffix})${modifier === '*' ? '?' : ''}`;
}

const isNamed = (part) => !/^\d/.test(part.name);

function spell(part, previous, next, { prefix: usualPrefix, segment }) {
  const { text, name, source, prefix, suffix, modifier } = part;
  if (!source) return modifier ? `{${escapePattern(text)}}${modifier}` : escapePattern(text);
  const isBareName = isNamed(part) && source === segment;
  const joinsNext =
    next && !next.prefix && !next.suffix && (next.source ? !isNamed(next) : NAME_PART.test(next.text));
  const needsBraces =
    suffix ||
    (prefix && prefix !== usualPrefix) ||
    (isBareName && !modifier && joinsNext) ||
    (!prefix && usualPrefix && previous?.text?.endsWith(usualPrefix));
  const canBeStar = !isNamed(part) && (!previous?.source || previous.modifier || needsBraces || prefix);
  let middle = isNamed(part) ? `:${name}` : '';
  if (isBareName) middle += NAME_PART.test(suffix) ? '\\' : '';
  else middle += source === ANYTHING && canBeStar ? '*' : `(${source})`;
  const whole = escapePattern(prefix) + middle + escapePattern(suffix);
  return (needsBraces ? `{${whole}}` : whole) + modifier;
}

class Component {
  #expression;
  #names;

  /** `encode` brings fixed text to the form that it has in a URL. */
  constructor(pattern, encode, { delimiter = '', prefix = '', ignoreCase = false } = {}) {
    const options = { prefix, segment: `[^${escapeRegExp(delimiter)}]+?` };
    const parts = parseParts(pattern, options, encode);
    try {
      this.#expression = new RegExp(`^${parts.map(sourceOf).join('')}$`, ignoreCase ? 'vi' : 'v');
    } catch {
      throw invalid();
    }
    this.#names = parts.flatMap((part) => part.name ?? []);
    this.pattern = parts
      .map((part, index) => spell(part, parts[index - 1], parts[index + 1], options))
      .join('');
    this.hasRegExp = parts.some(({ source }) => source && source !== ANYTHING && source !== options.segment);
  }

  match(input) {
    const found = this.#expression.exec(input);
    return (
      found && {
        groups: Object.fromEntries(this.#names.map((name, index) => [name, found[index + 1]])),
        input,
      }
    );
  }
}

module.exports = { Component, escapePattern, invalid, tokenize };
