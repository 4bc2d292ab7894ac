// Short cuts for built-in promises take the same number of turns as the full protocol.
const log = [];
const note = (label) => (value) => void log.push(`${label}=${JSON.stringify(value)}`);
let clock = Promise.resolve();
for (let turn = 0; turn < 8; turn++) clock = clock.then(() => void log.push(`turn ${turn}`));

const thenable = { then: (resolve) => resolve("thenable") };
Promise.all([1, Promise.resolve(2), thenable]).then(note("all"));
Promise.allSettled([Promise.reject(1), 2]).then(note("allSettled"));
Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => note("any")(error.errors));
Promise.race([thenable, Promise.resolve("plain")]).then(note("race"));
Promise.resolve(1).finally(() => 2).then(note("finally"));

async function* numbers() {
  try {
    yield 1;
    yield Promise.resolve(2);
  } finally {
    log.push("cleanup");
  }
}
const generator = numbers();
generator.next().then(note("next"));
generator.return(Promise.resolve("early")).then(note("return"));
generator.next().then(note("after"));

clock.then(async () => {
  console.log(log.join("\n"));
  console.log((await Array.fromAsync(numbers(), async (value) => value * 2)).join());

  // The iterable replaces `then` after its first element has been taken.
  const original = Promise.prototype.then;
  let calls = 0;
  const all = Promise.all((function* () {
    yield 1;
    Promise.prototype.then = function (...handlers) {
      calls++;
      return original.apply(this, handlers);
    };
    yield 2;
  })());
  Promise.prototype.then = original;
  console.log(calls, (await all).join());

  const stack = new AsyncDisposableStack();
  stack.defer(async () => Promise.reject("second"));
  stack.adopt("first", (value) => Promise.reject(value));
  await stack.disposeAsync().catch((error) => console.log(error.name, error.error, error.suppressed));
});
