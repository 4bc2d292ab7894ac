import { scheduler, setImmediate, setInterval, setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

console.log(await setTimeout(1, 'a'), await setImmediate('b'), await scheduler.yield());
console.log(await promisify(globalThis.setTimeout)(1, 'c'));

const controller = new AbortController();
const waiting = setTimeout(1e7, 0, { signal: controller.signal }).catch((error) => [error.name, error.cause]);
let count = 0;
try {
  for await (const value of setInterval(1, 'd', { signal: controller.signal })) {
    if (count++ === 0) console.log(value);
    controller.abort('enough');
  }
} catch (error) {
  console.log(error.code, await waiting);
}
console.log(await setTimeout(1, 0, 'options').catch((error) => error.code));
