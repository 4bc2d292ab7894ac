import { decimals, ids, on, sized, users, wideProse } from "../data.mjs";

const text = (make) => (n) => JSON.stringify(make(n));

export default {
  "parse records": sized(50, on(text(users), (source) => JSON.parse(source))),
  "parse small messages": sized(50, on((n) => users(n).map((user) => JSON.stringify(user)), (lines) => lines.map((line) => JSON.parse(line)))),
  "parse numbers": on(text(decimals), (source) => JSON.parse(source)),
  "parse a dictionary": on(text((n) => Object.fromEntries(ids(n).map((id) => [id, 1]))), (source) => JSON.parse(source)),
  "parse with a reviver": sized(20, on(text(users), (source) => JSON.parse(source, (key, value) => (key === "score" ? value * 2 : value)))),
  "stringify records": sized(50, on(users, (items) => JSON.stringify(items))),
  "stringify small messages": sized(50, on(users, (items) => items.map((user) => JSON.stringify(user)))),
  "stringify numbers": on(decimals, (items) => JSON.stringify(items)),
  "stringify with indentation": sized(50, on(users, (items) => JSON.stringify(items, null, 2))),
  "stringify with a replacer": sized(50, on(users, (items) => JSON.stringify(items, (key, value) => (key === "tags" ? undefined : value)))),
  "round trip of UTF-16 text": on(wideProse, (body) => JSON.parse(JSON.stringify({ body }))),
};
