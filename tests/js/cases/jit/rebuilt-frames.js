// The last call leaves compiled code, which has to rebuild inlined frames and removed allocations.
function check(f, odd = "x") {
  for (let i = 0; i < 700; i++) f(i);
  try { console.log(JSON.stringify(f(odd))) } catch (error) { console.log(error.name) }
}
check((x) => { const a = { n: 1 }, b = { a, c: [a, 0.5] }; a.n = 2; const y = x + 1; return y === "x1" ? [b, b.a === b.c[0], b.a === a] : 0 });
check((x) => { let n = 1; const add = (k) => (n += k); add(1); add(x); return add(2) });
check((x) => { const a = {}; a.self = a; a.y = x + 1; return a.self === a && a.y });
const rest = (first, ...others) => first + 1 + others.length + others[1];
check((x) => rest(x, 2, 3));
function mapped(a) { a = a + 1; return arguments[0] + arguments.length }
check((x) => mapped(x, 2));
function forward() { "use strict"; arguments[1] = arguments[0] + 1; return rest.apply(this, arguments) }
check((x) => forward(x, 2, 3));
check((x) => rest(...[x, 1], x + 1));
class Base { constructor(x) { this.x = x + 1; this.isDerived = new.target !== Base } set y(v) { this.z = v + 1; return 9 } get y() { return this.z * 2 } }
class Derived extends Base { field = [1]; constructor(x) { super(x); this.w = x - 1 } }
check((x) => new Derived(x));
const base = new Base(0);
check((x) => [(base.y = x), base.y]);
class Returning extends Base { constructor(x) { super(0); if (x + 1 === "x1") return 1 } }
check((x) => new Returning(x));
let epoch = 1;
const Large = new Function("Base", "touch", `return class extends Base {
  constructor(x) { super(0); ${"this.x = this.x + 1;".repeat(60)} return touch(x) } }`)(Base, (x) => (x === "x" ? ++epoch : undefined));
check((x) => [epoch, typeof new Large(x)]);
function thrower(x) { if (x === "x") throw new Error("stop"); return x }
function middle(x) { return thrower(x) + 1 }
check(function outer(x) {
  try { return middle(x) } catch (error) { return error.stack.match(/thrower|middle|outer/g) }
});
function down(n) { return n === 0 ? 0 : down(n - 1) + 1 }
check((x) => down(x === "x" ? 3000 : 3));
check((x) => down(x === "x" ? -1 : 3));
