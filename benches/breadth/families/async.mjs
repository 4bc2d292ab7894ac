import { AsyncLocalStorage } from "node:async_hooks";
import { integers, list, on, sized, users } from "../data.mjs";

const double = async (value) => value * 2;

async function* stream(items) {
  for (const item of items) yield item;
}

export default {
  "await in a loop": on(integers, async (items) => {
    let total = 0;
    for (const item of items) total += await double(item);
    return total;
  }),
  "then chain": on(integers, (items) => items.reduce((chain, item) => chain.then((sum) => sum + item), Promise.resolve(0))),
  "new Promise": on(integers, (items) => Promise.all(items.map((item) => new Promise((resolve) => resolve(item))))),
  "Promise.all": on(integers, (items) => Promise.all(items.map(double))),
  "Promise.allSettled": on(integers, (items) => Promise.allSettled(items.map((item) => (item % 4 ? double(item) : Promise.reject(item))))),
  "Promise.race": sized(50, on(integers, (items) => Promise.all(items.map((item) => Promise.race([double(item), new Promise(() => {})]))))),
  "catch and finally": sized(50, on(integers, (items) => Promise.all(items.map((item) => Promise.reject(item).catch((reason) => reason).finally(() => {}))))),
  "async generator": on(users, async (items) => {
    let total = 0;
    for await (const user of stream(items)) total += user.id;
    return total;
  }),
  "queueMicrotask": (n) => () => Promise.all(list(n, () => new Promise((resolve) => queueMicrotask(resolve)))),
  "nextTick": (n) => () => Promise.all(list(n, () => new Promise((resolve) => process.nextTick(resolve)))),
  "setImmediate": sized(50, (n) => () => Promise.all(list(n, () => new Promise((resolve) => setImmediate(resolve))))),
  "set and clear timeouts": (n) => () => list(n, (index) => setTimeout(() => {}, 1000 + (index % 50))).map(clearTimeout).length,
  "timeouts that fire": sized(50, (n) => () => Promise.all(list(n, () => new Promise((resolve) => setTimeout(resolve, 0))))),
  "AsyncLocalStorage": sized(50, on(integers, (items) => {
    const storage = new AsyncLocalStorage();
    return Promise.all(items.map((item) => storage.run(item, () => double(1).then(() => storage.getStore()))));
  })),
};
