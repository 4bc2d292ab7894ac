import assert from 'node:assert/strict';
import { Command } from 'commander';

let printed = '';
const write = (text) => (printed += text);
const program = new Command('tool').exitOverride().configureOutput({ writeOut: write, writeErr: write });
const calls = [];
program
  .command('copy <from> [to...]')
  .description('copies a file')
  .option('-n, --count <number>', 'how often', Number, 1)
  .action(async (from, to, options) => calls.push([from, to, options]));

process.argv.push('copy', '-n', '3', 'a', 'b', 'c');
await program.parseAsync();
assert.deepEqual(calls, [['a', ['b', 'c'], { count: 3 }]]);

assert.throws(() => program.parse(['--help'], { from: 'user' }), { code: 'commander.helpDisplayed' });
assert.match(printed, /copy \[options\] <from> \[to\.\.\.\] +copies a file/);
assert.throws(() => program.parse(['cpy'], { from: 'user' }), { code: 'commander.unknownCommand' });
assert.match(printed, /Did you mean copy\?/);
