import { ids, integers, logLines, on, prose, sized, urls, wideProse, wideWords, words } from "../data.mjs";

/** The operations that are timed on strings of both widths. */
const inWidth = (width, words, prose) => ({
  [`append, ${width}`]: on(words, (items) => {
    let text = "";
    for (const item of items) text += item + " ";
    return text.indexOf("#") + text.length;
  }),
  [`split, ${width}`]: on(prose, (text) => text.split(" ")),
  [`charCodeAt loop, ${width}`]: on(prose, (text) => {
    let hash = 0;
    for (let index = 0; index < text.length; index++) hash = (hash * 31 + text.charCodeAt(index)) | 0;
    return hash;
  }),
  [`for-of characters, ${width}`]: on(prose, (text) => {
    let spaces = 0;
    for (const character of text) if (character === " ") spaces++;
    return spaces;
  }),
  [`count with indexOf, ${width}`]: on(prose, (text) => {
    let count = 0;
    for (let at = text.indexOf("and"); at >= 0; at = text.indexOf("and", at + 1)) count++;
    return count;
  }),
  [`change case of words, ${width}`]: on(words, (items) => items.map((word) => word.toUpperCase() + word.toLowerCase())),
  [`change case of a text, ${width}`]: on(prose, (text) => [text.toUpperCase(), text.toLowerCase()]),
  [`replaceAll, ${width}`]: on(prose, (text) => text.replaceAll(" ", "&nbsp;")),
  [`compare, ${width}`]: on(words, (items) => items.filter((word, index) => word < items[index >> 1]).length),
  [`normalize, ${width}`]: on(words, (items) => items.map((word) => word.normalize("NFD"))),
  [`encodeURIComponent, ${width}`]: on(words, (items) => items.map((word) => decodeURIComponent(encodeURIComponent(`${word} &`)))),
  [`reverse characters, ${width}`]: on(words, (items) => items.map((word) => [...word].reverse().join(""))),
});

export default {
  ...inWidth("Latin-1", words, prose),
  ...inWidth("UTF-16", wideWords, wideProse),
  "slice and substring": on(logLines, (lines) => lines.map((line) => line.slice(0, 8) + line.substring(line.length - 20))),
  "consume from the front": on(prose, (text) => {
    let count = 0;
    for (let rest = text; rest.includes(" "); rest = rest.slice(rest.indexOf(" ") + 1)) count++;
    return count;
  }),
  "startsWith and endsWith": on(urls, (items) => items.filter((url) => url.startsWith("https://") && !url.endsWith(".png")).length),
  "lastIndexOf": on(urls, (items) => items.map((url) => url.lastIndexOf("/"))),
  "trim": on((n) => ids(n).map((id) => `  ${id}\n`), (items) => items.map((item) => item.trim())),
  "padStart": on(integers, (items) => items.map((item) => String(item).padStart(10, "0"))),
  "repeat": on(integers, (items) => items.map((item) => "  ".repeat(item % 12))),
  "split short lines": on(logLines, (lines) => lines.map((line) => line.split(" ").length)),
  "split into characters": on(ids, (items) => items.map((id) => id.split("").length)),
  "replace a string": on(urls, (items) => items.map((url) => url.replace("https", "http"))),
  "fromCharCode": on(integers, (items) => items.map((item) => String.fromCharCode(97 + (item % 26), 48 + (item % 10)))),
  "capitalise": on(words, (items) => items.map((word) => word.charAt(0).toUpperCase() + word.slice(1))),
  "append and read the end": sized(50, on(words, (items) => {
    let text = "";
    for (const item of items) text += text.endsWith("e") ? item : ` ${item}`;
    return text;
  })),
  "prepend": on(words, (items) => items.reduce((text, item) => `${item}/${text}`, "").lastIndexOf("#")),
  "switch on strings": on((n) => prose(n).split(" "), (items) => {
    let total = 0;
    for (const item of items) {
      switch (item) {
        case "order": total += 1; break;
        case "invoice": total += 2; break;
        case "refund": total -= 1; break;
        case "payment": total += 5; break;
      }
    }
    return total;
  }),
};
