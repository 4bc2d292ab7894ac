import EventEmitter, { errorMonitor, getEventListeners, on, once } from 'node:events';
import channels from 'node:diagnostics_channel';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

const emitter = new EventEmitter();
const late = () => console.log('removed, but already due');
emitter
  .on('newListener', (type) => console.log('new', type))
  .on('removeListener', (type) => console.log('gone', type));
emitter.once('a', (...args) =>
  console.log(args, emitter.off('a', late).on('a', () => console.log('added')) === emitter),
);
emitter.on('a', late).prependListener('a', () => console.log('first'));
console.log(
  emitter.emit('a', 1, 2),
  emitter.emit('a'),
  emitter.emit('b'),
  emitter.listenerCount('a'),
  emitter.eventNames(),
);
console.log(emitter.removeAllListeners().eventNames(), getEventListeners(emitter.once('b', late), 'b'));
emitter.on(errorMonitor, (error) => console.log('monitored', `${error}`));
attempt(() => emitter.emit('error', new RangeError('thrown')));
attempt(() => emitter.emit('error', 'text'));
attempt(() => emitter.on('a', null));
attempt(() => emitter.setMaxListeners(-1));
function Old() {}
Object.setPrototypeOf(Old.prototype, EventEmitter.prototype);
console.log(new Old().on('x', late).listenerCount('x'), new Old().listenerCount('x'));

const capturing = new EventEmitter({ captureRejections: true }).on('a', () =>
  Promise.reject(new Error('later')),
);
capturing.emit('a');
console.log((await once(capturing, 'error'))[0].message);
await once(emitter, 'never', { signal: AbortSignal.abort('why') }).catch((error) =>
  console.log(error.code, error.cause),
);
const events = on(emitter, 'item', { close: ['end'] });
for (const type of ['item', 'item', 'end', 'item']) emitter.emit(type, type);
console.log(await Array.fromAsync(events), emitter.listenerCount('item'));

const tracer = channels.tracingChannel('work');
const stages = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
tracer.subscribe(
  Object.fromEntries(stages.map((stage) => [stage, (context, name) => console.log(name, context)])),
);
console.log(
  tracer.traceSync((n) => n + 1, {}, null, 1),
  channels.hasSubscribers('other'),
);
await tracer.tracePromise(() => Promise.reject('no'), {}).catch(console.log);
tracer.traceCallback((callback) => callback(null, 3), 0, {}, null, console.log);
