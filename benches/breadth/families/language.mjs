import * as path from "node:path";
import { integers, list, on, sized, users, words } from "../data.mjs";

class Shape {
  #sides;
  constructor(sides) { this.#sides = sides; }
  get sides() { return this.#sides; }
  area() { return 1; }
}
class Square extends Shape {
  label = "square";
  constructor(side) { super(4); this.side = side; }
  area() { return super.area() * this.side ** 2; }
}
class NotFound extends Error {
  constructor(id) { super(`no item ${id}`); this.name = "NotFound"; }
}

function* each(items) {
  for (const item of items) yield item;
}
function* leaves(tree) {
  if (Array.isArray(tree)) for (const branch of tree) yield* leaves(branch);
  else yield tree;
}
const sum = (...values) => values.reduce((total, value) => total + value, 0);
const html = (strings, ...values) => strings.reduce((text, string, index) => text + values[index - 1] + string);

function catching(items, fail) {
  let caught = 0;
  for (const item of items) {
    try { fail(item); } catch { caught++; }
  }
  return caught;
}

export default {
  "spread arrays": on(users, (items) => items.map((user) => [...user.tags, user.team, ...user.tags])),
  "spread objects": on(users, (items) => items.map((user) => ({ ...user, active: true, rank: 1 }))),
  "spread into calls": on(integers, (items) => [Math.max(...items), sum(...items)]),
  "rest parameters": on(integers, (items) => items.map((item) => sum(item, 1, 2))),
  "arguments": on(integers, (items) => {
    function tail() { return Array.prototype.slice.call(arguments, 1); }
    return items.map((item) => tail(0, item, 2).length);
  }),
  "destructure arrays": on(integers, (items) => {
    let [low, high] = [0, 1];
    for (const item of items) [low, high] = [high, (low + item) % 1000];
    return low;
  }),
  "destructure with defaults": on(users, (items) => items.map(({ id, role = "guest", tags: [first] }) => id + role.length + first.length)),
  "destructure with rest": on(users, (items) => items.map(({ tags, name, ...rest }) => rest)),
  "computed keys": on(words, (items) => items.map((word, index) => ({ [word]: index }))),
  "optional chaining": on(users, (items) => items.filter((user) => (user.profile?.age ?? user.tags?.[0]?.length) > 4).length),
  "template literals": on(users, (items) => items.map((user) => `<li id="${user.id}">${user.name} (${user.active})</li>`)),
  "tagged templates": on(users, (items) => items.map((user) => html`<b>${user.name}</b> ${user.id}`)),
  "module namespace": on(words, (items) => items.reduce((total, word) => total + word.length + path.sep.length, 0)),
  "closures": on(integers, (items) => items.map((item) => () => item + 1).reduce((total, read) => total + read(), 0)),
  "bind": on(users, (items) => {
    function describe(prefix) { return prefix + this.id; }
    return items.map((user) => describe.bind(user, 1)());
  }),
  "call and apply": on(users, (items) => {
    function rank(bonus, factor) { return (this.id + bonus) * factor; }
    return items.map((user) => rank.call(user, 1, 2) + rank.apply(user, [3, 4]));
  }),
  "class instances": on(integers, (items) => items.map((item) => new Square(item)).reduce((total, shape) => total + shape.area() + shape.sides, 0)),
  "instanceof": on((n) => list(n, (index) => (index % 2 ? new Square(1) : new Date(0))), (items) => items.filter((item) => item instanceof Shape).length),
  "classes made at run time": sized(20, on(integers, (items) => items.map((item) => {
    class Model extends Shape { id() { return item; } }
    return new Model(3).id();
  }))),
  "many shapes at one site": on((n) => words(n).map((word, id) => ({ [word]: 1, id })), (items) => items.reduce((total, item) => total + item.id, 0)),
  "recursion over a tree": (n) => {
    const build = (size) => (size < 2 ? null : { left: build(size >> 1), right: build(size - (size >> 1)) });
    const count = (node) => (node ? 1 + count(node.left) + count(node.right) : 0);
    return () => count(build(n));
  },
  "throw an Error": sized(20, on(integers, (items) => catching(items, (item) => { throw new NotFound(item); }))),
  "throw a value": sized(50, on(integers, (items) => catching(items, (item) => { throw item; }))),
  "read an error's stack": sized(10, on(integers, (items) => items.filter((item) => new Error(`${item}`).stack.includes("at")).length)),
  "try and finally": on(integers, (items) => {
    let [total, closed] = [0, 0];
    for (const item of items) {
      try { total += item; } finally { closed++; }
    }
    return total + closed;
  }),
  "generators": on(integers, (items) => {
    let total = 0;
    for (const item of each(items)) total += item;
    return total;
  }),
  "delegating generators": sized(50, on((n) => list(n, (index) => [index, [index]]), (tree) => [...leaves(tree)])),
  "iterator helpers": on(integers, (items) => items.values().filter((item) => item % 2).map((item) => item * 3).drop(2).toArray()),
  "hand-written iterator": (n) => () => {
    let [next, total] = [0, 0];
    for (const value of { [Symbol.iterator]: () => ({ next: () => ({ done: next === n, value: next++ }) }) }) total += value;
    return total;
  },
  "using": on(integers, (items) => {
    let closed = 0;
    for (const item of items) {
      using resource = { [Symbol.dispose]() { closed += item; } };
    }
    return closed;
  }),
  "new Function": sized(5, on(integers, (items) => items.map((item) => new Function("row", `return row.id + ${item};`)({ id: 1 })))),
};
