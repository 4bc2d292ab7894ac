// `fs.cp`
const { dirname, resolve } = require('node:path');
const { coded } = require('internal/errors');
const { join } = require('internal/fs/arguments');
const operations = require('internal/fs/operations');

module.exports = function* (source, destination, options) {
  const run = (name, ...args) => operations[name].apply(this, args);
  const inspect = options.dereference ? 'stat' : 'lstat';
  const refuse = (code, message, path) => coded(Error, code, `${message}: ${path}`, { path });

  function* copy(from, to, isTop) {
    if (options.filter && !(yield options.filter(from, to))) return;
    const stats = yield* run(inspect, from);
    const existing = yield* run(inspect, to, { throwIfNoEntry: false });
    if (existing?.ino === stats.ino && existing.dev === stats.dev) {
      throw refuse('ERR_FS_CP_EINVAL', 'src and dest cannot be the same', to);
    }
    if (existing && existing.isDirectory() !== stats.isDirectory()) {
      const code = stats.isDirectory() ? 'ERR_FS_CP_DIR_TO_NON_DIR' : 'ERR_FS_CP_NON_DIR_TO_DIR';
      throw refuse(code, 'A directory and a file cannot overwrite each other', to);
    }
    if (stats.isDirectory()) {
      if (!options.recursive)
        throw refuse('ERR_FS_EISDIR', 'Recursive option is required to copy a directory', from);
      if (resolve(to).startsWith(join(resolve(from), ''))) {
        throw refuse('ERR_FS_CP_EINVAL', 'Cannot copy a directory into itself', to);
      }
      const names = yield* run('readdir', from);
      yield* run('mkdir', to, { recursive: true });
      for (const name of names) yield* copy(join(from, name), join(to, name), false);
      if (!existing) yield* run('chmod', to, stats.mode);
      return;
    }
    if (existing && options.force === false) {
      if (options.errorOnExist) throw refuse('ERR_FS_CP_EEXIST', 'Target already exists', to);
      return;
    }
    if (isTop && !existing) yield* run('mkdir', dirname(to), { recursive: true });
    if (stats.isSymbolicLink()) {
      const target = yield* run('readlink', from);
      if (existing) yield* run('unlink', to);
      yield* run('symlink', options.verbatimSymlinks ? target : resolve(dirname(from), target), to);
      return;
    }
    if (!stats.isFile()) throw refuse('ERR_FS_CP_UNKNOWN', 'Cannot copy a special file', from);
    if (existing) yield* run('unlink', to);
    yield* run('copyFile', from, to, options.mode);
    if (options.preserveTimestamps) yield* run('utimes', to, stats.atime, stats.mtime);
  }

  yield* copy(source, destination, true);
};
