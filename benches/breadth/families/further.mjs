// Written after the other families had been tuned, to show whether the tuning carries over.
import assert from "node:assert";
import { Buffer } from "node:buffer";
import { hash } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { relative, resolve } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { promisify } from "node:util";
import { bytes, decimals, ids, integers, list, logLines, on, prose, sized, timestamps, users, wideProse, wideWords, words } from "../data.mjs";

export default {
  "remove by indexOf and splice": sized(20, on(users, (items) => {
    const open = items.slice();
    for (const user of items) if (user.active) open.splice(open.indexOf(user), 1);
    return open.length;
  })),
  "push with spread": on(users, (items) => {
    const tags = [];
    for (const user of items) tags.push(...user.tags);
    return tags.length;
  }),
  "accumulate with spread": sized(10, on(integers, (items) => items.reduce((all, item) => [...all, item], []).length)),
  "accumulate objects with spread": sized(3, on(ids, (items) => Object.keys(items.reduce((all, id) => ({ ...all, [id]: 1 }), {})).length)),
  "default sort of numbers": on(integers, (items) => items.toSorted()),
  "transpose a matrix": on((n) => list(n / 10, (row) => list(10, (column) => row * column)), (rows) => rows[0].map((_, column) => rows.map((row) => row[column]))),
  "range from keys": (n) => () => [...Array(n).keys()],
  "toSpliced and copyWithin": on(users, (items) => items.toSpliced(1, 1).copyWithin(0, 5).length),
  "subclass of Array": sized(50, on(integers, (items) => {
    class Stack extends Array {}
    const stack = new Stack();
    for (const item of items) stack.push(item);
    return stack.filter((item) => item % 2).length;
  })),
  "frozen arrays": on(users, (items) => items.map((user) => Object.freeze([...user.tags]).includes("order"))),
  "bytes to a binary string": on(bytes, (data) => String.fromCharCode.apply(null, data)),
  "bytes to hexadecimal by hand": on(bytes, (data) => Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join("")),
  "typed array join and filter": on(bytes, (data) => data.filter((byte) => byte > 127).join(",")),
  "typed array with a comparator": sized(50, on((n) => Uint32Array.from(integers(n)), (data) => data.toSorted((a, b) => b - a).at(0))),
  "BigInt64Array": on(integers, (items) => BigInt64Array.from(items, BigInt).reduce((sum, item) => sum + item)),
  "codePointAt and fromCodePoint": on(wideProse, (text) => Array.from(text, (character) => String.fromCodePoint(character.codePointAt(0))).length),
  "isWellFormed": sized(1000, on(wideProse, (text) => text.isWellFormed())),
  "includes without a match": sized(1000, on(wideProse, (text) => ["zebra", "注意", "\n"].map((word) => text.includes(word)))),
  "strip accents": sized(50, on(wideWords, (items) => items.map((word) => word.normalize("NFD").replace(/[\u0300-\u036f]/g, "")))),
  "String.raw and concat": on(words, (items) => items.map((word) => String.raw`\d${word}`.concat("/", word))),
  "thousands separators": sized(50, on(integers, (items) => items.map((item) => String(item).replace(/\B(?=(\d{3})+$)/g, ",")))),
  "random ids in base 36": sized(50, on(decimals, (items) => items.map((item) => (item / 1e4).toString(36).slice(2, 8)))),
  "round through toFixed": on(decimals, (items) => items.reduce((sum, item) => sum + Number((item * 1.2).toFixed(2)), 0)),
  "BigInt powers": sized(50, on(integers, (items) => items.map((item) => Number((BigInt(item) * 10n ** 18n) / 10n ** 12n)))),
  "Date toString": sized(20, on(timestamps, (items) => items.map((time) => new Date(time).toString().slice(0, 24)))),
  "Dates in JSON": sized(50, on(timestamps, (items) => JSON.stringify(items.map((time) => ({ at: new Date(time) }))))),
  "Date from an HTTP header": sized(50, on((n) => timestamps(n).map((time) => new Date(time).toUTCString()), (items) => items.map((text) => +new Date(text)))),
  "copy with descriptors": sized(20, on(users, (items) => items.map((user) => Object.create(Object.getPrototypeOf(user), Object.getOwnPropertyDescriptors(user))))),
  "is a dictionary empty": sized(10, on(ids, (items) => {
    const seen = {};
    return items.filter((id) => Object.keys(Object.assign(seen, { [id.slice(0, 9)]: true })).length === 0).length;
  })),
  "Map of Sets": on(users, (items) => {
    const teams = new Map();
    for (const user of items) (teams.get(user.team) ?? teams.set(user.team, new Set()).get(user.team)).add(user.name);
    return [...teams].map(([team, names]) => [team, names.size]);
  }),
  "Map to an object and back": sized(50, on((n) => new Map(ids(n).map((id) => [id, 1])), (map) => new Map(Object.entries(Object.fromEntries(map))).size)),
  "errors with a cause": sized(10, on(integers, (items) => items.map((item) => String(new TypeError("outer", { cause: new RangeError(`${item}`) }).cause)))),
  "invalid JSON": sized(10, on(logLines, (lines) => lines.filter((line) => {
    try { return JSON.parse(line); } catch { return false; }
  }).length)),
  "promisify": sized(50, on(integers, (items) => Promise.all(items.map(promisify((item, _index, _all, done) => done(null, item)))))),
  "await an event": sized(20, (n) => async () => {
    const emitter = new EventEmitter();
    for (let count = 0; count < n; count++) {
      const ready = once(emitter, "ready");
      emitter.emit("ready");
      await ready;
    }
  }),
  "StringDecoder in chunks": on((n) => Buffer.from(wideProse(n)), (data) => {
    const decoder = new StringDecoder("utf8");
    return list(data.length >> 6, (index) => decoder.write(data.subarray(index << 6, (index + 1) << 6))).join("");
  }),
  "Buffer write and copy": on(ids, (items) => {
    const [frame, output] = [Buffer.allocUnsafe(64), Buffer.alloc(items.length * 32)];
    return items.reduce((offset, id) => offset + frame.copy(output, offset, 0, frame.write(id)), 0);
  }),
  "relative paths": sized(20, on(ids, (items) => items.map((id) => relative("/srv/app/src", resolve("/srv/app", "lib", `./${id}.js`))))),
  "assert.deepStrictEqual": sized(20, on(users, (items) => items.forEach((user) => assert.deepStrictEqual(user, { ...user })))),
  "one-shot hashes": sized(20, on(logLines, (lines) => lines.map((line) => hash("sha1", line, "base64")))),
};
