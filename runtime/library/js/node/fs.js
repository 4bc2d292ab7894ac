const constants = require('internal/fs/constants');
const { buffers, toPath } = require('internal/fs/arguments');
const { callBack, named, runSync, start, takeCallback } = require('internal/fs/forms');
const operations = require('internal/fs/operations');
const { Dirent, Stats } = require('internal/fs/stats');
const defineLazily = require('internal/lazy');
const { unsupported } = require('internal/unsupported');
const native = require('native:fs');

const PROMISIFY = Symbol.for('nodejs.util.promisify.custom');
// What `util.promisify` calls the two results. The callback gets the caller's buffer as the second.
const RESULTS = {
  read: ['bytesRead', 'buffer'],
  readv: ['bytesRead', 'buffers'],
  write: ['bytesWritten', 'buffer'],
  writev: ['bytesWritten', 'buffers'],
};

const fs = exports;

function rethrow(error) {
  if (error) throw error;
}

for (const [name, operation] of Object.entries(operations)) {
  fs[`${name}Sync`] = named(`${name}Sync`, (...args) => runSync(operation, args));
  fs[name] = named(name, (...args) => {
    const callback = name === 'close' && args[1] === undefined ? rethrow : takeCallback(args);
    if (name === 'read' && args.length < 3 && !ArrayBuffer.isView(args[1])) {
      args = [args[0], args[1]?.buffer ?? buffers().alloc(16384), args[1]];
    }
    callBack(start(operation, args), callback, ...(name in RESULTS ? [args[1]] : []));
  });
}

for (const [name, [count, data]] of Object.entries(RESULTS)) {
  fs[name][PROMISIFY] = (...args) =>
    new Promise((resolve, reject) => {
      fs[name](...args, (error, first, second) =>
        error ? reject(error) : resolve({ [count]: first, [data]: second }),
      );
    });
}

// To call a file that is out of bounds absent would hide the flag that the program needs.
function isAbsent(error) {
  if (error.code === 'ERR_ACCESS_DENIED') throw error;
  return false;
}

fs.existsSync = (path) => {
  try {
    native.access(toPath(path), constants.F_OK);
    return true;
  } catch (error) {
    return isAbsent(error);
  }
};

fs.exists = (path, callback) => require('native:loop').nextTick(callback, fs.existsSync(path));
fs.exists[PROMISIFY] = async (path) => fs.existsSync(path);
fs.realpath.native = fs.realpath;
fs.realpathSync.native = fs.realpathSync;

const streams = () => require('internal/fs/streams');

Object.assign(fs, {
  constants,
  Stats,
  Dirent,
  createReadStream: (path, options) => new (streams().ReadStream)(path, options),
  createWriteStream: (path, options) => new (streams().WriteStream)(path, options),
  openAsBlob: async (path, options) => new Blob([await fs.promises.readFile(path)], options),
});

fs.watch = named('watch', (...args) => require('internal/fs/watch').watch(...args));
for (const name of ['watchFile', 'unwatchFile']) {
  fs[name] = named(name, (...args) => require('internal/fs/poll')[name](...args));
}
for (const name of ['glob', 'globSync']) fs[name] = unsupported(`fs.${name}`);

defineLazily(fs, {
  promises: () => require('node:fs/promises'),
  Dir: () => require('internal/fs/dir').Dir,
  ReadStream: () => streams().ReadStream,
  WriteStream: () => streams().WriteStream,
});
