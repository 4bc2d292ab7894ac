// flags: --allow-read
import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import fs from 'node:fs';

const storage = new AsyncLocalStorage();
const other = new AsyncLocalStorage({ defaultValue: 'none' });
const through = (start) => new Promise((resolve) => start(() => resolve(storage.getStore())));

async function* generate() {
  await null;
  yield storage.getStore();
}

async function visit() {
  await null;
  return [
    storage.getStore(),
    await through(setTimeout),
    await through(setImmediate),
    await through(process.nextTick),
    await through(queueMicrotask),
    await through((done) => fs.stat('.', done)),
    await { then: (resolve) => resolve(storage.getStore()) },
    (await generate().next()).value,
  ].join('');
}

console.log(await Promise.all(['a', 'b'].map((name) => storage.run(name, visit))), storage.getStore());

const { promise, resolve } = Promise.withResolvers();
const registered = storage.run('then', () => promise.then(() => storage.getStore()));
storage.run('resolve', resolve);
console.log(await registered);

storage.run(1, () =>
  other.run(2, () => console.log(storage.exit(() => [storage.getStore(), other.getStore()]))),
);
const bound = storage.run('bound', () => AsyncResource.bind(() => storage.getStore()));
const snapshot = storage.run('snapshot', AsyncLocalStorage.snapshot);
console.log(
  bound(),
  snapshot(() => storage.getStore()),
  other.getStore(),
);

setImmediate(() => storage.enterWith('entered'));
setImmediate(() => console.log(storage.getStore()));
try {
  storage.run('thrown', () => null.x);
} catch {
  console.log(storage.getStore());
}
