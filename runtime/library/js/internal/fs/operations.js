// Each operation is written once, as a generator that yields the results of the binding. Its receiver, which
// it passes on, says whether those are promises. `internal/fs/forms` makes the three forms of the API from
// it.
const { buffers, encodeName, isUtf8, join, toData, toDescriptor, toFile } = require('internal/fs/arguments');
const { toFlags, toMode, toOptions, toPath, toSeconds, toText } = require('internal/fs/arguments');
const { COPYFILE_EXCL } = require('internal/fs/constants');
const { Dirent, Stats } = require('internal/fs/stats');
const { validateArray, validateBuffer, validateInteger, validateObject } = require('internal/validate');
const native = require('native:fs');

/** An operation that only converts its arguments, and has no result. */
const plain = (name, ...converters) =>
  function* (...args) {
    yield native[name].apply(
      this,
      converters.map((convert, index) => convert(args[index])),
    );
  };

const path = (name) => (value) => toPath(value, name);
const integer = (name, min, max, fallback) => (value) => {
  validateInteger(value ?? fallback, name, min, max);
  return value ?? fallback;
};
const owners = [integer('uid', -1, 2 ** 32 - 1), integer('gid', -1, 2 ** 32 - 1)];
const toLength = (length) => Math.max(0, integer('len', undefined, undefined, 0)(length));

const statistics = (name, convert) =>
  function* (file, options) {
    try {
      return new Stats(yield native[name].call(this, convert(file)), options?.bigint);
    } catch (error) {
      if (options?.throwIfNoEntry !== false || (error.code !== 'ENOENT' && error.code !== 'ENOTDIR'))
        throw error;
    }
  };

const naming = (name, suffix) =>
  function* (file, options) {
    options = toOptions(options);
    return encodeName(
      yield native[name].call(this, suffix ? toText(file, 'prefix') + suffix : toPath(file)),
      options,
    );
  };

function* checkSignal(isAsync, signal) {
  if (!signal?.aborted) return;
  const error = require('internal/errors').abortedBy(signal);
  if (isAsync) yield Promise.reject(error);
}

const writing = (defaultFlag) =>
  function* (file, data, options) {
    const { encoding, flag, mode, flush, signal } = toOptions(options);
    const args = [
      toFile(file),
      toFlags(flag ?? defaultFlag),
      toMode(mode, 0o666),
      toData(data, encoding),
      flush,
    ];
    yield* checkSignal(this, signal);
    yield native.writeFile.apply(this, args);
  };

/** The part of `buffer` that `offset` and `length` select, and the position. They may come as one object. */
function select(buffer, offset, length, position) {
  validateBuffer(buffer);
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  validateInteger((offset ??= 0), 'offset', 0, buffer.byteLength);
  validateInteger((length ??= buffer.byteLength - offset), 'length', 0, buffer.byteLength - offset);
  return [new Uint8Array(buffer.buffer, buffer.byteOffset + offset, length), toPosition(position)];
}

function toPosition(position) {
  return integer('position', -1, undefined, -1)(typeof position === 'bigint' ? Number(position) : position);
}

const vectored = (name) =>
  function* (fd, views, position) {
    validateArray(views, 'buffers');
    let total = 0;
    for (const view of views) {
      const count = yield* operations[name].call(this, fd, view, 0, undefined, position);
      total += count;
      if (typeof position === 'number' && position >= 0) position += count;
      if (count < view.byteLength) break;
    }
    return total;
  };

const operations = {
  access: plain('access', path(), integer('mode', 0, 7, 0)),
  chmod: plain('chmod', path(), toMode),
  chown: plain('chown', path(), ...owners),
  close: plain('close', toDescriptor),
  copyFile: plain('copyFile', path('src'), path('dest'), (mode) => (mode & COPYFILE_EXCL) !== 0),
  fchmod: plain('fchmod', toDescriptor, toMode),
  fchown: plain('fchown', toDescriptor, ...owners),
  fdatasync: plain('fdatasync', toDescriptor),
  fsync: plain('fsync', toDescriptor),
  ftruncate: plain('ftruncate', toDescriptor, toLength),
  futimes: plain('futimes', toDescriptor, toSeconds, toSeconds),
  lchown: plain('lchown', path(), ...owners),
  link: plain('link', path('existingPath'), path('newPath')),
  lutimes: plain('lutimes', path(), toSeconds, toSeconds),
  rename: plain('rename', path('oldPath'), path('newPath')),
  rmdir: plain('rmdir', path()),
  symlink: plain('symlink', path('target'), path()),
  unlink: plain('unlink', path()),
  utimes: plain('utimes', path(), toSeconds, toSeconds),
  stat: statistics('stat', toPath),
  lstat: statistics('lstat', toPath),
  fstat: statistics('fstat', toDescriptor),
  mkdtemp: naming('mkdtemp', 'XXXXXX'),
  readlink: naming('readlink'),
  realpath: naming('realpath'),
  writeFile: writing('w'),
  appendFile: writing('a'),
  readv: vectored('read'),
  writev: vectored('write'),

  *open(file, flags, mode) {
    return yield native.open.call(this, toPath(file), toFlags(flags ?? 'r'), toMode(mode, 0o666));
  },

  *read(fd, ...range) {
    const [view, position] = select(...range);
    const bytes = yield native.read.call(this, toDescriptor(fd), view, position);
    view.set(bytes);
    return bytes.length;
  },

  *write(fd, data, ...rest) {
    const args =
      typeof data === 'string' ? [toData(data, rest[1]), toPosition(rest[0])] : select(data, ...rest);
    return yield native.write.call(this, toDescriptor(fd), ...args);
  },

  *readFile(file, options) {
    const { encoding, flag, signal } = toOptions(options);
    const args = [toFile(file), toFlags(flag ?? 'r'), 0o666, isUtf8(encoding)];
    yield* checkSignal(this, signal);
    const content = yield native.readFile.apply(this, args);
    yield* checkSignal(this, signal);
    if (typeof content === 'string') return content;
    const buffer = buffers().from(content.buffer);
    return encoding && encoding !== 'buffer' ? buffer.toString(encoding) : buffer;
  },

  *truncate(file, length) {
    length = toLength(length);
    const fd = yield* operations.open.call(this, file, require('internal/fs/constants').O_WRONLY);
    try {
      yield native.ftruncate.call(this, fd, length);
    } finally {
      native.close(fd);
    }
  },

  *statfs(file, options) {
    const fields = yield native.statfs.call(this, toPath(file));
    const [type, bsize, blocks, bfree, bavail, files, ffree] = options?.bigint ? fields.map(BigInt) : fields;
    return { type, bsize, blocks, bfree, bavail, files, ffree };
  },

  *mkdir(folder, options) {
    const { mode, recursive } = typeof options === 'object' ? (options ?? {}) : { mode: options };
    const first = yield native.mkdir.call(this, toPath(folder), toMode(mode, 0o777), recursive);
    return first ?? undefined;
  },

  *readdir(folder, options) {
    options = toOptions(options);
    const found = [];
    const folders = [[toText(folder), '']];
    for (const [parent, prefix] of folders) {
      for (const [name, mode] of yield native.readdir.call(this, parent)) {
        const entry = new Dirent(encodeName(name, options), mode, parent);
        found.push(options.withFileTypes ? entry : encodeName(prefix + name, options));
        if (options.recursive && entry.isDirectory()) folders.push([join(parent, name), `${prefix}${name}/`]);
      }
    }
    return found;
  },

  *opendir(folder, options) {
    const { Dir } = require('internal/fs/dir');
    return new Dir(
      folder,
      yield* operations.readdir.call(this, folder, { ...toOptions(options), withFileTypes: true }),
    );
  },

  *rm(file, options = {}) {
    validateObject(options, 'options');
    try {
      yield native.unlink.call(this, toPath(file));
    } catch (error) {
      if (error.code === 'EISDIR' && options.recursive)
        return void (yield native.removeTree.call(this, toPath(file)));
      if (error.code === 'EISDIR') {
        throw require('internal/errors').coded(Error, 'ERR_FS_EISDIR', `Path is a directory: ${file}`, {
          path: file,
        });
      }
      if (!options.force || (error.code !== 'ENOENT' && error.code !== 'ENOTDIR')) throw error;
    }
  },

  *cp(source, destination, options = {}) {
    validateObject(options, 'options');
    yield* require('internal/fs/copy').call(
      this,
      toText(source, 'src'),
      toText(destination, 'dest'),
      options,
    );
  },
};

module.exports = operations;
