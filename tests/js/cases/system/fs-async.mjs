// flags: --allow-read --allow-write
import { once } from 'node:events';
import fs, { createReadStream, createWriteStream } from 'node:fs';
import * as promises from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';

const root = await promises.mkdtemp(`${tmpdir()}/gbc-`);
process.chdir(root);
const codeOf = (error) => error.code;
const results = (name, ...args) => new Promise((resolve) => fs[name](...args, (...all) => resolve(all)));

await promises.writeFile('a', ['one\n', Buffer.from('two\n')]);
console.log(
  await results('readFile', 'a', 'utf8'),
  await results('access', 'a'),
  (await results('stat', 'b'))[0].code,
);
console.log(await promises.readFile('a', { signal: AbortSignal.abort() }).catch(codeOf));
console.log(await promises.stat(5).catch(codeOf), fs.promises.open === promises.open);

const handle = await promises.open('a', 'a+');
console.log((await handle.write('three')).bytesWritten, (await handle.stat()).size);
console.log((await promisify(fs.read)(handle.fd, Buffer.alloc(3), 0, 3, 4)).buffer.toString());
await handle.close();
console.log(handle.fd, await handle.read().catch(codeOf));
for await (const line of (await promises.open('a')).readLines()) console.log(line);

const output = createWriteStream('b');
await pipeline(createReadStream('a', { start: 2, end: 9, highWaterMark: 3 }), output);
console.log(output.bytesWritten, output.closed, JSON.stringify(await promises.readFile('b', 'latin1')));
console.log((await once(createReadStream('missing'), 'error'))[0].code);

const directory = await promises.opendir('.');
console.log(
  (await Array.fromAsync(directory, (entry) => entry.name)).sort(),
  await directory.close().catch(codeOf),
);
await promises.rm(root, { recursive: true });
