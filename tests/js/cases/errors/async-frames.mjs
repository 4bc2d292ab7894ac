const names = (error) => error.stack.split("\n").slice(1).map((line) => line.match(/at (async )?(\w*)/).slice(1).join(""));
const report = (promise) => promise.catch((error) => console.log(names(error).slice(0, 3).join(", ")));

async function fail() { await 0; throw new Error(); }
async function direct() { await fail(); }
async function combined() { await Promise.all([1, fail()]); }
async function chained() { await Promise.resolve().then(function handler() { throw new Error(); }).finally(() => {}); }
async function outer(inner) { await inner(); }

for (let round = 0; round < 4; round++) {
  for (const inner of [direct, combined, chained]) await report(outer(inner));
}

// A function that waits for its own promise is a cycle.
Error.stackTraceLimit = Infinity;
const own = Promise.withResolvers();
const cycle = (async function loop() { await 0; console.log(names(new Error()).length < 500); await own.promise; })();
own.resolve(cycle);
