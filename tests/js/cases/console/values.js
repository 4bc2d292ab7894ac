console.log("text", 1, -0, 1.5e300, 10n, true, null, undefined, Symbol("s"), Symbol());
console.log(["text", "it's", "'\"", "'\"`", "a\n\t\\\x01\x7f", "\ud800", "é😀", -0, 1n, Symbol.iterator]);
console.log({}, [], { a: 1, "b-c": 2, 3: 4, $: 5, _x: 6, [Symbol("k")]: 7, ["__proto__"]: 8 });
console.log({ get a() { throw 1; }, set b(_) {}, get c() { throw 1; }, set c(_) {} });
console.log({ a: { b: { c: { d: 1 } } }, list: [[[[1]]], [[[]]]] });
console.log([1, , , 4, , ], new Array(5), Object.assign([1], { extra: true }));
const sparse = [];
sparse[4294967294] = "last";
console.log(sparse);

class Point { x = 1; #hidden = 2; static origin = 0; }
class Pixel extends Point {}
class Stack extends Array {}
console.log(new Point(), Point, Pixel, class {}, Stack.of(1, 2), Point.prototype);
console.log(Object.create(null), Object.assign(Object.create(null), { a: 1 }), Object.create({ inherited: 1 }));
console.log(new (class Tagged { get x() { return 1; } })(), Math, { [Symbol.toStringTag]: "own" });
console.log(function named() {}, () => {}, async function a() {}, function* g() {}, async function* ag() {});
console.log(Math.max, Object.assign(function f() {}, { a: 1 }), (function () { return 1; }).bind());
console.log((function () { "use strict"; return arguments; })(1, "a"), (function* () {})());
console.log((function (a) { a = 2; return arguments; })(1, "a"));

console.log(new Map(), new Map([["a", { b: 1 }], [{ c: 2 }, [3]]]), new Set(), new Set([1, "a"]));
console.log(new WeakMap(), new WeakSet());
console.log(new Date(0), new Date(NaN), /a\/b/giu, new RegExp(""), new RegExp("/"));
console.log(new Number(-0), new String("ab"), new Boolean(true), Object(1n), Object(Symbol("s")));
console.log(new Uint8Array(0), new Float64Array([0.5, -0]), new BigInt64Array(2));
console.log(new Uint8Array([1, 255]).buffer, new DataView(new ArrayBuffer(2), 1));
const rejected = Promise.reject(1);
rejected.catch(() => {});
console.log(new Promise(() => {}), Promise.resolve({ a: 1 }), rejected);

const cycle = { name: "outer", inner: {} };
cycle.self = cycle;
cycle.inner.self = cycle.inner;
console.log(cycle);
const shared = {};
console.log([shared, shared]);

Error.stackTraceLimit = 0;
class ParseError extends Error {}
class Failure extends Error {}
console.log(new RangeError("out of range"), new ParseError("at 1"), new Failure("no"), [new Error()]);
console.log(Object.assign(new Error("outer", { cause: new TypeError("inner") }), { code: "E_OUTER" }));
console.log(new AggregateError([1, 2], "many"));
