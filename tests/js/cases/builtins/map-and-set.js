// A map and its open iterators agree with a list of entries, through growth, deletion and clearing.
let seed = 3;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const objects = Array.from({ length: 100 }, () => ({}));
const makeKey = (n) => [n, n + 0.5, `key ${n}`, BigInt(n) << 70n, objects[n]][random(5)];

const map = new Map(), model = [];
const cursors = Array.from({ length: 4 }, () => ({ iterator: map.entries(), position: 0 }));
let mismatches = 0;
for (let round = 0; round < 6000; round++) {
  const key = makeKey(random(round % 2000 < 1000 ? 30 : 3));
  const entry = model.find((entry) => entry.live && entry.key === key);
  if (map.get(key) !== entry?.value) mismatches++;
  const action = random(1000);
  if (action < 450) {
    map.set(key, round);
    entry ? (entry.value = round) : model.push({ key, value: round, live: true });
  } else if (action < 800) {
    const victim = entry ?? (round % 2000 < 1000 ? undefined : model.findLast((entry) => entry.live));
    if (victim && map.delete(victim.key)) victim.live = false;
  } else if (action < 802) {
    map.clear();
    model.forEach((entry) => (entry.live = false));
  } else {
    const cursor = cursors[random(4)];
    while (model[cursor.position]?.live === false) cursor.position++;
    const { done, value } = cursor.iterator.next();
    if (value?.[1] !== model[cursor.position++]?.value) mismatches++;
    if (done) Object.assign(cursor, { iterator: map.entries(), position: 0 });
  }
}
console.log(mismatches, map.size === model.filter((entry) => entry.live).length);

const cache = new Map();
for (let round = 0; round < 5000; round++) {
  const key = random(150);
  cache.delete(key);
  cache.set(key, round);
  if (cache.size > 100) cache.delete(cache.keys().next().value);
}
console.log([...cache.keys()].slice(0, 5).join());

const numbers = new Set([0, -0, NaN, 0 / 0, 1, 0.5 * 2, 2 ** 31, 2 ** 31, "1", 1n, 1n]);
console.log(numbers.size, Object.is([...numbers][0], 0));

const work = new Set([1]), visited = [];
work.forEach((value) => {
  visited.push(value);
  work.delete(value);
  if (value < 16) work.add(value * 2).add(value * 2 + 1);
});
console.log(visited.join());

const [left, right] = [new Set([1, 2, 3]), new Set([3, 2, 4])];
for (const name of ["union", "intersection", "difference", "symmetricDifference"]) {
  console.log(name, [...left[name](right)].join());
}
console.log([...Map.groupBy([1, 2, 3, 4], (value) => value % 2)].join(" "));

const original = Map.prototype.set;
Map.prototype.set = function (key, value) {
  return original.call(this, key, value * 10);
};
console.log(new Map([["a", 1]]).get("a"));
Map.prototype.set = original;
