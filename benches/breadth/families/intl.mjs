import { decimals, ids, integers, on, prose, sized, timestamps, users, wideWords } from "../data.mjs";

/** Makes one formatter, and uses it on every item. */
const reusing = (make, create, use) => sized(20, (n) => {
  const [items, service] = [make(n), create()];
  return () => items.map((item) => use(service, item));
});
const format = (service, item) => service.format(item);

export default {
  "NumberFormat": reusing(decimals, () => new Intl.NumberFormat("de-DE"), format),
  "NumberFormat of currency": reusing(decimals, () => new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" }), format),
  "DateTimeFormat": reusing(timestamps, () => new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" }), format),
  "PluralRules": reusing(integers, () => new Intl.PluralRules("en", { type: "ordinal" }), (rules, item) => rules.select(item)),
  "RelativeTimeFormat": reusing(integers, () => new Intl.RelativeTimeFormat("en"), (service, item) => service.format(item % 30, "day")),
  "ListFormat": reusing(users, () => new Intl.ListFormat("en"), (service, user) => service.format(user.tags)),
  "toLocaleString of numbers": sized(20, on(decimals, (items) => items.map((item) => item.toLocaleString("en-US")))),
  "toLocaleDateString": sized(10, on(timestamps, (items) => items.map((time) => new Date(time).toLocaleDateString("en-US")))),
  "construct NumberFormat": sized(2, on(decimals, (items) => items.map((item) => new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 }).format(item)))),
  "sort with localeCompare": sized(20, on(ids, (items) => items.toSorted((a, b) => a.localeCompare(b)))),
  "sort with a Collator": sized(20, on(wideWords, (items) => items.toSorted(new Intl.Collator("de", { numeric: true }).compare))),
  "Segmenter": sized(5, on(prose, (text) => Array.from(new Intl.Segmenter("en", { granularity: "word" }).segment(text), (part) => part.index))),
};
