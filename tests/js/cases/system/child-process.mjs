// flags: --allow-run --allow-env
import { exec, execFile, execFileSync, execSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';

const cat = spawn('cat');
cat.stdin.end('through');
console.log(await Promise.all([text(cat.stdout), once(cat, 'close')]));

const sleeper = spawn('sleep', ['100'], { stdio: 'ignore' });
console.log(sleeper.stdout, sleeper.kill(), await once(sleeper, 'exit'), sleeper.kill());
const [missing] = await once(spawn('no-such-program', ['a']), 'error');
console.log(missing.message, missing.code, missing.spawnargs);

process.env.GREETING = 'hello';
console.log(await promisify(exec)('echo $GREETING; pwd >&2', { cwd: '/' }));
const fields = ({ code, signal, killed, stdout }) => [code, signal, killed, stdout];
console.log(await promisify(exec)('echo out; exit 3').catch(fields));
console.log(await promisify(execFile)('sleep', ['100'], { timeout: 1 }).catch(fields));
console.log(await promisify(execFile)('yes', { maxBuffer: 4 }).catch(fields));
console.log(
  (await promisify(execFile)('sleep', ['100'], { signal: AbortSignal.timeout(1) }).catch(fields))[0],
);

console.log(
  execFileSync('echo', ['$HOME; `id`'], { encoding: 'utf8' }),
  `${execSync('env', { env: { A: 1 } })}`.includes('A=1'),
);
console.log(
  spawnSync('cat', { input: Buffer.alloc(500_000) }).stdout.length,
  spawnSync('no-such-program').error.code,
);
const late = spawnSync('sleep', ['100'], { timeout: 1 });
console.log(late.error.code, late.status, late.signal, spawnSync('yes', { maxBuffer: 10 }).error.code);
try {
  execSync('echo no >&2; exit 4', { stdio: 'pipe' });
} catch (error) {
  console.log(error.status, error.message);
}
spawnSync('echo', ['inherited'], { stdio: 'inherit' });
