// The standard streams. Output is written before `write` returns, so none is lost when the program exits.
const { Readable, Writable } = require('node:stream');
const { Buffer } = require('node:buffer');
const fs = require('native:fs');
const handles = require('native:handle');
const terminal = require('native:terminal');

class Output extends Writable {
  constructor(fd) {
    super({ decodeStrings: false, autoDestroy: false });
    this.fd = fd;
    this._isStdio = true;
  }

  _write(chunk, encoding, callback) {
    try {
      fs.write(
        this.fd,
        typeof chunk === 'string' && encoding !== 'utf8' ? Buffer.from(chunk, encoding) : chunk,
      );
    } catch (error) {
      return callback(error);
    }
    callback();
  }
}

class Input extends Readable {
  #handle = terminal.openInput();
  #wantsData = false;

  constructor() {
    super();
    this.fd = 0;
    // A paused input takes nothing from a child that shares it, and lets the program end.
    this.on('pause', () => handles.stopReading(this.#handle));
    this.on('resume', () => this.#wantsData && this._read());
  }

  _read() {
    this.#wantsData = true;
    if (this.readableFlowing === false && this.listenerCount('readable') === 0) return;
    handles.read(this.#handle, (error, bytes) => {
      this.#wantsData = false;
      if (error) this.destroy(error);
      else this.push(bytes && Buffer.from(bytes.buffer));
    });
  }

  _destroy(error, callback) {
    handles.close(this.#handle);
    callback(error);
  }

  ref() {
    handles.setReferenced(this.#handle, true);
    return this;
  }

  unref() {
    handles.setReferenced(this.#handle, false);
    return this;
  }
}

module.exports = {
  Input,
  Output,
  openInput: () => (terminal.isTerminal(0) ? new (require('node:tty').ReadStream)(0) : new Input()),
  openOutput: (fd) => (terminal.isTerminal(fd) ? new (require('node:tty').WriteStream)(fd) : new Output(fd)),
};
