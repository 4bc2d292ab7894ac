import { Buffer } from "node:buffer";
import { EventEmitter } from "node:events";
import path from "node:path";
import querystring from "node:querystring";
import { format, inspect, isDeepStrictEqual } from "node:util";
import { bytes, ids, integers, logLines, on, prose, sized, urls, users, wideProse, wideWords } from "../data.mjs";

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
const encoded = (make) => (n) => Buffer.from(make(n));
const buffers = (make) => (n) => make(n).map((text) => Buffer.from(text));

/** Waits for the pipe to take everything, since Node queues what does not fit. */
function delivering(items, print) {
  items.forEach(print);
  return new Promise((resolve) => process.stdout.write("", () => resolve()));
}

export default {
  "Buffer from short strings": on(ids, (items) => items.reduce((total, id) => total + Buffer.from(id).length, 0)),
  "Buffer to short strings": on(buffers(ids), (items) => items.map((buffer) => buffer.toString())),
  "Buffer concat": on(buffers(logLines), (items) => Buffer.concat(items).length),
  "Buffer base64": sized(2000, on(encoded(bytes), (buffer) => Buffer.from(buffer.toString("base64"), "base64").length)),
  "Buffer hex": sized(2000, on(encoded(bytes), (buffer) => Buffer.from(buffer.toString("hex"), "hex").length)),
  "Buffer read and write integers": on(integers, (items) => {
    const buffer = Buffer.alloc(items.length * 4);
    items.forEach((item, index) => buffer.writeUInt32BE(item, index * 4));
    return items.reduce((total, _, index) => total + buffer.readUInt16LE(index * 4), 0);
  }),
  "Buffer split into lines": on(encoded((n) => logLines(n).join("\n")), (buffer) => {
    let longest = 0;
    for (let start = 0, end; (end = buffer.indexOf(10, start)) >= 0; start = end + 1) longest = Math.max(longest, buffer.subarray(start, end).length);
    return longest;
  }),
  "Buffer compare": sized(50, on(buffers(ids), (items) => items.toSorted(Buffer.compare).filter((item) => item.equals(items[0])).length)),
  "Buffer byteLength": on(wideWords, (items) => items.reduce((total, word) => total + Buffer.byteLength(word), 0)),
  "encode ASCII": sized(1000, on(prose, (text) => encoder.encode(text).length)),
  "encode other text": sized(1000, on(wideProse, (text) => encoder.encode(text).length)),
  "encode short strings": sized(50, on(wideWords, (items) => items.map((word) => encoder.encode(word).length))),
  "decode ASCII": sized(1000, on(encoded(prose), (data) => decoder.decode(data))),
  "decode other text": sized(1000, on(encoded(wideProse), (data) => decoder.decode(data))),
  "btoa and atob": on(ids, (items) => items.map((id) => atob(btoa(id)))),
  "URL parse": sized(50, on(urls, (items) => items.map((url) => new URL(url).pathname))),
  "URL resolve and change": sized(20, on(ids, (items) => items.map((id) => {
    const url = new URL(`../items/${id}`, "https://example.com/api/v1/");
    url.searchParams.set("q", id);
    return url.href;
  }))),
  "URLSearchParams": sized(50, on(wideWords, (items) => items.map((q) => new URLSearchParams(`${new URLSearchParams({ q, page: "2" })}`).get("q")))),
  "querystring": sized(50, on(ids, (items) => items.map((id) => querystring.parse(querystring.stringify({ id, q: "a b" })).id))),
  "path": sized(50, on(ids, (items) => items.map((id) => path.basename(path.join("/srv/app", "..", id, "index.html")) + path.extname(id)))),
  "Headers": sized(20, on(ids, (items) => items.map((id) => new Headers({ "Content-Type": "text/plain", "X-Id": id }).get("x-id")))),
  "Response json": sized(5, on(users, (items) => Promise.all(items.map((user) => Response.json(user).json())))),
  "EventEmitter": on(integers, (items) => {
    let total = 0;
    const emitter = new EventEmitter().on("item", (item) => (total += item)).on("item", () => total++);
    for (const item of items) emitter.emit("item", item);
    return total;
  }),
  "EventTarget": sized(50, on(integers, (items) => {
    const target = new EventTarget();
    let count = 0;
    target.addEventListener("item", () => count++);
    for (const detail of items) target.dispatchEvent(new CustomEvent("item", { detail }));
    return count;
  })),
  "AbortController": sized(10, on(integers, (items) => items.filter(() => {
    const controller = new AbortController();
    controller.signal.addEventListener("abort", () => {});
    controller.abort();
    return controller.signal.aborted;
  }).length)),
  "util.format": sized(50, on(users, (items) => items.map((user) => format("%s has %d points", user.name, user.score)))),
  "util.inspect": sized(10, on(users, (items) => items.map((user) => inspect(user)))),
  "isDeepStrictEqual": sized(20, on((n) => [users(n), users(n)], ([a, b]) => isDeepStrictEqual(a, b))),
  "console.log of lines": sized(10, on(logLines, (lines) => delivering(lines, (line) => console.log(line)))),
  "console.log of objects": sized(5, on(users, (items) => delivering(items, (user) => console.log("user", user)))),
};
