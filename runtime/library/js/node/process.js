const EventEmitter = require('node:events');
const defineLazily = require('internal/lazy');
const loop = require('native:loop');
const modules = require('native:modules');
const native = require('native:process');

const validate = () => require('internal/validate');
const signals = () => require('internal/process/signals');
const stdio = () => require('internal/process/stdio');

// The release of Node.js whose APIs these follow. Packages choose their code by it.
const NODE_VERSION = '26.0.0';

const process = new (class process extends EventEmitter {})();
module.exports = process;

function hrtime(earlier) {
  const time = native.monotonicTime();
  if (earlier === undefined) return time;
  validate().validateArray(earlier, 'time');
  const borrow = time[1] < earlier[1] ? 1 : 0;
  return [time[0] - earlier[0] - borrow, time[1] - earlier[1] + borrow * 1e9];
}

hrtime.bigint = () => {
  const [seconds, nanoseconds] = native.monotonicTime();
  return BigInt(seconds) * 1_000_000_000n + BigInt(nanoseconds);
};

function memoryUsage() {
  const [rss, heap] = native.memory();
  return { rss, heapTotal: heap, heapUsed: heap, external: 0, arrayBuffers: 0 };
}

memoryUsage.rss = () => native.memory()[0];

function resourceUsage() {
  const names = ['userCPUTime', 'systemCPUTime', 'minorPageFault', 'majorPageFault', 'fsRead', 'fsWrite'];
  names.push('voluntaryContextSwitches', 'involuntaryContextSwitches', 'maxRSS');
  return Object.fromEntries(native.usage().map((count, index) => [names[index], count]));
}

function emitWarning(warning, type, code) {
  const options = typeof type === 'object' && type !== null ? type : { type, code };
  if (typeof warning === 'string') {
    warning = new Error(warning);
    warning.name = typeof options.type === 'string' ? options.type : 'Warning';
    if (typeof options.code === 'string') warning.code = options.code;
    if (typeof options.detail === 'string') warning.detail = options.detail;
    Error.captureStackTrace(warning, emitWarning);
  } else if (!(warning instanceof Error)) {
    validate().invalidType('warning', ['Error', 'string'], warning);
  }
  if (warning.name === 'DeprecationWarning' && process.noDeprecation) return;
  loop.nextTick(() => process.emit('warning', warning));
}

function printWarning({ code, name, message, detail }) {
  const text = `(gbc-jit:${process.pid}) ${code ? `[${code}] ` : ''}${name}: ${message}\n`;
  require('native:fs').write(2, detail ? `${text}${detail}\n` : text);
}

/** Kept until the next `chdir`, as in Node.js. */
let workingDirectory;
const started = hrtime();

Object.assign(process, {
  title: 'gbc-jit',
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION, 'gbc-jit': native.version },
  release: { name: 'node' },
  arch: { x86_64: 'x64', aarch64: 'arm64' }[native.architecture] ?? native.architecture,
  platform: native.os,
  argv0: 'gbc-jit',
  execArgv: [],
  config: { variables: {} },
  features: { inspector: false, ipv6: true, tls: true, require_module: true, typescript: 'transform' },
  allowedNodeEnvironmentFlags: new Set(),
  pid: native.pid(),
  nextTick: loop.nextTick,
  hrtime,
  memoryUsage,
  resourceUsage,
  emitWarning,
  cwd: () => (workingDirectory ??= native.cwd()),
  getuid: () => native.ids()[0],
  geteuid: () => native.ids()[1],
  getgid: () => native.ids()[2],
  getegid: () => native.ids()[3],
  getgroups: () => native.groups(),
  availableMemory: () => require('node:os').freemem(),
  umask: (mask) => native.umask(typeof mask === 'string' ? parseInt(mask, 8) : mask),
  uptime() {
    const [seconds, nanoseconds] = hrtime(started);
    return seconds + nanoseconds / 1e9;
  },
  cpuUsage(earlier) {
    const [user, system] = native.usage();
    return { user: user - (earlier?.user ?? 0), system: system - (earlier?.system ?? 0) };
  },
  chdir(directory) {
    validate().validateString(directory, 'directory');
    require('native:fs').chdir(directory);
    workingDirectory = undefined;
  },
  kill(pid, signal = 'SIGTERM') {
    if (pid != (pid | 0)) validate().invalidType('pid', 'number', pid);
    native.kill(pid, signals().numberOf(signal));
    return true;
  },
  openStdin: () => process.stdin.resume(),
  abort: () => native.kill(process.pid, signals().numberOf('SIGABRT')),
  getBuiltinModule(name) {
    validate().validateString(name, 'id');
    return require('node:module').isBuiltin(name) ? require(`node:${name.replace(/^node:/, '')}`) : undefined;
  },
  loadEnvFile(path = '.env') {
    const variables = require('node:util').parseEnv(require('node:fs').readFileSync(path, 'utf8'));
    for (const name in variables) if (!Object.hasOwn(process.env, name)) process.env[name] = variables[name];
  },
});

defineLazily(process, {
  argv: () =>
    [process.execPath, modules.entry(), ...native.programArguments()].filter((it) => it !== undefined),
  execPath: () => native.executable(),
  env: () => require('internal/process/environment').env,
  stdin: () => stdio().openInput(),
  stdout: () => require('native:console').follow(1, stdio().openOutput(1)),
  stderr: () => require('native:console').follow(2, stdio().openOutput(2)),
});

Object.defineProperties(process, {
  ppid: { get: () => native.ppid(), enumerable: true, configurable: true },
  [Symbol.toStringTag]: { value: 'process', writable: true, configurable: true },
});

require('internal/process/lifetime')(process);

process.on('warning', printWarning);
const isSignal = (event) => typeof event === 'string' && event.startsWith('SIG');
process.on('removeListener', (event) => {
  if (isSignal(event) && process.listenerCount(event) === 0) signals().unwatch(event);
});
process.on('newListener', (event) => {
  if (isSignal(event)) signals().watch(event, (number) => process.emit(event, event, number));
});
