const process = require('node:process');
const { variables } = require('internal/process/environment');
const { Input, Output } = require('internal/process/stdio');
const terminal = require('native:terminal');

const readline = () => require('node:readline');

class ReadStream extends Input {
  isTTY = true;
  isRaw = false;

  setRawMode(isRaw) {
    terminal.setRawMode(isRaw);
    this.isRaw = Boolean(isRaw);
    return this;
  }
}

class WriteStream extends Output {
  isTTY = true;

  constructor(fd) {
    super(fd);
    this.#measure();
    process.on('SIGWINCH', () => {
      this.#measure();
      this.emit('resize');
    });
  }

  #measure() {
    [this.columns, this.rows] = terminal.size(this.fd) ?? [80, 24];
  }

  getWindowSize() {
    return [this.columns, this.rows];
  }

  getColorDepth({ FORCE_COLOR, NO_COLOR, COLORTERM, TERM = '' } = variables) {
    if (FORCE_COLOR !== undefined) return { '': 4, true: 4, 1: 4, 2: 8, 3: 24 }[FORCE_COLOR] ?? 1;
    if (NO_COLOR || TERM === 'dumb' || TERM === '') return 1;
    if (COLORTERM === 'truecolor' || COLORTERM === '24bit') return 24;
    return TERM.includes('256') ? 8 : 4;
  }

  hasColors(count = 16, env = undefined) {
    if (typeof count === 'object') [count, env] = [16, count];
    return count <= 2 ** WriteStream.prototype.getColorDepth(env);
  }
}

for (const name of ['cursorTo', 'moveCursor', 'clearLine', 'clearScreenDown']) {
  WriteStream.prototype[name] = function (...args) {
    return readline()[name](this, ...args);
  };
}

module.exports = { ReadStream, WriteStream };
