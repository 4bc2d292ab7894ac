// `Stream`, and what its readable and writable sides have in common.

const EventEmitter = require('node:events');
const check = require('internal/validate');

function Stream(options) {
  EventEmitter.call(this, options);
}

function inherit(Child, Parent) {
  Object.setPrototypeOf(Child.prototype, Parent.prototype);
  Object.setPrototypeOf(Child, Parent);
}
inherit(Stream, EventEmitter);

/** Piping for streams that only emit `data`. */
Stream.prototype.pipe = function pipe(target, options) {
  const subscriptions = new (require('internal/events/helpers').Subscriptions)();
  const leave = () => subscriptions.clear();
  subscriptions.add(this, 'data', (chunk) => {
    if (target.writable && target.write(chunk) === false) this.pause?.();
  });
  subscriptions.add(target, 'drain', () => this.readable && this.resume?.());
  if (!target._isStdio && options?.end !== false) {
    subscriptions.add(this, 'end', () => (leave(), target.end()));
    subscriptions.add(this, 'close', () => (leave(), target.destroy?.()));
  }
  for (const side of [this, target]) {
    subscriptions.add(side, 'error', (error) => {
      leave();
      if (side.listenerCount('error') === 0) side.emit('error', error);
    });
    subscriptions.add(side, 'close', leave);
  }
  subscriptions.add(this, 'end', leave);
  target.emit('pipe', this);
  return target;
};

const defaultMarks = { bytes: 64 * 1024, objects: 16 };
const getDefaultHighWaterMark = (objectMode) => (objectMode ? defaultMarks.objects : defaultMarks.bytes);

function setDefaultHighWaterMark(objectMode, value) {
  check.validateInteger(value, 'value', 0);
  defaultMarks[objectMode ? 'objects' : 'bytes'] = value;
}

/** Sets the fields that both sides have. `ownMark` is the option for this side of a duplex stream. */
function initializeState(state, options, objectMode, ownMark, ownMarkName) {
  const mark = options?.highWaterMark ?? ownMark ?? getDefaultHighWaterMark(objectMode);
  if (!Number.isInteger(mark) || mark < 0) {
    check.invalidValue(`options.${mark === ownMark ? ownMarkName : 'highWaterMark'}`, mark);
  }
  state.objectMode = objectMode;
  state.highWaterMark = mark;
  state.length = 0;
  state.sync = true;
  state.ended = false;
  state.constructed = true;
  state.destroyed = false;
  state.closed = false;
  state.closeEmitted = false;
  state.errored = null;
  state.errorEmitted = false;
  state.emitClose = options?.emitClose !== false;
  state.autoDestroy = options?.autoDestroy !== false;
  state.defaultEncoding = options?.defaultEncoding ?? 'utf8';
  if (state.defaultEncoding !== 'utf8') requireEncoding(state.defaultEncoding);
}

const requireEncoding = (name) => require('internal/buffer/encodings').requireEncoding(name);

/** A chunk of a stream of bytes that is no string, as a Buffer, or else the error that it deserves. */
function asBuffer(chunk) {
  if (chunk instanceof Buffer) return chunk;
  if (ArrayBuffer.isView(chunk)) return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  const expected = ['string', 'Buffer', 'TypedArray', 'DataView'];
  return require('internal/errors').ERR_INVALID_ARG_TYPE('chunk', expected, chunk);
}

/** Defines accessors from `{ name: getter }` or `{ name: [getter, setter] }`, each given the stream. */
function defineAccessors(prototype, accessors) {
  for (const name in accessors) {
    const [read, write] = [accessors[name]].flat();
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        return read(this);
      },
      set:
        write &&
        function (value) {
          write(this, value);
        },
    });
  }
}

module.exports = {
  Stream,
  asBuffer,
  defineAccessors,
  getDefaultHighWaterMark,
  inherit,
  initializeState,
  requireEncoding,
  setDefaultHighWaterMark,
};
