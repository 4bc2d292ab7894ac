// `change` runs inside an inlined frame, while the loop that relies on the old state is on the stack.
function check(name, read, change) {
  const step = new Function("read", "change", `
    const inner = (i) => { if (i === 1500) change(); return read(i) };
    let sum = 0, last;
    for (let i = 0; i < 1510; i++) sum += last = inner(i);
    return sum + " " + last`);
  try { console.log(name, step(read, change)) } catch (error) { console.log(name, error.name) }
}
let variable = 1;
check("variable", () => variable, () => (variable = 2.5));
globalThis.shared = 1;
check("global", () => shared, () => (globalThis.shared = 3));
check("deleted global", () => shared, () => delete globalThis.shared);
class Base { method() { return 1 } get size() { return this.n } set size(n) { this.n = n + 1 } }
class Derived extends Base { constructor(n) { super(); this.size = n } method() { return super.method() + 1 } }
const one = new Derived(1);
check("method", () => one.method(), () => (Base.prototype.method = () => 10));
check("shadowed", () => one.method(), () => (one.method = () => 20));
check("setter", (i) => new Derived(i).size, () => Object.defineProperty(Base.prototype, "size", { set() { this.n = 0 } }));
check("parent", (i) => new Derived(i).n ?? 7, () => Object.setPrototypeOf(Derived, class {}));
check("instanceof", () => +(one instanceof Base), () => Object.setPrototypeOf(one, null));
const shapes = Array.from({ length: 12 }, (_, i) => ({ ["k" + i]: 0, x: i }));
check("polymorphic", (i) => shapes[i % 3].x, () => (shapes[0] = { get x() { return 100 } }));
check("megamorphic", (i) => shapes[i % 12].x, () => delete shapes[1].x);
function Point(x) { this.added = x }
check("added", (i) => new Point(i).added, () => Object.defineProperty(Point.prototype, "added", { value: 4 }));
const make = () => class { #x = 1; static read(o) { return o.#x } };
const [First, Second] = [make(), make()];
let holder = new First();
check("private", () => First.read(holder), () => (holder = new Second()));
const buffer = new ArrayBuffer(16, { maxByteLength: 32 }), view = new Int32Array(buffer).fill(2);
const bits = new Int32Array([0, 0, 0, 0]), doubles = new Float64Array(bits.buffer), singles = new Float32Array(bits.buffer);
check("double NaN", (i) => [doubles[0], -doubles[0]][i & 1], () => bits.fill(-1));
bits.fill(0);
check("single NaN", (i) => [singles[0], -singles[0]][i & 1], () => bits.fill(-1));
check("resized", () => view[3] ?? view.length, () => buffer.resize(4));
check("detached", () => bits[0] ?? bits.length, () => bits.buffer.transfer());
const list = [1, 2, 3], record = { a: 1, b: 2 };
check("for-in", () => { let n = 0; for (const key in record) n += record[key]; return n }, () => delete record.a);
check("frozen", (i) => (list.push(i), list.pop()), () => Object.freeze(list));
check("intrinsic", (i) => Math.abs(i), () => (Math.abs = () => -1));
check("for-of", () => { let n = 0; for (const x of list) n += x; return n },
  () => (Array.prototype[Symbol.iterator] = function* () { yield 50 }));
