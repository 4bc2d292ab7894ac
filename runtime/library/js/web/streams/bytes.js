// The controller of a byte stream, which can fill the buffers that its reader brings.

const Queue = require('internal/queue');
const { INTERNAL, expose, internalOnly, invalidState, invalidType, invalidValue } = require('web/idl');
const { Controller, Source } = require('web/streams/source');

const typedArrayName = Object.getOwnPropertyDescriptor(
  Object.getPrototypeOf(Uint8Array.prototype),
  Symbol.toStringTag,
).get;

/** A buffer that waits for bytes. `reader` is 'byob', 'default', or 'none' once that has been released. */
class Target {
  filled = 0;

  constructor(view, minimum, reader) {
    this.View = globalThis[typedArrayName.call(view) ?? 'DataView'];
    this.unit = this.View.BYTES_PER_ELEMENT ?? 1;
    this.offset = view.byteOffset;
    this.length = view.byteLength;
    this.minimum = minimum * this.unit;
    this.reader = reader;
    this.buffer = view.buffer.transferToFixedLength();
  }

  bytes(start, end) {
    return new Uint8Array(this.buffer, this.offset + start, end - start);
  }

  result() {
    return new this.View(this.buffer.transferToFixedLength(), this.offset, this.filled / this.unit);
  }
}

class ByteController extends Controller {
  #chunks = new Queue();
  #targets = new Queue();
  #request = null;
  #autoAllocate;
  queuedSize = 0;
  handle = new ReadableByteStreamController(INTERNAL, this);

  constructor(source, algorithms, highWaterMark, autoAllocate) {
    super(source, algorithms, highWaterMark);
    this.#autoAllocate = autoAllocate;
  }

  get isEmpty() {
    return this.queuedSize === 0;
  }

  get request() {
    if (!this.#request && this.#targets.length > 0) {
      const target = this.#targets.first;
      const state = { controller: this, view: target.bytes(target.filled, target.length) };
      this.#request = { state, handle: new ReadableStreamBYOBRequest(INTERNAL, state) };
    }
    return this.#request?.handle ?? null;
  }

  #forgetRequest() {
    if (this.#request) Object.assign(this.#request.state, { controller: undefined, view: null });
    this.#request = null;
  }

  clear() {
    this.#forgetRequest();
    this.#targets.drain();
    this.#chunks.drain();
    this.queuedSize = 0;
  }

  release() {
    const [target] = this.#targets.drain();
    if (!target) return;
    target.reader = 'none';
    this.#targets.push(target);
  }

  #store(bytes) {
    this.#chunks.push({ bytes });
    this.queuedSize += bytes.length;
  }

  #deliverChunk(read) {
    const { bytes } = this.#chunks.shift();
    this.queuedSize -= bytes.length;
    this.drained();
    read.chunk(bytes);
  }

  read(read) {
    if (!this.isEmpty) return this.#deliverChunk(read);
    if (this.#autoAllocate) {
      try {
        this.#targets.push(new Target(new Uint8Array(this.#autoAllocate), 1, 'default'));
      } catch (error) {
        return read.error(error);
      }
    }
    this.source.lock.reads.push(read);
    return this.pullIfNeeded();
  }

  readInto(view, minimum, read) {
    let target;
    try {
      target = new Target(view, minimum, 'byob');
    } catch (error) {
      return read.error(error);
    }
    if (this.#targets.length === 0) {
      if (this.source.state === 'closed') return read.close(target.result());
      if (!this.isEmpty && this.#fill(target)) {
        const result = target.result();
        this.drained();
        return read.chunk(result);
      }
      if (this.isClosing) return read.error(this.#failOnPartialElement());
    }
    this.#targets.push(target);
    this.source.lock.reads.push(read);
    return this.#targets.length === 1 ? this.pullIfNeeded() : undefined;
  }

  #failOnPartialElement() {
    const error = invalidState('Partial read');
    this.fail(error);
    return error;
  }

  /** Moves queued bytes into `target`, and says whether it now has enough. */
  #fill(target) {
    const reachable = Math.min(target.length, target.filled + this.queuedSize);
    const whole = reachable - (reachable % target.unit);
    const isReady = whole >= target.minimum;
    const end = isReady ? whole : reachable;
    while (target.filled < end) {
      const head = this.#chunks.first;
      const count = Math.min(end - target.filled, head.bytes.length);
      target.bytes(target.filled, end).set(head.bytes.subarray(0, count));
      if (count === head.bytes.length) this.#chunks.shift();
      else head.bytes = head.bytes.subarray(count);
      this.queuedSize -= count;
      target.filled += count;
    }
    return isReady;
  }

  #takeFilled() {
    const filled = [];
    while (this.#targets.length > 0 && !this.isEmpty && this.#fill(this.#targets.first)) {
      filled.push(this.#targets.shift());
    }
    return filled;
  }

  #commit(targets) {
    for (const target of targets) {
      const read = this.source.lock.reads.shift();
      if (this.source.state === 'closed') read.close(target.result());
      else read.chunk(target.result());
    }
  }

  /** Queues what was written for a reader that has since been released. */
  #salvage() {
    const target = this.#targets.shift();
    if (target.filled > 0) this.#store(target.bytes(0, target.filled).slice());
  }

  /** Nothing else may hold the buffer of `bytes`. */
  enqueue(bytes) {
    if (!this.isOpen) return;
    if (this.#targets.length > 0) {
      const target = this.#targets.first;
      target.buffer = target.buffer.transferToFixedLength();
      this.#forgetRequest();
      if (target.reader === 'none') this.#salvage();
    }
    const { lock } = this.source;
    if (lock && !lock.isByob) {
      while (lock.reads.length > 0 && !this.isEmpty) this.#deliverChunk(lock.reads.shift());
    }
    if (lock?.isByob || this.source.waiting === 0) {
      this.#store(bytes);
      if (lock?.isByob) this.#commit(this.#takeFilled());
    } else {
      if (this.#targets.length > 0) this.#targets.shift();
      lock.reads.shift().chunk(bytes);
    }
    this.pullIfNeeded();
  }

  close() {
    if (!this.isOpen) return;
    if (!this.isEmpty) {
      this.isClosing = true;
      return;
    }
    const target = this.#targets.first;
    if (target && target.filled % target.unit !== 0) throw this.#failOnPartialElement();
    this.finish();
  }

  /** Closes, and hands back the buffers that are waiting. */
  end() {
    this.close();
    if (this.source.state === 'closed' && this.#targets.length > 0) this.respond(0);
  }

  respond(count, buffer = this.#targets.first.buffer) {
    const target = this.#targets.first;
    const isClosed = this.source.state === 'closed';
    if (isClosed !== (count === 0)) throw invalidValue('bytesWritten');
    if (target.filled + count > target.length) throw invalidValue('bytesWritten', RangeError);
    target.buffer = buffer.transferToFixedLength();
    this.#forgetRequest();
    target.filled += count;
    if (isClosed) {
      if (target.reader === 'none') this.#targets.shift();
      if (this.source.lock?.isByob) this.#commit(this.#targets.drain().slice(0, this.source.waiting));
    } else if (target.reader === 'none') {
      this.#salvage();
      this.#commit(this.#takeFilled());
    } else if (target.filled >= target.minimum) {
      this.#targets.shift();
      const whole = target.filled - (target.filled % target.unit);
      if (whole < target.filled) this.#store(target.bytes(whole, target.filled).slice());
      target.filled = whole;
      this.#commit([target, ...this.#takeFilled()]);
    }
    this.pullIfNeeded();
  }

  respondWithView(view, capacity) {
    const target = this.#targets.first;
    if (view.byteOffset !== target.offset + target.filled || view.buffer.byteLength !== capacity) {
      throw invalidValue('view', RangeError);
    }
    this.respond(view.byteLength, view.buffer);
  }
}

function checkView(view, name) {
  if (!ArrayBuffer.isView(view)) throw invalidType(name, 'an instance of Buffer, TypedArray, or DataView');
  if (view.buffer.detached) throw invalidState('The buffer is detached');
}

class ReadableStreamBYOBRequest {
  #state;
  #capacity;

  constructor(token = undefined, state = undefined) {
    internalOnly(token);
    this.#state = state;
    this.#capacity = state.view.buffer.byteLength;
  }

  get view() {
    return this.#state.view;
  }

  #controller() {
    if (!this.#state.controller) throw invalidState('This BYOB request has been invalidated');
    return this.#state.controller;
  }

  respond(bytesWritten) {
    const controller = this.#controller();
    const count = Math.trunc(bytesWritten);
    if (!(count >= 0 && count < Infinity)) throw invalidValue('bytesWritten');
    checkView(this.#state.view, 'view');
    controller.respond(count);
  }

  respondWithNewView(view) {
    checkView(view, 'view');
    this.#controller().respondWithView(view, this.#capacity);
  }
}
expose(ReadableStreamBYOBRequest, ['view']);

class ReadableByteStreamController {
  #controller;

  constructor(token = undefined, controller = undefined) {
    internalOnly(token);
    this.#controller = controller;
  }

  get byobRequest() {
    return this.#controller.request;
  }
  get desiredSize() {
    return this.#controller.desiredSize;
  }

  close() {
    this.#controller.checkOpen();
    this.#controller.close();
  }

  enqueue(chunk) {
    checkView(chunk, 'chunk');
    const { buffer, byteOffset, byteLength } = chunk;
    if (byteLength === 0) throw invalidState('The chunk is empty');
    this.#controller.checkOpen();
    this.#controller.enqueue(new Uint8Array(buffer.transferToFixedLength(), byteOffset, byteLength));
  }

  error(error = undefined) {
    this.#controller.fail(error);
  }
}
expose(ReadableByteStreamController, []);

function byteSource(algorithms, highWaterMark = 0, autoAllocate = undefined) {
  const source = new Source();
  new ByteController(source, algorithms, highWaterMark, autoAllocate).start();
  return source;
}

/** A source of the arrays that `next` gives or promises, which become its own, until that is `undefined`. */
function chunkSource(next, cancel) {
  async function pull(controller) {
    let chunk;
    do chunk = await next();
    while (chunk?.length === 0);
    if (chunk) controller.enqueue(chunk);
    else controller.end();
  }
  return byteSource({ pull, cancel: async (reason) => cancel?.(reason) });
}

module.exports = {
  ReadableByteStreamController,
  ReadableStreamBYOBRequest,
  byteSource,
  checkView,
  chunkSource,
};
