// flags: --allow-read --allow-write
const fs = require('node:fs');

const root = fs.mkdtempSync(`${require('node:os').tmpdir()}/gbc-`);
process.chdir(root);

fs.writeFileSync('a', 'héllo', { mode: 0o600 });
fs.appendFileSync('a', '21', 'hex');
console.log(fs.readFileSync('a', 'utf8'), fs.readFileSync(Buffer.from('a')), fs.readFileSync('a', 'base64'));
fs.utimesSync('a', 1, new Date(2500));
const stats = fs.statSync(new URL(`file://${root}/a`));
console.log(
  stats.size,
  stats.isFile(),
  stats.mode.toString(8),
  stats.mtime,
  fs.statSync('a', { bigint: true }).atimeNs,
);

const fd = fs.openSync('a', 'r+');
const buffer = Buffer.alloc(4, '.');
console.log(
  fs.writeSync(fd, 'J', 0),
  fs.readSync(fd, buffer, 1, 1, 0),
  fs.readSync(fd, buffer, { position: 99 }),
);
console.log(
  `${buffer}`,
  fs.writevSync(fd, [buffer, buffer], 1),
  fs.ftruncateSync(fd, 6),
  fs.readFileSync(fd, 'utf8'),
);
fs.closeSync(fd);

console.log(
  fs.mkdirSync(`${root}/d/e`, { recursive: true }) === `${root}/d`,
  fs.mkdirSync('d', { recursive: true }),
);
fs.copyFileSync('a', 'd/e/b');
fs.copyFileSync('a', 'a');
fs.symlinkSync('e/b', 'd/link');
fs.cpSync('d', 'copy', { recursive: true, filter: (from) => !from.endsWith('link') });
console.log(
  fs.readdirSync('.', { recursive: true }).sort(),
  fs.readlinkSync('d/link'),
  fs.statSync('a').size,
);
console.log(
  fs.readdirSync('d', { withFileTypes: true }).map((it) => [it.name, it.parentPath, it.isSymbolicLink()]),
);
console.log(
  fs.realpathSync('d/link').endsWith('/d/e/b'),
  fs.existsSync('b'),
  fs.statSync('b', { throwIfNoEntry: false }),
);

function attempt(action, show = (error) => error.code) {
  try {
    action();
  } catch (error) {
    console.log(show(error));
  }
}

const inFull = (error) => JSON.stringify([error.message, error.errno, error.syscall, error.path, error.dest]);
attempt(() => fs.readFileSync('missing'), inFull);
attempt(() => fs.readFileSync('d'), inFull);
attempt(() => fs.renameSync('missing', 'b'), inFull);
attempt(() => fs.writeFileSync('a', '', { flag: 'wx' }), inFull);
attempt(() => fs.rmdirSync('d'), inFull);
attempt(() => fs.closeSync(fd), inFull);
attempt(() => fs.copyFileSync('d/link', 'a', fs.constants.COPYFILE_EXCL));
attempt(() => fs.rmSync('d'));
attempt(() => fs.cpSync('d', 'd/e/inside', { recursive: true }));
attempt(() => fs.readFileSync('a\0'));
attempt(() => fs.openSync('a', 'z'));
attempt(() => fs.writeFileSync('a', 5));
attempt(() => fs.readSync(0, buffer, 0, 5));

fs.rmSync('missing', { force: true });
fs.rmSync(root, { recursive: true });
console.log(fs.existsSync(root));
