// Written after what `further.mjs` found had been fixed, to show again whether the tuning carries over.
import { Buffer } from "node:buffer";
import { createHmac, timingSafeEqual } from "node:crypto";
import { Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { inflateRawSync, deflateRawSync } from "node:zlib";
import { bytes, decimals, ids, integers, list, logLines, on, prose, sized, timestamps, urls, users, wideWords, words } from "../data.mjs";

class Heap {
  #items = [];
  get size() { return this.#items.length; }
  add(item) {
    const items = this.#items;
    for (let at = items.push(item) - 1, up; at > 0 && items[(up = (at - 1) >> 1)] > item; at = up) [items[at], items[up]] = [items[up], item];
  }
}

function memoize(compute) {
  const known = new Map();
  return (...args) => {
    const key = JSON.stringify(args);
    if (!known.has(key)) known.set(key, compute(...args));
    return known.get(key);
  };
}

function merge(target, source) {
  for (const [key, value] of Object.entries(source)) {
    target[key] = value?.constructor === Object ? merge(target[key] ?? {}, value) : value;
  }
  return target;
}

export default {
  "binary heap": on(decimals, (items) => items.reduce((heap, item) => (heap.add(item), heap), new Heap()).size),
  "binary search": on((n) => ids(n).sort(), (items) => items.map((wanted) => {
    let [low, high] = [0, items.length];
    while (low < high) items[(low + high) >>> 1] < wanted ? (low = ((low + high) >>> 1) + 1) : (high = (low + high) >>> 1);
    return low;
  })),
  "edit distance": sized(20, on(ids, (items) => items.map((id) => {
    let row = Array.from({ length: 9 }, (_, index) => index);
    for (const [index, letter] of [...id].entries()) {
      row = row.reduce((next, cost, at) => [...next, at ? Math.min(cost + 1, next[at - 1] + 1, row[at - 1] + (letter !== "shipping"[at - 1])) : index + 1], []);
    }
    return row.at(-1);
  }))),
  "trie": sized(50, on(ids, (items) => {
    const root = {};
    for (const id of items) [...id].reduce((node, letter) => (node[letter] ??= {}), root).end = true;
    return Object.keys(root);
  })),
  "breadth-first search": on((n) => new Map(integers(n).map((item, index) => [index, [item % n, (index + 1) % n]])), (graph) => {
    const seen = new Set([0]);
    for (const node of seen) graph.get(node).forEach((next) => seen.add(next));
    return seen.size;
  }),
  "linked list": on(integers, (items) => {
    let [head, reversed] = [items.reduce((next, value) => ({ value, next }), null), null];
    while (head) [head.next, reversed, head] = [reversed, head, head.next];
    return reversed.value;
  }),
  "memoise": on(words, (items) => {
    const lengthOf = memoize((word) => word.length);
    return items.map((word) => lengthOf(word, "en"));
  }),
  "deep merge": sized(50, on(users, (items) => items.reduce((all, user) => merge(all, { teams: { [user.team]: { last: user } } }), {}))),
  "pick and rename": on(users, (items) => items.map((user) => ["id", "team"].reduce((row, key) => ({ ...row, [`user_${key}`]: user[key] }), {}))),
  "get by path": on(users, (items) => items.map((user) => "user.tags.0.length".split(".").reduce((value, key) => value?.[key], { user }))),
  "immutable update": sized(5, on(users, (items) => items.slice(0, 20).reduce((state, { id }) =>
    state.map((user) => (user.id === id ? { ...user, active: !user.active } : user)), items))),
  "top ten by count": on(ids, (items) => {
    const counts = new Map();
    for (const id of items) counts.set(id.slice(-2), (counts.get(id.slice(-2)) ?? 0) + 1);
    return [...counts.entries()].sort(([, a], [, b]) => b - a).slice(0, 10);
  }),
  "moving average": on(decimals, (items) => items.map((_, index) => items.slice(Math.max(0, index - 4), index + 1).reduce((a, b) => a + b) / 5)),
  "shuffle": on(integers, (items) => {
    const deck = Array.from(items);
    for (let last = deck.length - 1; last > 0; last--) [deck[last], deck[items[last] % last]] = [deck[items[last] % last], deck[last]];
    return deck;
  }),
  "zip and unzip": on(words, (items) => items.map((word, index) => [word, index]).filter(([, index]) => index % 2).map(([word]) => word).join("")),
  "compact with Boolean": on((n) => integers(n).map((item) => (item % 3 ? `${item}` : "")), (items) => items.filter(Boolean).map(Number)),
  "sieve": sized(1000, (n) => () => {
    const isPrime = new Array(n).fill(true);
    for (let factor = 2; factor * factor < n; factor++) for (let at = factor * factor; at < n; at += factor) isPrime[at] = false;
    return isPrime.lastIndexOf(true);
  }),
  "write CSV": sized(50, on(users, (items) =>
    items.map((user) => Object.values(user).map((value) => (/[",\s]/.test(value) ? `"${String(value).replaceAll('"', '""')}"` : value)).join(",")).join("\n"))),
  "camel case": on(ids, (items) => items.map((id) => id.replace(/-(.)/g, (_, letter) => letter.toUpperCase()))),
  "slugs": sized(50, on(logLines, (lines) => lines.map((line) => line.toLowerCase().trim().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "")))),
  "wrap lines": on(prose, (text) => text.split(" ").reduce((lines, word) => {
    if (lines.at(-1).length + word.length > 72) lines.push(word);
    else lines[lines.length - 1] += ` ${word}`;
    return lines;
  }, [""])),
  "fill a template": sized(50, on(users, (items) => items.map((user) => "Dear {{ name }} of {{team}}".replace(/{{\s*(\w+)\s*}}/g, (_, key) => user[key])))),
  "parse cookies": sized(50, on(ids, (items) => items.map((id) =>
    Object.fromEntries(`sid=${id}; theme=dark; lang=en%2DGB`.split("; ").map((pair) => pair.split("=").map(decodeURIComponent)))))),
  "case-insensitive search": on(wideWords, (items) => items.filter((word) => word.toLowerCase().includes("ДОСТ".toLowerCase())).length),
  "common prefix": on(urls, (items) => items.reduce((prefix, url) => {
    let length = 0;
    while (length < prefix.length && prefix[length] === url[length]) length++;
    return prefix.substring(0, length);
  })),
  "compare versions": sized(20, on((n) => integers(n).map((item) => `${item % 7}.${item % 31}.${item % 101}`), (items) => items.toSorted((a, b) => {
    const [left, right] = [a, b].map((version) => version.split(".").map(Number));
    return left[0] - right[0] || left[1] - right[1] || left[2] - right[2];
  }))),
  "format byte sizes": on(integers, (items) => items.map((size) => {
    const power = Math.floor(Math.log(size + 1) / Math.log(1024));
    return `${parseFloat((size / 1024 ** power).toFixed(1))} ${["B", "kB", "MB"][power]}`;
  })),
  "format durations": on(integers, (items) => items.map((seconds) =>
    [seconds / 3600, (seconds / 60) % 60, seconds % 60].map((part) => `${Math.trunc(part)}`.padStart(2, "0")).join(":"))),
  "bucket by day": sized(50, on(timestamps, (items) => Object.keys(Object.groupBy(items, (time) => new Date(time).toISOString().split("T")[0])).length)),
  "variable-length integers": on(integers, (items) => {
    const output = [];
    for (let item of items) {
      for (; item > 127; item >>>= 7) output.push((item & 127) | 128);
      output.push(item);
    }
    return Uint8Array.from(output).length;
  }),
  "mask a frame": sized(1000, on(bytes, (data) => Buffer.from(data).map((byte, index) => byte ^ data[index & 3]).at(-1))),
  "sign and check a token": sized(10, on(users, (items) => items.filter((user) => {
    const body = Buffer.from(JSON.stringify(user)).toString("base64url");
    const [first, second] = [1, 2].map(() => createHmac("sha256", "secret").update(body).digest());
    return timingSafeEqual(first, second) && JSON.parse(Buffer.from(body, "base64url")).id === user.id;
  }).length)),
  "deflate JSON": sized(20, on(users, (items) => JSON.parse(inflateRawSync(deflateRawSync(JSON.stringify(items)))).length)),
  "JSON lines into a stream": sized(50, on(users, async (items) => {
    let size = 0;
    const sink = new Writable({ write: (chunk, _, done) => done(null, (size += chunk.length)) });
    for (const user of items) sink.write(`${JSON.stringify(user)}\n`);
    await finished(sink.end());
    return size;
  })),
  "limit concurrency": on(integers, async (items) => {
    const [pending, results] = [items.values(), []];
    await Promise.all(list(8, async () => {
      for (const item of pending) results.push(await Promise.resolve(item));
    }));
    return results.length;
  }),
  "retry on failure": sized(10, on(integers, (items) => Promise.all(items.map(async (item) => {
    for (let attempt = 0; ; attempt++) {
      try {
        return await (attempt < item % 3 ? Promise.reject(new Error("busy")) : attempt);
      } catch {}
    }
  })))),
  "middleware chain": sized(50, on(users, async (items) => {
    const layers = list(4, () => async (context, next) => (context.depth++, await next()));
    const run = (context, index = 0) => layers[index]?.(context, () => run(context, index + 1)) ?? context.depth;
    return Promise.all(items.map((user) => run({ user, depth: 0 })));
  })),
  "curry and compose": on(integers, (items) => {
    const curry = (f) => function next(...args) { return args.length >= f.length ? f(...args) : (...more) => next(...args, ...more); };
    const steps = [curry((a, b) => a + b)(1), curry((a, b, c) => a * b + c)(2)(3)];
    return items.map((item) => steps.reduceRight((value, step) => step(value), item));
  }),
  "validate by type": on(users, (items) => {
    const schema = { id: "number", name: "string", active: "boolean", tags: "object" };
    return items.filter((user) => Object.keys(schema).every((key) => key in user && typeof user[key] === schema[key])).length;
  }),
  "money with toJSON and valueOf": sized(50, on(integers, (items) => {
    class Money {
      constructor(cents) { this.cents = cents; }
      valueOf() { return this.cents; }
      toJSON() { return { amount: this.cents / 100 }; }
    }
    return JSON.stringify(items.map((item) => new Money(new Money(item) + new Money(99))));
  })),
};
