const show = (...values) => console.log(JSON.stringify(values));
const attempt = (body) => { try { return body(); } catch (error) { return error.name; } };

// Neighbours whose keys are alike, shorter, longer, reordered, repeated or indexes.
show(JSON.parse(`[{"a":1,"b":2},{"a":3,"b":4},{"a":5},{"a":6,"b":7,"c":8},{"b":9,"a":0},{"b":1,"b":2},
  {"b":1,"2":2,"1":3},{"\\u0062":1,"a":{"b":2,"a":3}},{"__proto__":1},{"é€":1}]`));
for (const count of [64, 65, 200]) {
  const text = JSON.stringify(Object.fromEntries(Array.from({ length: count }, (_, index) => ["k" + index, index])));
  show(JSON.stringify(JSON.parse(`[${text},${text}]`)) === `[${text},${text}]`);
}
show(JSON.parse("[0.1,-1.5,123456789012345,1234567890123456789,1e3,0.000001234,4.35]"), 1 / JSON.parse("-0"));
show(["", "01", "1.", "[1,]", '{"a":1,}', '"\t"', '"\\x"', '"abc', "tru", "1 1", "\u00a01"].map((text) => attempt(() => JSON.parse(text))));
show(JSON.parse('"long enough to be scanned in words\\n\\ud83d\\ude00 ÿ \\" 😀"'), "\u0000\u001f\u007f\u00a2\u00dc\ud800 \\ \udc00😀");

const seen = [];
JSON.parse('{"a":[1.0,"x"],"b":2,"b":3e0}', function (key, value, { source }) {
  seen.push([key, source]);
  if (key === "0") this[1] = "changed";
  return value;
});
show(seen, { raw: JSON.rawJSON("1e1000") }, attempt(() => JSON.rawJSON("{}")));

console.log(JSON.stringify({ a: [], b: {}, c: [1, undefined, { d: () => 1, e: new String("s") }] }, null, 2));
console.log(JSON.stringify({ a: 1, b: { a: 2, c: 3 }, 7: 4 }, ["b", "a", 7, "a"]));

// The object changes while it is being written.
const shifting = { a: { toJSON() { delete shifting.b; shifting.c = "new"; shifting.d = 4; return 1; } }, b: 2, c: 3 };
const shrinking = [{ toJSON() { shrinking.length = 1; return 1; } }, 2, 3];
show(shifting, shrinking);

const ring = [];
let last = ring;
for (let depth = 0; depth < 40; depth++) last.push((last = []));
const shared = {};
last.push(shared, shared);
show(JSON.stringify(ring).length);
last.push(last);
show(attempt(() => JSON.stringify(ring)), attempt(() => JSON.stringify(1n)));
