// What a terminal sends, as `keypress` events.

const { StringDecoder } = require('node:string_decoder');

/** How many milliseconds an escape waits for the rest of a sequence. */
const ESCAPE_DELAY = 500;
const KEY = /\x1b{1,2}(?:\[[\d;]*[^\d;]|O\d*\D)|\x1b?[^]/gu;
const UNFINISHED = /\x1b{1,2}(?:\[[\d;]{0,16}|O)?$/;
const CONTROL_NAMES = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x1b': 'escape',
  ' ': 'space',
};
const BY_LETTER = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  E: 'clear',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
  Z: 'tab',
};
const BY_NUMBER = {
  1: 'home',
  2: 'insert',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
  200: 'paste-start',
  201: 'paste-end',
};
[11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].forEach(
  (code, index) => (BY_NUMBER[code] = `f${index + 1}`),
);

function describe(sequence) {
  const key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const [, lead, number, modifier = 1, last] = /^\x1b+([[O])(\d*)(?:;(\d+))?(\D)$/.exec(sequence) ?? [];
  if (lead) {
    const bits = modifier - 1;
    return Object.assign(key, {
      name: (last === '~' ? BY_NUMBER[number] : BY_LETTER[last]) ?? 'undefined',
      ctrl: (bits & 4) !== 0,
      meta: (bits & 10) !== 0 || sequence[1] === '\x1b',
      shift: (bits & 1) !== 0 || last === 'Z',
      code: `${lead}${last === '~' ? number : ''}${last}`,
    });
  }
  const character = sequence.at(-1);
  key.meta = sequence[0] === '\x1b';
  if (character in CONTROL_NAMES) key.name = CONTROL_NAMES[character];
  else if (character <= '\x1a')
    Object.assign(key, { name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true });
  else if (/[a-z\d]/i.test(character))
    Object.assign(key, { name: character.toLowerCase(), shift: /[A-Z]/.test(character) });
  return key;
}

const decoding = new WeakSet();

function emitKeypressEvents(stream, { escapeCodeTimeout = ESCAPE_DELAY } = {}) {
  if (decoding.has(stream)) return;
  decoding.add(stream);
  const decoder = new StringDecoder();
  let [held, timer] = ['', undefined];

  function emit(text) {
    for (const sequence of text.match(KEY) ?? []) {
      stream.emit('keypress', sequence[0] === '\x1b' ? undefined : sequence, describe(sequence));
    }
  }

  function onData(chunk) {
    if (stream.listenerCount('keypress') === 0)
      return void stream.off('data', onData).on('newListener', onListener);
    clearTimeout(timer);
    const text = held + decoder.write(chunk);
    held = UNFINISHED.exec(text)?.[0] ?? '';
    if (held) timer = setTimeout(() => (emit(held), (held = '')), escapeCodeTimeout);
    emit(text.slice(0, text.length - held.length));
  }

  function onListener(type) {
    if (type === 'keypress') stream.off('newListener', onListener).on('data', onData);
  }

  stream.on('newListener', onListener);
  if (stream.listenerCount('keypress') > 0) onListener('keypress');
}

module.exports = { emitKeypressEvents };
