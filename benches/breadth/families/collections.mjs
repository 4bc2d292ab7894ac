import { decimals, ids, integers, on, users, words } from "../data.mjs";

const index = (n) => new Map(users(n).map((user) => [user.id, user]));
const twoSets = (n) => [new Set(integers(n)), new Set(integers(n * 2).slice(n / 2))];

function fillAndRead(keys) {
  const map = new Map();
  for (const key of keys) map.set(key, 1);
  return keys.reduce((sum, key) => sum + map.get(key), 0);
}

export default {
  "Map with string keys": on(ids, fillAndRead),
  "Map with integer keys": on(integers, fillAndRead),
  "Map with decimal keys": on(decimals, fillAndRead),
  "Map with object keys": on(users, fillAndRead),
  "Map with composed keys": on(users, (items) => new Map(items.map((user) => [`${user.team}:${user.id}`, user])).size),
  "Map for-of": on(index, (map) => {
    let total = 0;
    for (const [id, user] of map) total += id + user.score;
    return total;
  }),
  "Map forEach": on(index, (map) => {
    let total = 0;
    map.forEach((user) => (total += user.score));
    return total;
  }),
  "Map spread of values": on(index, (map) => [...map.values()].length),
  "Map copy": on(index, (map) => new Map(map).size),
  "Map as an LRU cache": on(integers, (keys, n) => {
    const cache = new Map();
    for (const key of keys) {
      cache.delete(key);
      cache.set(key, key);
      if (cache.size > n / 10) cache.delete(cache.keys().next().value);
    }
    return cache.size;
  }),
  "many small Maps": on(users, (items) => items.map((user) => new Map([["id", user.id], ["team", user.team]]).size)),
  "Map.groupBy": on(users, (items) => Map.groupBy(items, (user) => user.team).size),
  "Set to remove duplicates": on(words, (items) => [...new Set(items)]),
  "Set add, has and delete": on(integers, (items) => {
    const open = new Set();
    for (const item of items) open.has(item >> 4) ? open.delete(item >> 4) : open.add(item >> 4);
    return open.size;
  }),
  "Set algebra": on(twoSets, ([a, b]) => [a.union(b).size, a.intersection(b).size, a.difference(b).size]),
  "WeakMap": on(users, (items) => {
    const extra = new WeakMap();
    for (const user of items) extra.set(user, user.id);
    return items.reduce((sum, user) => sum + extra.get(user), 0);
  }),
  "WeakSet of short-lived objects": on(integers, (items) => {
    const seen = new WeakSet();
    return items.filter((item) => {
      const node = { item };
      return seen.add(node).has(node);
    }).length;
  }),
  "WeakRef": on(users, (items) => items.map((user) => new WeakRef(user).deref().id)),
};
