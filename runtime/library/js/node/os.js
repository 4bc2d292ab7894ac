const process = require('node:process');
const defineLazily = require('internal/lazy');
const native = require('native:os');

const variables = () => require('internal/process/environment').variables;

function cpus() {
  const [info, stat] = native.processors();
  const model = /^model name\s*: (.*)/m.exec(info)?.[1] ?? 'unknown';
  const speed = Math.floor(/^cpu MHz\s*: (.*)/m.exec(info)?.[1] ?? 0);
  return Array.from(stat.matchAll(/^cpu\d+ (.*)/gm), ([, ticks]) => {
    const [user, nice, sys, idle, , irq] = ticks.split(' ').map((count) => count * 10);
    return { model, speed, times: { user, nice, sys, idle, irq } };
  });
}

function prefixLength(netmask) {
  const [separator, radix] = netmask.includes(':') ? [':', 16] : ['.', 10];
  const bits = netmask.split(separator).map((part) => parseInt(part || 0, radix).toString(2));
  return bits.join('').replaceAll('0', '').length;
}

function networkInterfaces() {
  const all = native.interfaces();
  const interfaces = {};
  for (const [name, address, netmask, internal, scopeid] of all) {
    if (netmask === null) continue;
    const mac = all.find(([other, , mask]) => other === name && mask === null)?.[1] ?? '00:00:00:00:00:00';
    const cidr = `${address}/${prefixLength(netmask)}`;
    const entry = { address, netmask, family: scopeid === null ? 'IPv4' : 'IPv6', mac, internal, cidr };
    (interfaces[name] ??= []).push(scopeid === null ? entry : { ...entry, scopeid });
  }
  return interfaces;
}

function userInfo() {
  const [uid, gid, username, homedir, shell] = native.user();
  return { __proto__: null, uid, gid, username, homedir, shell };
}

Object.assign(exports, {
  EOL: '\n',
  devNull: '/dev/null',
  arch: () => process.arch,
  platform: () => process.platform,
  endianness: () => 'LE',
  type: () => native.names()[0],
  release: () => native.names()[1],
  version: () => native.names()[2],
  machine: () => native.names()[3],
  hostname: () => native.names()[4],
  totalmem: () => native.figures()[0],
  freemem: () => native.figures()[1],
  uptime: () => native.figures()[2],
  loadavg: () => native.figures()[3],
  availableParallelism: () => native.parallelism(),
  homedir: () => variables().HOME || native.homeDirectory(),
  tmpdir: () => (variables().TMPDIR || native.temporaryDirectory()).replace(/(?<=.)\/$/, ''),
  cpus,
  networkInterfaces,
  userInfo,
  getPriority: () => require('internal/unsupported').refuse('os.getPriority'),
  setPriority: () => require('internal/unsupported').refuse('os.setPriority'),
});

defineLazily(exports, {
  constants: () => ({
    errno: Object.fromEntries(native.errors()),
    signals: { ...require('internal/process/signals').numbers },
  }),
});
