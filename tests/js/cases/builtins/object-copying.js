// A getter or a setter changes the source while its properties are being listed.
const source = { a: 1, b: 2, c: 3 };
const target = {
  set a(value) {
    delete source.b;
    source.c = 30;
    source.d = 4;
  },
};
console.log(JSON.stringify(Object.assign(target, source)));

const shifting = {
  get first() {
    Object.defineProperty(this, "second", { enumerable: false });
    return 1;
  },
  second: 2,
  third: 3,
};
console.log(Object.entries(shifting).join(" "));

const mixed = { b: 1, 2: "two", a: 2, 1: "one", [Symbol("hidden")]: 3 };
const keys = Object.keys(mixed);
keys.push("extra");
console.log(Object.keys(mixed).join(), Object.values(mixed).join(), Object.getOwnPropertySymbols(mixed).length);
console.log(JSON.stringify(Object.fromEntries([["x", 1], ["__proto__", 2], [0, 3], ["x", 4]])));
console.log(JSON.stringify(Object.groupBy([1, 2, 3], (value) => (value % 2 ? "odd" : 0))));

for (const value of [Object.freeze([1]), Object.seal([1]), Object.seal({ a: 1 }), Object.preventExtensions({})]) {
  console.log(Object.isFrozen(value), Object.isSealed(value));
}

const samples = [null, 1, "", [], new Error(), new Date(), /a/, () => {}, new Map(), new Proxy([], {})];
console.log(samples.map((value) => Object.prototype.toString.call(value)).join(""));

function add(a, b, c) {
  return this.base + a + b + c;
}
const bound = add.bind({ base: 100 }, 1).bind(null, 2);
console.log(bound(3), bound.name, bound.length, add.apply({ base: 0 }, { length: 3, 0: 1, 1: 2, 2: 3 }));
