// Compiled code leaves out what it has never met: a `done` that is no boolean, and an inherited element.
const counter = (no, yes) => ({
  [Symbol.iterator]: (count = 0) => ({ next: () => ({ done: count > 2 ? yes : no, value: count++ }) }),
});

function sumIterated(iterable) {
  let sum = 0;
  for (const value of iterable) sum += value;
  return sum;
}

function sumVisited(array) {
  let sum = 0;
  array.forEach((value) => (sum += value));
  return sum;
}

for (let i = 0; i < 50; i++) sumIterated(counter(false, true)) + sumVisited([1, , 2]);
Array.prototype[1] = 10;
const sums = [sumIterated(counter(0, 1)), sumIterated(counter(undefined, "yes")), sumVisited([1, , 2])];
delete Array.prototype[1];
console.log(sums.join(" "));
