const EventEmitter = require('node:events');
const { spawnError } = require('internal/child/request');
const { abortedBy } = require('internal/errors');
const { nameOf, numberOf } = require('internal/process/signals');
const { setTimeout } = require('internal/timers');
const native = require('native:child');
const handles = require('native:handle');
const { nextTick } = require('native:loop');

const sockets = () => require('internal/net/socket');

/** The pipe of a child that never started: it takes anything and gives nothing. */
function deadPipe(isInput) {
  const { Readable, Writable } = require('node:stream');
  if (isInput) return new Writable({ write: (chunk, encoding, done) => done() });
  return Readable.from([], { objectMode: false });
}

class ChildProcess extends EventEmitter {
  #handle = null;
  // The exit, and each output, that 'close' still waits for.
  #unfinished = 1;

  connected = false;
  signalCode = null;
  exitCode = null;
  killed = false;

  constructor(request, signal) {
    super();
    this.spawnfile = request.file;
    this.spawnargs = request.args;
    try {
      let pipes;
      [this.pid, this.#handle, pipes] = native.spawn(request);
      const options = (index) => (index === 0 ? { readable: false } : { writable: false });
      this.#setPipes(pipes.map((pipe, index) => pipe && sockets().internals.adopt(pipe, options(index))));
    } catch (thrown) {
      if (thrown.errno === undefined) throw thrown;
      const error = spawnError('spawn', thrown.code, request);
      this.#setPipes(
        request.stdio.map((choice, index) => (choice === 'pipe' ? deadPipe(index === 0) : null)),
      );
      nextTick(() => this.#exit(error.errno, null, error));
      return;
    }
    native.wait(this.#handle, (error, [code, number] = []) => this.#exit(code, nameOf(number), error));
    nextTick(() => this.emit('spawn'));
    if (request.timeout > 0) {
      const timer = setTimeout(() => this.kill(request.killSignal), request.timeout);
      this.once('exit', () => timer.close());
    }
    if (signal) {
      const abort = () => this.kill(request.killSignal) && this.emit('error', abortedBy(signal));
      if (signal.aborted) nextTick(abort);
      signal.addEventListener('abort', abort, { once: true });
      this.once('exit', () => signal.removeEventListener('abort', abort));
    }
  }

  #setPipes(pipes) {
    [this.stdin, this.stdout, this.stderr] = this.stdio = pipes;
    for (const output of pipes.slice(1).filter(Boolean)) {
      this.#unfinished++;
      output.once('close', () => this.#finishOne());
    }
  }

  #exit(code, signal, error) {
    if (this.#handle !== null) handles.close(this.#handle);
    this.#handle = null;
    this.exitCode = code;
    this.signalCode = signal;
    this.stdin?.destroy();
    if (error) this.emit('error', error);
    else this.emit('exit', code, signal);
    // Output that nobody reads must not hold back 'close'.
    nextTick(() =>
      [this.stdout, this.stderr].forEach((output) => output?.readableFlowing === null && output.resume()),
    );
    this.#finishOne();
  }

  #finishOne() {
    if (--this.#unfinished === 0) this.emit('close', this.exitCode, this.signalCode);
  }

  kill(signal = 'SIGTERM') {
    const number = numberOf(signal);
    const isSent = this.#handle !== null && native.kill(this.#handle, number);
    this.killed ||= isSent;
    return isSent;
  }

  ref() {
    if (this.#handle !== null) handles.setReferenced(this.#handle, true);
  }

  unref() {
    if (this.#handle !== null) handles.setReferenced(this.#handle, false);
  }

  [Symbol.dispose]() {
    this.kill();
  }
}

module.exports = { ChildProcess };
