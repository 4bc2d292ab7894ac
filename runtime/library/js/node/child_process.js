const { Buffer } = require('node:buffer');
const { ChildProcess } = require('internal/child/process');
const { parseArguments, spawnError, toRequest } = require('internal/child/request');
const { coded } = require('internal/errors');
const { toData } = require('internal/fs/arguments');
const { nameOf } = require('internal/process/signals');
const { unsupported } = require('internal/unsupported');
const { validateAbortSignal } = require('internal/validate');
const native = require('native:child');

const MAX_BUFFER = 1024 * 1024;

const decode = (bytes, encoding) => (Buffer.isEncoding(encoding) ? bytes.toString(encoding) : bytes);
const inShell = (options) => ({
  ...options,
  shell: typeof options?.shell === 'string' ? options.shell : true,
});

function spawn(...words) {
  const [file, args, options] = parseArguments(words);
  validateAbortSignal(options.signal, 'options.signal');
  return new ChildProcess(toRequest(file, args, options), options.signal);
}

function execFile(...words) {
  const [file, args, options, callback] = parseArguments(words);
  const { encoding = 'utf8', maxBuffer = MAX_BUFFER, killSignal } = options;
  const child = spawn(file, args, { ...options, stdio: 'pipe' });
  let failure = null;
  const outputs = ['stdout', 'stderr'].map((name) => {
    const chunks = [];
    let size = 0;
    if (Buffer.isEncoding(encoding)) child[name].setEncoding(encoding);
    child[name].on('data', (chunk) => {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk;
      chunks.push(bytes.subarray(0, maxBuffer - size));
      if ((size += bytes.length) <= maxBuffer) return;
      failure ??= coded(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`);
      child[name].destroy();
      child.kill(killSignal);
    });
    return chunks;
  });
  child.on('error', (error) => (failure ??= error));
  // What a killed shell has started may keep the pipes open for long.
  child.on('exit', () => child.killed && [child.stdout, child.stderr].forEach((output) => output.destroy()));
  child.on('close', (code, signal) => {
    const [stdout, stderr] = outputs.map((chunks) => decode(Buffer.concat(chunks), encoding));
    const cmd = [file, ...args].join(' ');
    if (code !== 0) {
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr}`), {
        code,
        killed: child.killed,
        signal,
      });
    }
    callback?.(failure && Object.assign(failure, { cmd }), stdout, stderr);
  });
  return child;
}

function exec(command, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  return execFile(command, inShell(options), callback ?? (() => {}));
}

for (const start of [exec, execFile]) {
  start[Symbol.for('nodejs.util.promisify.custom')] = (...words) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    promise.child = start(...words, (error, stdout, stderr) => {
      if (error) reject(Object.assign(error, { stdout, stderr }));
      else resolve({ stdout, stderr });
    });
    return promise;
  };
}

function spawnSync(...words) {
  const [file, args, options] = parseArguments(words);
  const { encoding, input, maxBuffer = MAX_BUFFER } = options;
  const request = { ...toRequest(file, args, options), maxBuffer };
  if (input !== undefined && input !== null) {
    request.input = toData(input, Buffer.isEncoding(encoding) ? encoding : 'utf8', 'options.input');
    request.stdio[0] = 'pipe';
  }
  let result;
  try {
    result = native.spawnSync(request);
  } catch (thrown) {
    if (thrown.errno === undefined) throw thrown;
    const error = spawnError('spawnSync', thrown.code, request);
    return { error, status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined };
  }
  const [pid, [status, signal], out, errors, limit] = result;
  const [stdout, stderr] = [out, errors].map((bytes, index) =>
    request.stdio[index + 1] === 'pipe' ? decode(Buffer.from(bytes.buffer), encoding) : null,
  );
  const failure = limit && { error: spawnError('spawnSync', limit, request) };
  return { ...failure, status, signal: nameOf(signal), output: [null, stdout, stderr], pid, stdout, stderr };
}

function execFileSync(...words) {
  const [file, args, options] = parseArguments(words);
  const { error, ...result } = spawnSync(file, args, options);
  if (options.stdio === undefined && result.stderr?.length > 0)
    require('node:process').stderr.write(result.stderr);
  if (!error && result.status === 0) return result.stdout;
  const detail = result.stderr?.length > 0 ? `\n${result.stderr}` : '';
  throw Object.assign(error ?? new Error(`Command failed: ${[file, ...args].join(' ')}${detail}`), result);
}

const execSync = (command, options) => execFileSync(command, inShell(options));

const fork = unsupported('child_process.fork');

module.exports = { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
