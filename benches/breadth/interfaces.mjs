// Times the commands and the collector at a usual size and at ten times that. See README.md.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { list } from "./data.mjs";

const [engine, filter = ""] = process.argv.slice(2);
if (!engine) {
  console.error("usage: node interfaces.mjs GBC_JIT [REGEXP]");
  process.exit(2);
}

const execute = (folder, ...words) => execFileSync(resolve(engine), words, { cwd: folder, encoding: "utf8" });

/** Processor time, which other processes disturb less. The shell's `times` ends with that of its children. */
function milliseconds(folder, ...words) {
  const report = execFileSync("sh", ["-c", '"$@" && times', "sh", resolve(engine), ...words], { cwd: folder, encoding: "utf8" });
  const times = [...report.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
  return times.reduce((sum, [, minutes, seconds]) => sum + 60_000 * minutes + 1000 * seconds, 0);
}

/** About 450 bytes of code that differs from that of any other index. */
const unit = (index) => `
class Order${index} {
  #lines = [];
  add(name, price = ${index}) { this.#lines.push({ name, price }); return this; }
  get total() { return this.#lines.reduce((sum, { price }) => sum + price, 0); }
}
function report${index}(names) {
  const order = new Order${index}();
  for (const name of names) if (/^item-\\d+$/.test(name)) order.add(name.trim());
  return \`order ${index} comes to \${order.total.toFixed(2)}\`.length;
}
`;

/** A binary tree of modules, a hundred to a folder, each of which also imports the last. Gives the root's path. */
function writeGraph(folder, count) {
  const path = (index) => `part${Math.floor(index / 100)}/module${index}.mjs`;
  for (let index = 0; index < count; index++) {
    const imported = [...new Set([2 * index + 1, 2 * index + 2, count - 1])].filter((other) => other > index && other < count);
    const imports = imported.map((other) => `import size${other} from "../${path(other)}";\n`).join("");
    const sum = [`report${index}(["item-1"])`, ...imported.map((other) => `size${other}`)].join(" + ");
    if (index % 100 === 0) mkdirSync(join(folder, path(index), ".."));
    writeFileSync(join(folder, path(index)), `${imports}${unit(index)}export default ${sum};\n`);
  }
  return path(0);
}

/** Prints the longest gap in a steady churn of a heap of this many megabytes, which lasts for a full collection. */
const churn = (megabytes) => `
const record = (id) => ({ id, name: "user " + id, tags: [id, id + 1], owner: { id } });
const RECORD_BYTES = 160;
const shelves = Array.from({ length: (${megabytes} << 10) / RECORD_BYTES }, () => Array.from({ length: 1024 }, (_, id) => record(id)));
let [longest, last] = [0, performance.now()];
for (let step = 0; step < 2 * shelves.length; step++) {
  const shelf = shelves[step % shelves.length];
  for (let id = 0; id < shelf.length; id++) shelf[id] = record(id);
  const now = performance.now();
  [longest, last] = [Math.max(longest, now - last), now];
}
console.log(longest);
`;

/** Each has the lesser of its two sizes, and a function that gives milliseconds. */
const INTERFACES = {
  "bundle, files": [5000, (folder, count) => {
    writeGraph(folder, count);
    return milliseconds(folder, "bundle", ".");
  }],
  "import from source, modules": [2000, (folder, count) => milliseconds(folder, "run", writeGraph(folder, count))],
  "import from .gbc, modules": [2000, (folder, count) => {
    const root = writeGraph(folder, count);
    execute(folder, "bundle", ".");
    return milliseconds(folder, "run", "--prefer-bytecode", root.replace(".mjs", ".gbc"));
  }],
  "compile, kB of source": [9000, (folder, kilobytes) => {
    const count = Math.round((kilobytes * 1000) / unit(10_000).length);
    const units = list(count, (index) => `reports.push(() => {${unit(index)}return report${index};});\n`);
    writeFileSync(join(folder, "main.mjs"), `const reports = [];\n${units.join("")}console.log(reports[0]()([]));\n`);
    return milliseconds(folder, "compile", "main.mjs", "--output", "program");
  }],
  // Ten gigabytes would exceed the largest heap.
  "longest pause, MB live": [100, (folder, megabytes) => {
    writeFileSync(join(folder, "main.mjs"), churn(megabytes));
    return Number(execute(folder, "run", "main.mjs"));
  }],
};

for (const [name, [usual, measure]] of Object.entries(INTERFACES).filter(([name]) => name.match(filter))) {
  const [small, large] = [usual, 10 * usual].map((size) => {
    const folder = mkdtempSync(join(tmpdir(), "interfaces-"));
    try {
      return measure(folder, size);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
  console.log(`${name}: ${usual} in ${small.toFixed(0)} ms, ${10 * usual} in ${large.toFixed(0)} ms (${(large / small).toFixed(1)} times)`);
}
