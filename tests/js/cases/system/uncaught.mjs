process.on('uncaughtException', (error, origin) =>
  console.log('uncaught', error.code ?? error.message, origin),
);
const turn = () => new Promise((resolve) => setImmediate(resolve));
const fail = (message) => () => {
  throw new Error(message);
};

process.nextTick(fail('tick'));
await turn();
queueMicrotask(fail('microtask'));
await turn();
setImmediate(fail('immediate'));
await turn();
Promise.reject(new Error('rejection'));
await turn();
Promise.reject(7);
await turn();

process.on('unhandledRejection', (reason, promise) =>
  console.log('unhandled', reason, promise instanceof Promise),
);
Promise.reject('first');
const late = Promise.reject('handled in time');
process.nextTick(() => late.catch(() => {}));
await turn();
setImmediate(() => console.log('goes on'));
process
  .removeAllListeners('uncaughtException')
  .on('uncaughtException', (error) => console.log(error.message));
throw new Error('module');
