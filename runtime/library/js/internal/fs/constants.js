module.exports = {
  __proto__: null,
  F_OK: 0,
  R_OK: 4,
  W_OK: 2,
  X_OK: 1,
  COPYFILE_EXCL: 1,
  COPYFILE_FICLONE: 2,
  COPYFILE_FICLONE_FORCE: 4,
  O_RDONLY: 0,
  ...Object.fromEntries(require('native:fs').openFlags()),
  S_IFMT: 0o170000,
  S_IFIFO: 0o010000,
  S_IFCHR: 0o020000,
  S_IFDIR: 0o040000,
  S_IFBLK: 0o060000,
  S_IFREG: 0o100000,
  S_IFLNK: 0o120000,
  S_IFSOCK: 0o140000,
};

for (const [all, owner, shift] of [
  ['U', 'USR', 6],
  ['G', 'GRP', 3],
  ['O', 'OTH', 0],
]) {
  module.exports[`S_IRWX${all}`] = 7 << shift;
  for (const [right, bit] of [
    ['R', 4],
    ['W', 2],
    ['X', 1],
  ])
    module.exports[`S_I${right}${owner}`] = bit << shift;
}
