// flags: --allow-read --allow-write
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';

const root = fs.mkdtempSync(`${tmpdir()}/gbc-`);
fs.mkdirSync(`${root}/inner`);

async function after(change, ...target) {
  const watcher = fs.watch(...target);
  setImmediate(change);
  console.log(await once(watcher, 'change'));
  watcher.close();
}

await after(() => fs.writeFileSync(`${root}/a`, ''), root);
await after(() => fs.appendFileSync(`${root}/a`, 'x'), `${root}/a`);
await after(() => fs.writeFileSync(`${root}/inner/b`, ''), root, { recursive: true });

const appender = setInterval(() => fs.appendFileSync(`${root}/a`, 'x'), 5);
for await (const change of fs.promises.watch(root)) {
  console.log(change.eventType, change.filename);
  break;
}
const [now, earlier] = await new Promise((resolve) => {
  fs.watchFile(`${root}/a`, { interval: 5 }, (...both) => both[0].size > both[1].size && resolve(both));
});
console.log(now.isFile(), now.ino === earlier.ino);
fs.unwatchFile(`${root}/a`);
clearInterval(appender);

try {
  fs.watch(`${root}/missing`);
} catch (error) {
  console.log(error.code, error.syscall);
}
fs.watch(root, { persistent: false });
fs.rmSync(root, { recursive: true });
