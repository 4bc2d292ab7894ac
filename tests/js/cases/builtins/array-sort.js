let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

for (const length of [0, 1, 2, 31, 64, 65, 97, 1000]) {
  const rows = Array.from({ length }, (_, order) => ({ key: random(10), order }));
  const sorted = rows.toSorted((a, b) => a.key - b.key);
  const stable = sorted.every((row, index) => {
    const before = sorted[index - 1];
    return !before || (before.key - row.key || before.order - row.order) < 0;
  });
  // Whatever a comparator answers, no element is lost or doubled.
  let coin = 0;
  const shuffled = rows.toSorted(() => ((coin = (coin * 31 + 7) % 101) % 3) - 1);
  console.log(length, stable, new Set(shuffled).size);
}

console.log([10, 9, undefined, , "b", 1, null].sort().map(String).join());
console.log(["b1", "a1", "b2", "a2"].sort((a, b) => (a[0] < b[0] ? -1 : 1)).join());

const untouched = [3, 2, 1];
try {
  untouched.sort(() => {
    throw new Error("stop");
  });
} catch (error) {
  console.log(error.message, untouched.join());
}
