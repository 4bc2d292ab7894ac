// flags: --allow-env
const { builtinModules, createRequire, isBuiltin } = require('module');
const os = require('node:os');

console.log(`${process}`, global === globalThis, require('process') === process, process.argv.length);
process.env.NUMBER = 1;
console.log(process.env.NUMBER, 'NUMBER' in process.env, delete process.env.NUMBER, process.env.NUMBER);
console.log(
  process.hrtime(process.hrtime()).length,
  typeof process.hrtime.bigint(),
  process.memoryUsage().rss > 0,
);
console.log(process.getBuiltinModule('os') === os, process.getBuiltinModule('internal/errors'));
console.log(
  isBuiltin('fs/promises'),
  isBuiltin('test'),
  isBuiltin('node:test'),
  builtinModules.includes('net'),
);
console.log(createRequire(__filename)('os') === os, require.resolve('fs'), require.main === module);
console.log(
  os.cpus().length > 0,
  os.totalmem() > os.freemem(),
  os.constants.signals.SIGTERM,
  os.constants.errno.ENOENT,
);
console.log(os.networkInterfaces().lo[0].cidr, require('tty').isatty(1), process.stdout.isTTY);

const attempts = [
  () => (process.exitCode = 'x'),
  () => process.kill(process.pid, 'SIGNOTHING'),
  () => createRequire('relative'),
  () => require('internal/errors'),
  () => require('native:fs'),
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error) {
    console.log(error.code);
  }
}

process.removeAllListeners('warning');
process.on('warning', ({ name, code, message }) => console.log(name, code, message));
process.emitWarning('careful', { type: 'Custom', code: 'W1' });

setTimeout(() => console.log('never'), 1e7);
process.once('SIGUSR2', (name) => {
  process.stdout.write(`${name}\n`);
  process.stdout.write('6869210a', 'hex');
  try {
    process.exit();
  } finally {
    console.log('never');
  }
});
process.kill(process.pid, 'SIGUSR2');
