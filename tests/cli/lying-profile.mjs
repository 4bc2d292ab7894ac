// Does the same work in many worlds. An executable is trained in the honest one and run in each of the others, where
// the lie is told either before any code has run or once the code is hot.
const [lie, moment] = process.argv.slice(2);

const makeClass = () =>
  class {
    #count = 1;
    bump() { return ++this.#count; }
    static owns(object) { return #count in object; }
  };
const makeAdder = (amount) => (value) => value + amount;

class Point {
  constructor(x, y) { this.x = x; this.y = y; }
  get sum() { return this.x + this.y; }
  scaled(by) { return new Point(this.x * by, this.y * by); }
}
const world = {
  Counter: makeClass(),
  add: makeAdder(1),
  point: (i) => new Point(i, 2),
  record: (i) => ({ a: i, b: 2 }),
  list: (i) => [i, 1, 2],
  number: (i) => i,
  text: (i) => `item ${i}`,
};
const settings = { limit: 3, round: (x) => Math.floor(x) };
const size = lie === "other-constant" ? 5 : 4;
const pick = lie === "other-function" ? (a, b) => b : (a, b) => a;
const first = { name: "first" };
const second = lie === "same-object" ? first : { name: "second" };
let late = 1;
let Shape = Point;
globalThis.scale = 2;

const jobs = {
  fields: (record) => record.a + record.b,
  grow: (record) => ((record.c = 3), Object.keys(record).join() + record.c),
  methods: (point) => point.scaled(2).sum + Number(point instanceof Shape),
  lists: (list) => {
    let total = list.length + list[1];
    for (const item of list) total += item;
    return total + list.push(1);
  },
  numbers: (n) => settings.round(n / 2) + Math.abs(n) * size + late + scale + pick(n, 7),
  texts: (text) => text.charCodeAt(1) + text.length,
  counters: (Counter) => new Counter().bump() + Number(Counter.owns(kept)),
  closures: (add, n) => add(n),
  identity: () => (first === second ? 1 : 2),
};
const kept = new world.Counter();

const lies = {
  doubles: () => (world.number = (i) => i + 0.5),
  strings: () => ((world.number = String), (world.record = (i) => ({ a: `${i}`, b: 2 }))),
  "large-numbers": () => (world.number = (i) => 2 ** 31 - i),
  "other-order": () => (world.record = (i) => ({ b: 20, a: i })),
  "other-size": () => (world.record = (i) => ({ p: 0, q: 0, r: 0, s: 0, t: 0, a: i, b: 2 })),
  "own-getter": () => (world.record = (i) => ({ get a() { return -i; }, b: 2 })),
  inherited: () => (world.record = (i) => ({ __proto__: { a: i }, b: 2 })),
  sealed: () => (world.record = (i) => Object.seal({ a: i, b: 2 })),
  dictionary: () => (world.record = (i) => { const it = { z: 0, a: i, b: 2 }; delete it.z; return it; }),
  proxy: () => (world.record = (i) => new Proxy({ a: i, b: 2 }, { get: (_, key) => key.length })),
  setter: () => Object.defineProperty(Object.prototype, "c", { set() {}, get: () => 9 }),
  "other-method": () => (Point.prototype.scaled = function () { return this; }),
  "other-getter": () => Object.defineProperty(Point.prototype, "sum", { get: () => -1 }),
  "read-only": () => Object.defineProperty(Point.prototype, "y", { value: 1 }),
  subclass: () => { class Sub extends Point { scaled() { return { sum: 5 }; } } world.point = (i) => new Sub(i, 1); },
  "other-prototype": () => (world.point = (i) => Object.setPrototypeOf(new Point(i, 2), { scaled: () => ({ sum: 0 }) })),
  "has-instance": () => Object.defineProperty(Point, Symbol.hasInstance, { value: () => false }),
  "other-class": () => (Shape = Array),
  holes: () => ((Array.prototype[1] = 50), (world.list = (i) => [i, , 2])),
  iterator: () => (Array.prototype[Symbol.iterator] = function* () { yield 100; }),
  "typed-array": () => (world.list = (i) => Object.assign(new Int8Array([i, 1]), { push: () => 0 })),
  push: () => (Array.prototype.push = () => -1),
  floor: () => (Math.floor = Math.ceil),
  abs: () => (Math.abs = (n) => -n),
  "char-code": () => (String.prototype.charCodeAt = () => 1),
  "wide-text": () => (world.text = (i) => `é€${i}`),
  "text-object": () => (world.text = () => ({ length: 1, charCodeAt: () => 2 })),
  "class-again": () => (world.Counter = makeClass()),
  "closure-again": () => (world.add = makeAdder(10)),
  bound: () => (world.add = Math.max.bind(null, 50)),
  reassigned: () => (late = 2.5),
  global: () => (globalThis.scale = "s"),
  "global-getter": () => Object.defineProperty(globalThis, "scale", { get: () => 8 }),
  "other-constant": () => {},
  "other-function": () => {},
  "same-object": () => {},
};

function attempt(job, ...values) {
  try {
    return job(...values);
  } catch (error) {
    return error.name;
  }
}

function round() {
  let report = "";
  for (let i = 0; i < 60; i++) {
    report += `${attempt(jobs.fields, world.record(i))} ${attempt(jobs.grow, world.record(i))} `;
    report += `${attempt(() => jobs.methods(world.point(i)))} ${attempt(jobs.lists, world.list(i))} `;
    report += `${jobs.numbers(world.number(i))} ${jobs.texts(world.text(i))} ${jobs.counters(world.Counter)} `;
    report += `${jobs.closures(world.add, world.number(i))} ${jobs.identity()}\n`;
  }
  return report;
}

if (lie === "list") {
  console.log(Object.keys(lies).join(" "));
} else {
  if (moment === "early") lies[lie]();
  const before = round();
  if (moment === "late") lies[lie]();
  console.log(before + round());
}
