const check = require('internal/validate');

/** Channels live as long as the program: their names are few and fixed. */
const channels = new Map();

/** What a subscriber throws is an uncaught exception, and does not reach the publisher. */
function throwLater(error) {
  process.nextTick(() => {
    throw error;
  });
}

class Channel {
  #subscribers = [];
  #stores = new Map();

  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  subscribe(subscriber) {
    check.validateFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  bindStore(store, transform = (message) => message) {
    this.#stores.set(store, transform);
  }

  unbindStore(store) {
    return this.#stores.delete(store);
  }

  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        throwLater(error);
      }
    }
  }

  runStores(message, action, receiver, ...args) {
    let run = () => {
      this.publish(message);
      return action.apply(receiver, args);
    };
    for (const [store, transform] of this.#stores) {
      try {
        run = store.run.bind(store, transform(message), run);
      } catch (error) {
        throwLater(error);
      }
    }
    return run();
  }
}

function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol')
    check.invalidType('channel', ['string', 'symbol'], name);
  return channels.get(name) ?? new Channel(name);
}

const STAGES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

class TracingChannel {
  constructor(source) {
    if (typeof source !== 'string' && (typeof source !== 'object' || source === null)) {
      check.invalidType('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
    }
    for (const stage of STAGES) {
      const value = typeof source === 'string' ? channel(`tracing:${source}:${stage}`) : source[stage];
      if (!(value instanceof Channel)) check.invalidType(`nameOrChannels.${stage}`, 'Channel', value);
      Object.defineProperty(this, stage, { value });
    }
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  subscribe(handlers) {
    for (const stage of STAGES) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  unsubscribe(handlers) {
    return !STAGES.map((stage) => !handlers[stage] || this[stage].unsubscribe(handlers[stage])).includes(
      false,
    );
  }

  #failed(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  #trace(context, action) {
    return this.start.runStores(context, () => {
      try {
        return action();
      } catch (error) {
        this.#failed(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  traceSync(action, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return action.apply(receiver, args);
    return this.#trace(context, () => (context.result = action.apply(receiver, args)));
  }

  tracePromise(action, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return action.apply(receiver, args);
    const settled = async (promise) => {
      try {
        return (context.result = await promise);
      } catch (error) {
        this.#failed(context, error);
        throw error;
      } finally {
        this.asyncStart.publish(context);
        this.asyncEnd.publish(context);
      }
    };
    return this.#trace(context, () => settled(action.apply(receiver, args)));
  }

  traceCallback(action, position = -1, context = {}, receiver = undefined, ...args) {
    if (!this.hasSubscribers) return action.apply(receiver, args);
    const [callback, tracer] = [args.at(position), this];
    check.validateFunction(callback, 'callback');
    function traced(...outcome) {
      if (outcome[0]) tracer.#failed(context, outcome[0]);
      else context.result = outcome[1];
      return tracer.asyncStart.runStores(context, () => {
        try {
          return callback.apply(this, outcome);
        } finally {
          tracer.asyncEnd.publish(context);
        }
      });
    }
    return this.#trace(context, () => action.apply(receiver, args.with(position, traced)));
  }
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: (source) => new TracingChannel(source),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
