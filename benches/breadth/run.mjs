// Times everyday operations in gbc-jit and in Node, and lists them worst ratio first. See README.md.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";

/** Growth beyond this multiple of Node's, and of linear, is more than noise and cache misses. */
const GROWTH_TOLERANCE = 3;

const { values: options, positionals: [engine] } = parseArgs({
  allowPositionals: true,
  options: { filter: { type: "string", default: "" }, "node-cache": { type: "string" }, against: { type: "string" } },
});
if (!engine) {
  console.error("usage: node run.mjs GBC_JIT [--filter REGEXP] [--node-cache FILE] [--against COMMAND]");
  process.exit(2);
}

/** Runs one family in a process of its own. Standard output is a pipe that some operations write to. */
function measure(command, family, names) {
  const [program, ...flags] = command;
  const { stderr, signal } = spawnSync(program, [...flags, join(import.meta.dirname, "measure.mjs"), family, ...names], {
    encoding: "utf8",
    maxBuffer: Infinity,
    timeout: 120_000,
  });
  if (signal) console.error(`${program} ended with ${signal} in ${family}`);
  const reports = {};
  for (const line of stderr.split("\n").filter(Boolean)) {
    if (line.startsWith("{")) Object.assign(reports, JSON.parse(line));
    else console.error(line);
  }
  return reports;
}

function compare(name, ours, theirs) {
  if (!ours || !theirs) return { name, fault: `did not finish in ${ours ? "Node" : "gbc-jit"}` };
  if (ours.error) return { name, fault: ours.error };
  if (theirs.error) return { name, skipped: theirs.error };
  if (ours.result !== theirs.result) return { name, fault: "the result differs from Node's" };
  const [small, large] = [ours.small / theirs.small, ours.large / theirs.large];
  const growth = ours.large / ours.small / Math.max(1, theirs.large / theirs.small);
  return { name, small, large, worst: Math.max(small, large), growth, ours, theirs };
}

function print(rows) {
  const timed = rows.filter((row) => row.worst).sort((a, b) => b.worst - a.worst);
  const line = (name, cells, note = "") => console.log(name.padEnd(52) + cells.map((cell) => cell.padStart(9)).join("") + note);
  line("Operation", ["small", "large", "ms", "Node ms"]);
  for (const { name, small, large, growth, ours, theirs } of timed) {
    const note = growth > GROWTH_TOLERANCE ? `  grows ${growth.toFixed(1)} times faster` : "";
    line(name, [small, large, ours.large, theirs.large].map((figure) => figure.toFixed(2)), note);
  }
  const mean = (size) => Math.exp(timed.reduce((sum, row) => sum + Math.log(row[size]), 0) / timed.length).toFixed(2);
  line(`Geometric mean of ${timed.length}`, [mean("small"), mean("large")]);
  const above = (bar) => timed.filter((row) => row.worst > bar).length;
  console.log(`${above(4)} above 4 times Node's time, ${above(2)} above 2, ${above(1)} above 1`);
  for (const { name, skipped } of rows.filter((row) => row.skipped)) console.log(`SKIPPED ${name}: in Node, ${skipped}`);
  for (const { name, fault } of rows.filter((row) => row.fault)) console.log(`FAILED ${name}: ${fault}`);
}

const cache = options["node-cache"];
const node = cache && existsSync(cache) ? JSON.parse(readFileSync(cache, "utf8")) : {};
const filter = new RegExp(options.filter);
const rows = [];
for (const file of readdirSync(join(import.meta.dirname, "families"))) {
  const family = basename(file, ".mjs");
  const { default: operations } = await import(`./families/${file}`);
  const names = Object.keys(operations).filter((name) => filter.test(`${family}: ${name}`));
  if (names.length === 0) continue;
  const theirs = (node[family] ??= {});
  const missing = names.filter((name) => !theirs[name]);
  if (missing.length > 0) Object.assign(theirs, measure(options.against?.split(" ") ?? [process.execPath], family, missing));
  const ours = measure([engine, "run", "-A"], family, names);
  rows.push(...names.map((name) => compare(`${family}: ${name}`, ours[name], theirs[name])));
}
if (cache) writeFileSync(cache, JSON.stringify(node));
print(rows);
process.exitCode = rows.some((row) => row.fault) ? 1 : 0;
