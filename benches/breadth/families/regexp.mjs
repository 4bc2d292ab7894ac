import { ids, logLines, on, prose, sized, wideProse } from "../data.mjs";

const ESCAPES = { '"': "&quot;", "&": "&amp;", "<": "&lt;" };

export default {
  "test": on(ids, (items) => items.filter((id) => /^[a-z]+-[0-9a-z]{4,}$/.test(id)).length),
  "exec with groups": on(logLines, (lines) => lines.map((line) => /^(\S+) - \[(.*?)\] "(\w+) ([^"]+)" (\d+)/.exec(line)[4])),
  "named groups": on(logLines, (lines) => lines.map((line) => line.match(/(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)/).groups.day)),
  "match all words": on(prose, (text) => text.match(/\w+/g)),
  "matchAll": on(prose, (text) => Array.from(text.matchAll(/([A-Z])(\w+)/g), (match) => match.index)),
  "replace with a template": on(prose, (text) => text.replace(/(\w+) (\w+)/g, "$2 $1")),
  "escape HTML": on(logLines, (lines) => lines.map((line) => line.replace(/["&<]/g, (character) => ESCAPES[character]))),
  "split": on(prose, (text) => text.split(/\s+/)),
  "sticky tokeniser": on(prose, (text) => {
    const token = /\s+|[a-z]+|[A-Z]/y;
    let count = 0;
    while (token.test(text)) count++;
    return count;
  }),
  "ignore case": on(prose, (text) => text.match(/customer|delivery|total/gi).length),
  "Unicode properties": on(wideProse, (text) => text.match(/\p{L}+/gu).length),
  "construct at run time": sized(20, on(ids, (items) => items.filter((id) => new RegExp(`^${id.slice(0, 3)}`, "i").test(id)).length)),
};
