const constants = require('internal/fs/constants');
const defineLazily = require('internal/lazy');

const TYPES = {
  isFile: constants.S_IFREG,
  isDirectory: constants.S_IFDIR,
  isSymbolicLink: constants.S_IFLNK,
  isBlockDevice: constants.S_IFBLK,
  isCharacterDevice: constants.S_IFCHR,
  isFIFO: constants.S_IFIFO,
  isSocket: constants.S_IFSOCK,
};
const FIELDS = ['dev', 'mode', 'nlink', 'uid', 'gid', 'rdev', 'blksize', 'ino', 'size', 'blocks'];
// Where each is among the binding's fields. The time of birth is not known, so it is that of the last change.
const TIMES = Object.entries({ atime: 10, mtime: 12, ctime: 14, birthtime: 14 });

function addTypeTests(prototype, modeOf) {
  for (const name in TYPES) {
    const test = function () {
      return (modeOf(this) & constants.S_IFMT) === TYPES[name];
    };
    Object.defineProperty(prototype, name, { value: test, writable: true, configurable: true });
  }
}

class Stats {
  constructor(fields = [], isBig = false) {
    FIELDS.forEach((name, index) => (this[name] = isBig ? BigInt(fields[index]) : fields[index]));
    for (const [name, at] of TIMES) {
      const milliseconds = fields[at] * 1000 + fields[at + 1] / 1e6;
      this[`${name}Ms`] = isBig ? BigInt(Math.floor(milliseconds)) : milliseconds;
      if (isBig) this[`${name}Ns`] = BigInt(fields[at]) * 1_000_000_000n + BigInt(fields[at + 1]);
    }
  }
}

addTypeTests(Stats.prototype, (stats) => Number(stats.mode));
for (const [name] of TIMES) {
  Object.defineProperty(Stats.prototype, name, {
    get() {
      return defineLazily(this, { [name]: () => new Date(Math.round(Number(this[`${name}Ms`]))) })[name];
    },
    set(value) {
      defineLazily(this, { [name]: () => value });
    },
    enumerable: true,
    configurable: true,
  });
}

class Dirent {
  #mode;

  constructor(name, mode, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this.#mode = mode;
  }

  static {
    addTypeTests(this.prototype, (entry) => entry.#mode);
  }
}

module.exports = { Stats, Dirent };
