// Runs in each engine: times the named operations of one family, and reports each as a line of JSON on standard error.
import { createHash } from "node:crypto";
import process from "node:process";

const SCALE = 100;
const USUAL_SIZE = 200;
const LEAST_SAMPLES = 3;
const MILLISECONDS_PER_SIZE = Number(process.env.BREADTH_MS ?? 60);

function processorTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Other processes lengthen the wall time and the engine's own threads the processor time, so the lesser is nearer. */
async function sample(job, repeats) {
  const [processorStart, wallStart] = [processorTime(), performance.now()];
  let result;
  for (let count = 0; count < repeats; count++) {
    result = job();
    if (result instanceof Promise) result = await result;
  }
  return { result, time: Math.min(performance.now() - wallStart, processorTime() - processorStart) };
}

async function best(job, repeats) {
  const first = await sample(job, repeats);
  let [time, spent] = [first.time, first.time];
  for (let count = 1; count < LEAST_SAMPLES || spent < MILLISECONDS_PER_SIZE; count++) {
    const next = await sample(job, repeats);
    time = Math.min(time, next.time);
    spent += Math.max(next.time, 0.05);
  }
  return { time, result: first.result };
}

function digest(results) {
  const plain = (_, value) =>
    typeof value === "bigint" ? value.toString(16) : value instanceof Map || value instanceof Set ? [...value] : value;
  return createHash("sha256").update(JSON.stringify(results, plain)).digest("hex");
}

const [family, ...names] = process.argv.slice(2);
const { default: operations } = await import(`./families/${family}.mjs`);
for (const name of names) {
  const prepare = operations[name];
  const size = prepare.size ?? USUAL_SIZE;
  let report;
  try {
    // The small job is repeated, so that an operation that is linear takes as long at both sizes.
    const small = await best(await prepare(size), SCALE);
    const large = await best(await prepare(size * SCALE), 1);
    report = { small: small.time, large: large.time, result: digest([small.result, large.result]) };
  } catch (error) {
    report = { error: String(error) };
  }
  console.error(JSON.stringify({ [name]: report }));
}
