// MessageChannel. Both ports are in one engine, so a port that only waits does not keep the program alive.

const { cloneAndTransfer } = require('web/clone');
const { Event, EventTarget, defineHandler, fire } = require('web/events');
const { INTERNAL, expose, internalOnly, required } = require('web/idl');
const Queue = require('internal/queue');

class MessageEvent extends Event {
  #init;

  constructor(type, init = undefined) {
    super(type, init);
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = init ?? {};
    this.#init = {
      data,
      origin: `${origin}`,
      lastEventId: `${lastEventId}`,
      source,
      ports: Object.freeze([...ports]),
    };
  }

  get data() {
    return this.#init.data;
  }
  get origin() {
    return this.#init.origin;
  }
  get lastEventId() {
    return this.#init.lastEventId;
  }
  get source() {
    return this.#init.source;
  }
  get ports() {
    return this.#init.ports;
  }
}
expose(MessageEvent);

/** One end of a channel. It passes from port to port when that is transferred. */
class End {
  port;
  peer;
  events = new Queue();
  isStarted = false;
  #isScheduled = false;

  receive(event) {
    this.events.push(event);
    this.schedule();
  }

  schedule() {
    if (this.#isScheduled || !this.#isReady()) return;
    this.#isScheduled = true;
    require('internal/timers').setImmediate(() => {
      this.#isScheduled = false;
      if (this.#isReady()) fire(this.port, this.events.shift());
      this.schedule();
    });
  }

  #isReady() {
    return this.events.length > 0 && (this.isStarted || this.events.first.type === 'close');
  }
}

let movePort, attach;

class MessagePort extends EventTarget {
  #end = new End();
  /** The event listener behind each listener that `on` was given. */
  #adapters = new WeakMap();

  static {
    attach = (port, end) => {
      port.#end = Object.assign(end, { port, isStarted: false });
      return port;
    };
    movePort = (port, successor) => {
      const end = port.#end;
      attach(port, new End());
      return attach(successor, end);
    };
  }

  constructor(token = undefined) {
    internalOnly(token);
    super();
  }

  postMessage(message, options = undefined) {
    required(arguments.length, 'value');
    const transfer = [...((options?.[Symbol.iterator] ? options : options?.transfer) ?? [])];
    if (transfer.includes(this))
      throw new DOMException('Transfer list contains source port', 'DataCloneError');
    const [data, ports] = cloneAndTransfer(message, transfer);
    this.#end.peer?.receive(new MessageEvent('message', { data, ports }));
  }

  start() {
    this.#end.isStarted = true;
    this.#end.schedule();
  }

  close() {
    const end = this.#end;
    if (!end.peer) return;
    end.events.clear();
    for (const side of [end, end.peer]) {
      side.peer = undefined;
      side.receive(new Event('close'));
    }
  }

  addEventListener(type, listener, options = undefined) {
    super.addEventListener(type, listener, options);
    if (type === 'message') this.start();
  }

  #listen(type, listener, once) {
    const adapter = (event) => listener.call(this, event.data);
    this.addEventListener(type, this.#adapters.getOrInsert(listener, adapter), { once });
    return this;
  }

  on(type, listener) {
    return this.#listen(type, listener, false);
  }
  once(type, listener) {
    return this.#listen(type, listener, true);
  }

  off(type, listener) {
    this.removeEventListener(type, this.#adapters.get(listener) ?? null);
    return this;
  }

  ref() {}
  unref() {}
}
expose(MessagePort);
Object.assign(MessagePort.prototype, {
  addListener: MessagePort.prototype.on,
  removeListener: MessagePort.prototype.off,
});
for (const type of ['message', 'messageerror']) defineHandler(MessagePort.prototype, type);

const newPort = () => new MessagePort(INTERNAL);

class MessageChannel {
  constructor() {
    const [first, second] = [new End(), new End()];
    [first.peer, second.peer] = [second, first];
    this.port1 = attach(newPort(), first);
    this.port2 = attach(newPort(), second);
  }
}
expose(MessageChannel);

module.exports = { MessageChannel, MessageEvent, MessagePort, movePort, newPort };
