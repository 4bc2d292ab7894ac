function* naturals(label) {
  try {
    for (let number = 0; ; number++) yield number;
  } finally {
    console.log("closed", label);
  }
}

const odd = naturals("chain").filter((value) => value % 2);
console.log(odd.map((value, index) => value * index).drop(1).take(3).toArray().join());

const nested = naturals("outer").flatMap(() => naturals("inner"));
nested.next();
nested.return();

try {
  naturals("by a throw").map(() => null.property).next();
} catch (error) {
  console.log(error.name);
}

const reentrant = naturals("by re-entry").map(() => reentrant.next());
try {
  reentrant.next();
} catch (error) {
  console.log(error.name, reentrant.next().done);
}

console.log([...Iterator.concat([1], new Set([2]), [3, 4].values().drop(1))].join());
console.log(Iterator.from({ next: () => ({ value: 2 }) }).take(4).reduce((product, value) => product * value));

function* delegating() {
  return yield* [1, 2];
}
const growing = [...delegating()];
for (const [index, value] of growing.entries()) if (index < 2) growing.push(value * 10);
console.log(growing.join());
