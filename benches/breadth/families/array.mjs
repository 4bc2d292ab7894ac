import { decimals, ids, integers, list, on, range, sized, users, words } from "../data.mjs";

export default {
  "push and pop": on(integers, (items) => {
    const stack = [];
    let total = 0;
    for (const item of items) stack.push(item);
    while (stack.length > 0) total += stack.pop();
    return total;
  }),
  "queue with shift": sized(100, on(users, (items) => {
    const queue = items.slice();
    let total = 0;
    while (queue.length > 0) total += queue.shift().id;
    return total;
  })),
  "unshift": sized(100, on(integers, (items) => {
    const newestFirst = [];
    for (const item of items) newestFirst.unshift(item);
    return newestFirst;
  })),
  "splice in the middle": sized(50, on(integers, (items) => {
    const kept = [];
    for (const item of items) kept.splice(kept.length >> 1, 0, item);
    while (kept.length > 10) kept.splice(kept.length >> 1, 2);
    return kept;
  })),
  "slice into pages": on(users, (items) => {
    const pages = [];
    for (let start = 0; start < items.length; start += 5) pages.push(items.slice(start, start + 5));
    return pages.length;
  }),
  "concat": on(users, (items) => items.map((user) => user.tags.concat(user.tags, user.team))),
  "map, filter and reduce": on(users, (items) =>
    items.filter((user) => user.active).map((user) => user.score).reduce((sum, score) => sum + score, 0)),
  "forEach": on(decimals, (items) => {
    let total = 0;
    items.forEach((item, index) => (total += item * index));
    return total;
  }),
  "find, some and every": on(users, (items, n) => [
    items.find((user) => user.id === n - 1),
    items.findLastIndex((user) => user.id === 0),
    items.some((user) => user.score < 0),
    items.every((user) => user.name.length > 1),
  ]),
  "indexOf a number": on(integers, (items) => items.slice(-20).map((item) => items.indexOf(item))),
  "includes a string": on(ids, (items) => items.slice(-20).map((item) => items.includes(item))),
  "lastIndexOf an object": on(users, (items) => items.slice(0, 20).map((item) => items.lastIndexOf(item))),
  "sort numbers": on(decimals, (items) => items.slice().sort((a, b) => a - b)),
  "sort strings": on(ids, (items) => items.toSorted()),
  "sort records by two keys": on(users, (items) =>
    items.toSorted((a, b) => (a.team < b.team ? -1 : a.team > b.team ? 1 : b.score - a.score))),
  "sort nearly sorted": on(range, (items) => [...items, 5, 3].sort((a, b) => a - b)),
  "reverse": on(users, (items) => items.toReversed().reverse().length),
  "join": on(words, (items) => items.join(", ")),
  "join numbers": on(integers, (items) => items.join()),
  "flat": on((n) => list(n, (index) => [index, [index + 1, index + 2]]), (items) => items.flat(2)),
  "flatMap": on(users, (items) => items.flatMap((user) => user.tags)),
  "fill a grid": (n) => () => list(n / 10, (row) => new Array(50).fill(row)).length,
  "from a length": (n) => () => Array.from({ length: n }, (_, index) => index * 2),
  "from a Set": on((n) => new Set(ids(n)), (set) => Array.from(set)),
  "at and with": on(users, (items) => items.map((user) => user.tags.with(0, user.tags.at(-1)))),
  "entries": on(words, (items) => {
    let total = 0;
    for (const [index, word] of items.entries()) total += index * word.length;
    return total;
  }),
  "truncate by length": on(integers, (items) => {
    const batch = [];
    let flushes = 0;
    for (const item of items) {
      if (batch.push(item) === 8) {
        batch.length = 0;
        flushes++;
      }
    }
    return flushes;
  }),
  "sparse writes and keys": on(integers, (items) => {
    const byId = [];
    for (const item of items) byId[item * 50] = item;
    return Object.keys(byId).length;
  }),
  "holey forEach": on(range, (items, n) => {
    const slots = new Array(n * 4);
    for (const item of items) slots[item * 4] = item;
    let total = 0;
    slots.forEach((item) => (total += item));
    return total;
  }),
  "fill backwards": (n) => () => {
    const table = [];
    for (let index = n - 1; index >= 0; index--) table[index] = index;
    return table;
  },
};
