import readline from 'node:readline';
import { createInterface } from 'node:readline/promises';
import { PassThrough, Readable } from 'node:stream';

const chunks = ['one\r', '\ntwo\n\nth', Buffer.of(0xc3), Buffer.of(0xa9), 'e\rlast'];
console.log(
  await Array.fromAsync(readline.createInterface({ input: Readable.from(chunks), crlfDelay: Infinity })),
);

const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
const asker = createInterface({ input, output });
const answer = asker.question('Name? ');
input.write('Ada\n');
console.log(await answer, output.read());
await asker.question('Never', { signal: AbortSignal.abort() }).catch((error) => console.log(error.name));
asker.close();
await (async () => asker.question('Closed'))().catch((error) => console.log(error.code));
readline.cursorTo(output, 1, 2);
readline.moveCursor(output, -1, 3);
readline.clearLine(output, 0);
console.log(JSON.stringify(output.read()));

const keyboard = new PassThrough();
const completer = (typed) => [['complete'].filter((word) => word.startsWith(typed)), typed];
const editor = readline.createInterface({ input: keyboard, output, terminal: true, completer });
editor
  .on('line', (line) => console.log('line', line))
  .on('close', () => console.log('closed', editor.history));
keyboard.once('keypress', (text, key) => console.log(text, key));
for (const keys of [
  '\x1b[1;5D',
  'ac\x1b[Db\r',
  'one two\x17x\x7f\x01>\r',
  '\x1b[A\x1b[A!\r',
  'co',
  '\t',
  '\r',
  '\x04',
]) {
  keyboard.write(keys);
  await new Promise(setImmediate);
}
