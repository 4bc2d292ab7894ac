const readline = require('node:readline');
const { SEQUENCES } = require('internal/readline/cursor');
const check = require('internal/validate');

class Interface extends readline.Interface {
  question(query, options) {
    return super.question[Symbol.for('nodejs.util.promisify.custom')].call(this, query, options);
  }
}

/** Collects movements of the cursor, and writes them together. */
class Readline {
  #stream;
  #commitsItself;
  #pending = '';

  static {
    for (const name in SEQUENCES) {
      this.prototype[name] = function (...args) {
        for (const number of args) if (number !== undefined) check.validateInteger(number, 'position');
        this.#pending += SEQUENCES[name](...args);
        if (this.#commitsItself) process.nextTick(() => this.commit());
        return this;
      };
    }
  }

  constructor(stream, options) {
    if (typeof stream?.write !== 'function') check.invalidType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#commitsItself = Boolean(options?.autoCommit);
  }

  commit() {
    const text = this.#pending;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

module.exports = { Interface, Readline, createInterface: (...args) => new Interface(...args) };
