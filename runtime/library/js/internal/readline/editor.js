// Editing a line on a terminal. The text is in the interface's `line` and `cursor`, where programs read it.

const { width } = require('native:util');
const { SEQUENCES } = require('internal/readline/cursor');

const CONTROL_KEYS = {
  a: 'home',
  e: 'end',
  b: 'left',
  f: 'right',
  h: 'backspace',
  d: 'delete',
  p: 'up',
  n: 'down',
};
const WORD_KEYS = { b: 'left', f: 'right', d: 'delete' };

module.exports = class Editor {
  #owner;
  #submit;
  #historySize;
  #historyIndex = -1;
  #removesDuplicates;
  /** How many rows below the start of the prompt the cursor is. */
  #row = 0;
  #previousKey;
  #killed = '';

  constructor(owner, submit, { historySize = 30, removeHistoryDuplicates = false }) {
    this.#owner = owner;
    this.#submit = submit;
    this.#historySize = historySize;
    this.#removesDuplicates = removeHistoryDuplicates;
  }

  /** Where the terminal's cursor is after the prompt and so much of the line. */
  positionOf(count) {
    const { columns } = this.#owner;
    const widths = (this.#owner.getPrompt() + this.#owner.line.slice(0, count)).split('\n').map(width);
    const last = widths.pop();
    const rows = widths.reduce((sum, columnsUsed) => sum + (Math.ceil(columnsUsed / columns) || 1), 0);
    return { cols: last % columns, rows: rows + Math.floor(last / columns) };
  }

  #print(text) {
    this.#owner._writeToOutput(text);
  }

  redraw() {
    const owner = this.#owner;
    const [end, cursor] = [this.positionOf(owner.line.length), this.positionOf(owner.cursor)];
    owner.output?.write(
      SEQUENCES.moveCursor(0, -this.#row) + SEQUENCES.cursorTo(0) + SEQUENCES.clearScreenDown(),
    );
    this.#print(owner.getPrompt() + owner.line + (end.cols === 0 ? ' ' : ''));
    owner.output?.write(SEQUENCES.cursorTo(cursor.cols) + SEQUENCES.moveCursor(0, cursor.rows - end.rows));
    this.#row = cursor.rows;
  }

  #replace(start, end, text) {
    const owner = this.#owner;
    const isAppending = start === owner.line.length;
    owner.line = owner.line.slice(0, start) + text + owner.line.slice(end);
    owner.cursor = start + text.length;
    if (isAppending && this.positionOf(owner.cursor).rows === this.#row) this.#print(text);
    else this.redraw();
  }

  #moveTo(cursor) {
    const [from, to] = [this.positionOf(this.#owner.cursor), this.positionOf(cursor)];
    const move = SEQUENCES.moveCursor(to.cols - from.cols, to.rows - from.rows);
    if (move) this.#owner.output?.write(move);
    [this.#owner.cursor, this.#row] = [cursor, to.rows];
  }

  #kill(start, end) {
    this.#killed = this.#owner.line.slice(start, end);
    this.#replace(start, end, '');
  }

  /** Leaves the line on the screen, and starts an empty one below. */
  newLine() {
    this.#moveTo(this.#owner.line.length);
    this.#print('\r\n');
    [this.#owner.line, this.#owner.cursor, this.#row, this.#historyIndex] = ['', 0, 0, -1];
  }

  #enter() {
    const { line, history } = this.#owner;
    if (line.trim() !== '' && this.#historySize > 0) {
      if (this.#removesDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
      if (history[0] !== line) history.unshift(line);
      history.length = Math.min(history.length, this.#historySize);
      this.#owner.emit('history', history);
    }
    this.newLine();
    this.#submit(line);
  }

  #recall(step) {
    const { history, line } = this.#owner;
    const index = this.#historyIndex + step;
    if (index < -1 || index >= history.length) return;
    this.#historyIndex = index;
    this.#replace(0, line.length, history[index] ?? '');
  }

  #complete(listsChoices) {
    const owner = this.#owner;
    function apply(editor, [choices, typed]) {
      const words = choices.filter(Boolean).sort();
      if (words.length === 0) return;
      let shared = words[0];
      while (!words.at(-1).startsWith(shared)) shared = shared.slice(0, -1);
      if (shared.length > typed.length)
        return editor.#replace(owner.cursor - typed.length, owner.cursor, shared);
      if (!listsChoices) return;
      editor.#print(`\r\n${words.join('  ')}\r\n`);
      editor.#row = 0;
      editor.redraw();
    }
    const done = (error, result) =>
      error ? this.#print(`Tab completion error: ${error}`) : apply(this, result);
    const typed = owner.line.slice(0, owner.cursor);
    const result = owner.completer(typed, done);
    if (typeof result?.then === 'function') result.then((value) => done(null, value), done);
    else if (owner.completer.length < 2) done(null, result);
  }

  #signal(name, otherwise) {
    if (!this.#owner.emit(name)) otherwise?.();
  }

  press(text, key = {}) {
    const previous = this.#previousKey;
    this.#previousKey = key.name;
    const { line, cursor, completer } = this.#owner;
    if (key.ctrl && key.name === 'c') return this.#signal('SIGINT', () => this.#owner.close());
    if (key.ctrl && key.name === 'd' && line === '') return this.#owner.close();
    const alias = key.ctrl ? CONTROL_KEYS[key.name] : key.meta ? WORD_KEYS[key.name] : undefined;
    const byWords = key.meta || (key.ctrl && !alias);
    const [before, after] = [line.slice(0, cursor), line.slice(cursor)];
    const word = /^\s*(?:\w+|[^\w\s]+)?/;
    const left = () =>
      cursor -
      (byWords ? word.exec([...before].reverse().join('')) : /.?$/su.exec(before.slice(-2)))[0].length;
    const right = () => cursor + (byWords ? /^(?:\w+|[^\w\s]+)?\s*/ : /^.?/su).exec(after)[0].length;
    switch (alias ?? (key.ctrl && key.name?.length === 1 ? `^${key.name}` : key.name)) {
      case 'return':
        return this.#enter();
      case 'enter':
        return previous === 'return' ? undefined : this.#enter();
      case 'left':
        return this.#moveTo(left());
      case 'right':
        return this.#moveTo(right());
      case 'home':
        return this.#moveTo(0);
      case 'end':
        return this.#moveTo(line.length);
      case 'up':
        return this.#recall(1);
      case 'down':
        return this.#recall(-1);
      case 'backspace':
      case '^w':
        return this.#kill(left(), cursor);
      case 'delete':
        return this.#kill(cursor, right());
      case '^u':
        return this.#kill(0, cursor);
      case '^k':
        return this.#kill(cursor, line.length);
      case '^y':
        return this.#replace(cursor, cursor, this.#killed);
      case '^z':
        return this.#signal('SIGTSTP');
      case '^l':
        this.#print(SEQUENCES.cursorTo(0, 0));
        return this.redraw();
      case 'tab':
        if (completer) return this.#complete(previous === 'tab');
    }
    if (key.ctrl || key.meta || !text) return undefined;
    `${text}`.split(/\r\n|[\r\n]/).forEach((part, index) => {
      if (index > 0) this.#enter();
      if (part) this.#replace(this.#owner.cursor, this.#owner.cursor, part);
    });
  }
};
