// Timers and immediates. The queue itself is native.
const { schedule, cancel, setHeld, getContext, setContext } = require('native:loop');

const MAX_DELAY = 2 ** 31 - 1;
// The timers that a program knows by number.
const numbered = new Map();
let lastNumber = 0;
let stop;

function checkCallback(callback) {
  if (typeof callback === 'function') return;
  const { ERR_INVALID_ARG_TYPE } = require('internal/errors');
  throw new ERR_INVALID_ARG_TYPE('callback', 'function', callback);
}

class Scheduled {
  #callback;
  #args;
  #delay;
  #repeats;
  #context = getContext();
  #isHeld = true;
  #isCleared = false;
  #id = 0;
  #number = 0;

  constructor(callback, args, delay, repeats) {
    checkCallback(callback);
    this.#callback = callback;
    this.#args = args;
    this.#delay = delay;
    this.#repeats = repeats;
    this.#start();
  }

  #start() {
    this.#id = schedule(this.#fire, this, this.#delay);
    if (!this.#isHeld) setHeld(this.#id, false);
  }

  #fire() {
    this.#id = 0;
    if (this.#repeats) this.#start();
    else if (this.#number !== 0) numbered.delete(this.#number);
    setContext(this.#context);
    Reflect.apply(this.#callback, this, this.#args);
  }

  get _destroyed() {
    return this.#id === 0;
  }

  ref() {
    setHeld(this.#id, (this.#isHeld = true));
    return this;
  }

  unref() {
    setHeld(this.#id, (this.#isHeld = false));
    return this;
  }

  hasRef() {
    return this.#isHeld;
  }

  refresh() {
    cancel(this.#id);
    if (!this.#isCleared) this.#start();
    return this;
  }

  close() {
    stop(this);
    return this;
  }

  [Symbol.dispose]() {
    stop(this);
  }

  [Symbol.toPrimitive]() {
    this.#number ||= ++lastNumber;
    if (this.#id !== 0) numbered.set(this.#number, this);
    return this.#number;
  }

  static {
    stop = (timer) => {
      cancel(timer.#id);
      if (timer.#number !== 0) numbered.delete(timer.#number);
      timer.#id = 0;
      timer.#isCleared = true;
    };
  }
}

class Timeout extends Scheduled {
  constructor(callback, args, delay, repeats) {
    delay *= 1;
    super(callback, args, delay >= 1 && delay <= MAX_DELAY ? delay : 1, repeats);
  }
}

class Immediate extends Scheduled {}

function setTimeout(callback, delay, ...args) {
  return new Timeout(callback, args, delay, false);
}

function setInterval(callback, delay, ...args) {
  return new Timeout(callback, args, delay, true);
}

function setImmediate(callback, ...args) {
  return new Immediate(callback, args, undefined, false);
}

function clearTimeout(timer) {
  if (typeof timer === 'number' || typeof timer === 'string') timer = numbered.get(Number(timer));
  if (timer instanceof Timeout) stop(timer);
}

function clearInterval(timer) {
  clearTimeout(timer);
}

function clearImmediate(immediate) {
  if (immediate instanceof Immediate) stop(immediate);
}

for (const start of [setTimeout, setImmediate]) {
  const get = () => require('node:timers/promises')[start.name];
  Object.defineProperty(start, Symbol.for('nodejs.util.promisify.custom'), { get });
}

module.exports = { setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate };
