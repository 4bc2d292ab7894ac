const EventEmitter = require('node:events');
const { StringDecoder } = require('node:string_decoder');
const { Subscriptions, iterate } = require('internal/events/helpers');
const { writers } = require('internal/readline/cursor');
const check = require('internal/validate');

const errors = () => require('internal/errors');
const emitKeypressEvents = (stream, owner) =>
  require('internal/readline/keys').emitKeypressEvents(stream, owner);
const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;
const state = Symbol('state');

function Interface(input, output, completer, terminal) {
  if (!(this instanceof Interface)) return new Interface(input, output, completer, terminal);
  EventEmitter.call(this);
  const options = input?.input ? input : { input, output, completer, terminal };
  if (options.completer !== undefined && typeof options.completer !== 'function') {
    check.invalidValue('completer', options.completer);
  }
  check.validateAbortSignal(options.signal, 'options.signal');
  Object.assign(this, {
    input: options.input,
    output: options.output,
    completer: options.completer,
    terminal: Boolean(options.terminal ?? options.output?.isTTY),
    crlfDelay: Math.max(options.crlfDelay || 0, 100),
    escapeCodeTimeout: options.escapeCodeTimeout,
    history: options.history ?? [],
    line: '',
    cursor: 0,
    paused: false,
    closed: false,
    _prompt: options.prompt ?? '> ',
  });
  const subscriptions = new Subscriptions();
  this[state] = { subscriptions, decoder: new StringDecoder(), partial: '', returnTime: 0 };
  subscriptions.add(this.input, 'error', (error) => this.emit('error', error));
  subscriptions.add(this.input, 'end', () => {
    const rest = this.terminal ? this.line : this[state].partial + this[state].decoder.end();
    if (rest !== '') this.emit('line', rest);
    this.close();
  });
  if (this.terminal) attachEditor(this, options);
  else subscriptions.add(this.input, 'data', (chunk) => receive(this, chunk));
  if (options.signal?.aborted) process.nextTick(() => this.close());
  else if (options.signal) subscriptions.add(options.signal, 'abort', () => this.close());
  this.input.resume();
}
Object.setPrototypeOf(Interface.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Interface, EventEmitter);

function attachEditor(lines, options) {
  const editor = new (require('internal/readline/editor'))(lines, (line) => submit(lines, line), options);
  lines[state].editor = editor;
  emitKeypressEvents(lines.input, lines);
  lines[state].subscriptions.add(lines.input, 'keypress', (text, key) => editor.press(text, key));
  if (lines.output?.on) lines[state].subscriptions.add(lines.output, 'resize', () => editor.redraw());
  lines.input.setRawMode?.(true);
}

function receive(lines, chunk) {
  const own = lines[state];
  let text = own.decoder.write(chunk);
  if (text === '') return;
  // A line break may be split between two chunks.
  if (text[0] === '\n' && own.returnTime > 0 && Date.now() - own.returnTime <= lines.crlfDelay)
    text = text.slice(1);
  own.returnTime = text.endsWith('\r') ? Date.now() : 0;
  const parts = text.split(/[\r\u2028\u2029]/.test(text) ? LINE_BREAK : '\n');
  parts[0] = own.partial + parts[0];
  own.partial = parts.pop();
  for (const line of parts) submit(lines, line);
}

function submit(lines, line) {
  const { question } = lines[state];
  if (!question) return void lines.emit('line', line);
  endQuestion(lines);
  question.answer(line);
}

function endQuestion(lines) {
  const { question } = lines[state];
  lines[state].question = undefined;
  lines.setPrompt(question.earlierPrompt);
  question.subscriptions.clear();
}

function requireOpen(lines) {
  if (lines.closed) throw errors().ERR_USE_AFTER_CLOSE('readline');
}

Object.assign(Interface.prototype, {
  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  _writeToOutput(text) {
    this.output?.write(text);
  },

  prompt(keepsCursor) {
    this.resume();
    if (!this.terminal) return this._writeToOutput(this._prompt);
    if (!keepsCursor) this.cursor = 0;
    this[state].editor.redraw();
  },

  question(query, ...rest) {
    const [options, answer] = typeof rest[0] === 'function' ? [undefined, rest[0]] : rest;
    check.validateAbortSignal(options?.signal, 'options.signal');
    if (options?.signal?.aborted || typeof answer !== 'function') return;
    requireOpen(this);
    if (!this[state].question) {
      const subscriptions = new Subscriptions();
      this[state].question = { answer, earlierPrompt: this._prompt, subscriptions };
      const cancel = () => (endQuestion(this), this.clearLine());
      if (options?.signal) subscriptions.add(options.signal, 'abort', cancel);
      this.setPrompt(query);
    }
    this.prompt();
  },

  write(text, key) {
    requireOpen(this);
    this.resume();
    if (this.terminal) this[state].editor.press(text, key ?? undefined);
    else if (text !== undefined) receive(this, text);
  },

  clearLine() {
    if (this.terminal) this[state].editor.newLine();
    else this._writeToOutput('\r\n');
  },

  getCursorPos() {
    return this[state].editor?.positionOf(this.cursor) ?? { cols: this._prompt.length, rows: 0 };
  },

  pause() {
    if (this.paused) return this;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    if (!this.paused || this.closed) return this;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this.input.setRawMode?.(false);
    this.closed = true;
    this[state].subscriptions.clear();
    this.emit('close');
  },

  [Symbol.dispose]() {
    this.close();
  },

  [Symbol.asyncIterator]() {
    const options = { high: 1024, low: 1, close: ['close'], pick: (args) => args[0] };
    return (this[state].iterator ??= iterate(this, 'line', options));
  },
});

Object.defineProperty(Interface.prototype, 'columns', {
  configurable: true,
  get() {
    return this.output?.columns || Infinity;
  },
});

Interface.prototype.question[Symbol.for('nodejs.util.promisify.custom')] = function question(query, options) {
  return new Promise((resolve, reject) => {
    const signal = options?.signal;
    const abort = () => reject(errors().abortedBy(signal));
    const answer = (line) => (signal?.removeEventListener('abort', abort), resolve(line));
    Interface.prototype.question.call(this, query, options, answer);
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort, { once: true });
  });
};

module.exports = {
  Interface,
  createInterface: (...args) => new Interface(...args),
  emitKeypressEvents,
  ...writers,
};
require('internal/lazy')(module.exports, { promises: () => require('node:readline/promises') });
