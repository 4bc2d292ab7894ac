// flags: --allow-read --allow-write --allow-env
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import createDebug from 'debug';
import fs from 'fs-extra';
import pino from 'pino';

const root = await fs.mkdtemp(`${tmpdir()}/gbc-`);
await fs.outputJson(`${root}/a/b/c.json`, { answer: 42 });
await fs.copy(`${root}/a`, `${root}/copy`);
await fs.move(`${root}/copy`, `${root}/moved`);
assert.deepEqual(fs.readJsonSync(`${root}/moved/b/c.json`), { answer: 42 });

const destination = pino.destination({ dest: `${root}/log`, sync: false });
pino(destination).child({ request: 1 }).info('hello %s', 'world');
destination.end();
await once(destination, 'close');
const { request, msg, pid } = await fs.readJson(`${root}/log`);
assert.deepEqual([request, msg, pid], [1, 'hello world', process.pid]);
await fs.remove(root);

const lines = [];
createDebug.log = (...words) => lines.push(words.join(' '));
createDebug.enable('app:*');
createDebug('app:db')('found %o', { rows: [1] });
assert.match(lines[0], /app:db.*found .*rows/);
