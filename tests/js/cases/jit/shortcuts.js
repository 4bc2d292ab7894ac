// A built-in's shortcut declines whatever it was not made for, in the interpreter and in compiled code.
const [map, set] = [new Map([[1, "one"], [undefined, "none"]]), new Set([1, NaN])];
const uses = {
  get: (it = map, ...keys) => (keys.length ? Map.prototype.get.call(it, keys[0]) : it.get()),
  has: (it = set, key = 1) => it.has(key),
  code: (it = "abc", index = 1) => it.charCodeAt(index) + it.charAt(index),
  push: (it = [], value = 1) => [it.push(value), it.push(), it.push(2, 3)].join(),
  math: (left = 3, right = 4) => [Math.imul(left, right), Math.max(left, right), 1 / Math.min(left, right), Math.max(left)].join(),
};
function show(name, usual, ...cases) {
  for (let round = 0; round < 1000; round++) uses[name](...usual);
  const attempt = (args) => {
    try {
      return uses[name](...args);
    } catch (error) {
      return error.name;
    }
  };
  console.log(name, cases.map(attempt).join(" | "));
}
show("get", [map, 1], [map, 1.0], [map, "1"], [map], [set, 1], [1, 1]);
show("has", [], [set, NaN], [map, 1], [Object.setPrototypeOf(new Map(), Set.prototype)], [Object.create(Set.prototype)]);
show("code", [], ["abc", -1], ["abc", 3], ["a€", 1], ["x".repeat(30) + "y".repeat(30), 30], ["abc", "2"], [new String("ab")]);
show("push", [], [Object.freeze([])], [[1, 2, 3]], [{ length: 7, push: [].push }], [Object.preventExtensions([])]);
show("math", [], [2 ** 31, 3], [0, -0], ["5", null], [NaN, 1]);
