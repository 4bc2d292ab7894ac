const { AsyncResource } = require('node:async_hooks');
const EventEmitter = require('node:events');

module.exports = class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  constructor(options) {
    super(options);
    this.#resource = new AsyncResource(options?.name ?? new.target.name, options);
    this.#resource.eventEmitter = this;
  }

  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
};
