// From the arguments of `spawn` and its relatives to what the binding takes.
const { toText } = require('internal/fs/arguments');
const environment = require('internal/process/environment');
const { numberOf } = require('internal/process/signals');
const { refuse } = require('internal/unsupported');
const {
  invalidType,
  invalidValue,
  validateInteger,
  validateObject,
  validateString,
} = require('internal/validate');

/** `(file, args, options, callback)`, of which any but the first may be left out. */
function parseArguments([file, ...rest]) {
  const callback = typeof rest.at(-1) === 'function' ? rest.pop() : undefined;
  const args = Array.isArray(rest[0]) || rest[0] === undefined || rest[0] === null ? rest.shift() : [];
  if (typeof rest[0] === 'string') invalidType('args', 'object', rest[0]);
  const options = rest[0] ?? {};
  validateObject(options, 'options');
  return [file, args ?? [], options, callback];
}

function toConnection(choice, index) {
  if (choice === undefined || choice === null || choice === 'pipe' || choice === 'overlapped') return 'pipe';
  if (choice === 'ignore' || typeof choice === 'number') return choice;
  if (choice === 'inherit') return index;
  if (choice === 'ipc') refuse('An IPC channel to a child');
  if (typeof choice.fd === 'number') return choice.fd;
  return typeof choice === 'object'
    ? refuse('A stream without a descriptor as stdio')
    : invalidValue('stdio', choice);
}

function toVariables(env) {
  if (env === undefined || env === null || env === environment.env) {
    return { inheritsEnvironment: true, variables: environment.changes() };
  }
  const variables = [];
  for (const name in env) variables.push([name, env[name] === undefined ? undefined : `${env[name]}`]);
  return { inheritsEnvironment: false, variables };
}

function toRequest(file, args, options) {
  const { shell, argv0, cwd, stdio = 'pipe', detached, uid, gid, timeout, killSignal } = options;
  validateString(file, 'file');
  if (file === '') invalidValue('file', file, 'cannot be empty');
  args = args.map(String);
  const withNull = [file, ...args].find((word) => word.includes('\0'));
  if (withNull !== undefined) invalidValue('args', withNull, 'must be a string without null bytes');
  if (timeout !== undefined && timeout !== null) validateInteger(timeout, 'timeout', 0);
  if (shell)
    [file, args] = [typeof shell === 'string' ? shell : '/bin/sh', ['-c', [file, ...args].join(' ')]];
  const choices = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  if (choices.slice(3).some((choice, index) => choice && toConnection(choice, index) !== 'ignore')) {
    refuse('A fourth stream to a child');
  }
  return {
    file,
    args: [argv0 ?? file, ...args],
    cwd: cwd ? toText(cwd, 'options.cwd') : undefined,
    stdio: [0, 1, 2].map((index) => toConnection(choices[index], index)),
    killSignal: numberOf(killSignal ?? 'SIGTERM'),
    detached,
    uid,
    gid,
    timeout,
    ...toVariables(options.env ?? require('node:process').env),
  };
}

/** Words a failure to start, or to finish in time, as Node.js does. */
function spawnError(call, code, request) {
  const syscall = `${call} ${request.file}`;
  const errno = -require('node:os').constants.errno[code];
  const fields = { errno, code, syscall, path: request.file, spawnargs: request.args.slice(1) };
  return Object.assign(new Error(`${syscall} ${code}`), fields);
}

module.exports = { parseArguments, toRequest, spawnError };
