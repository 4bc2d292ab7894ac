// Every method gives the same result on a dense array as on a proxy of one, which takes no short cut.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const position = () => random(50) - 25;
const items = () => Array.from({ length: random(4) }, () => random(9));
const calls = {
  push: items, pop: () => [], shift: () => [], unshift: items, reverse: () => [], sort: () => [],
  splice: () => [position(), random(5), ...items()], toSpliced: () => [position(), random(5), ...items()],
  copyWithin: () => [position(), position(), position()], fill: () => [random(9), position(), position()],
  slice: () => [position(), position()], concat: () => [[1, , 2, ,], 3, items()], flat: () => [],
  indexOf: () => [random(9), position()], lastIndexOf: () => [random(9), position()], at: () => [position()],
  includes: () => [[undefined, NaN, 3][random(3)], position()], join: () => ["-"], toReversed: () => [],
};
const show = (value) => (Array.isArray(value) ? `${value.length}:${Object.entries(value).join(" ")}` : `${value}`);
const names = Object.keys(calls);
const dense = [], proxy = new Proxy([], {});
let differences = 0;
for (let round = 0; round < 3000; round++) {
  const name = names[random(names.length)], args = calls[name]();
  if (show(dense[name](...args)) !== show(proxy[name](...args)) || show(dense) !== show(proxy)) differences++;
  const hole = random(200);
  delete dense[hole], delete proxy[hole];
  if (dense.length > 40) dense.length = proxy.length = 10;
}
console.log(differences, show(dense));

const queue = [];
let total = 0;
for (let index = 0; index < 5000; index++) {
  queue.push({ index }, { index });
  total += queue.shift().index;
}
console.log(total, queue.length, queue[0].index);

const cyclic = [1, 2];
cyclic.push([3, cyclic]);
console.log(cyclic.join("+"), ["a", "é", "€"].join(""), ["a", "b"].join("→"), [null, , 1.5].join());
try {
  new Array(2 ** 32 - 1).join();
} catch (error) {
  console.log(error.name);
}

// Indexes that double each time must not double the memory.
const spread = [];
for (let power = 1; power <= 32; power++) spread[2 ** power - 2] = power;
console.log(spread.length, Object.keys(spread).length, spread[2 ** 20 - 2]);
