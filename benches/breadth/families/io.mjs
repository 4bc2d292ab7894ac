import { Buffer } from "node:buffer";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable, Transform, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { list, logLines, on, sized, users } from "../data.mjs";

const folder = fs.mkdtempSync(join(tmpdir(), "breadth-"));
process.on("exit", () => fs.rmSync(folder, { recursive: true }));

function logFile(n) {
  const file = join(folder, `${n}.log`);
  fs.writeFileSync(file, logLines(n).join("\n"));
  return file;
}

function smallFiles(n) {
  const parent = fs.mkdtempSync(join(folder, "files-"));
  return logLines(n).map((line, index) => {
    fs.writeFileSync(join(parent, `${index}.txt`), line);
    return join(parent, `${index}.txt`);
  });
}

async function count(iterable) {
  let total = 0;
  for await (const _ of iterable) total++;
  return total;
}

export default {
  "read a text file": on(logFile, (file) => fs.readFileSync(file, "utf8").length),
  "read small files": sized(5, on(smallFiles, (files) => files.map((file) => fs.readFileSync(file, "utf8")))),
  "read small files with promises": sized(2, on(smallFiles, (files) => Promise.all(files.map((file) => fs.promises.readFile(file, "utf8"))))),
  "stat and exists": sized(5, on(smallFiles, (files) => files.map((file) => fs.existsSync(`${file}.bak`) || fs.statSync(file).size))),
  "list a folder": sized(10, on(smallFiles, ([file]) => fs.readdirSync(join(file, ".."), { withFileTypes: true }).filter((entry) => entry.isFile()).length)),
  "append lines": sized(10, on(logLines, (lines) => {
    const descriptor = fs.openSync(join(folder, "appended.log"), "a");
    for (const line of lines) fs.writeSync(descriptor, line);
    fs.closeSync(descriptor);
  })),
  "readline": on(logFile, (file) => count(createInterface({ input: fs.createReadStream(file) }))),
  "stream pipeline": sized(50, on(users, async (items) => {
    let size = 0;
    await pipeline(
      Readable.from(items),
      new Transform({ writableObjectMode: true, transform: (user, _, done) => done(null, `${user.name}\n`) }),
      new Writable({ write: (chunk, _, done) => done(null, (size += chunk.length)) }),
    );
    return size;
  })),
  "web streams": sized(20, on(logLines, (lines) =>
    count(ReadableStream.from(lines).pipeThrough(new TransformStream({ transform: (line, output) => output.enqueue(line.length) }))))),
  "Blob": sized(50, on(logLines, async (lines) => (await new Blob(lines).text()).length)),
  "gzip and gunzip": sized(50, on((n) => Buffer.from(logLines(n).join("\n")), (data) => gunzipSync(gzipSync(data)).length)),
  "read the environment": (n) => () => list(n, () => process.env.BREADTH_UNSET ?? "default").length,
};
