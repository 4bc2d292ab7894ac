// The arguments that many `fs` functions share.
const { O_APPEND, O_CREAT, O_EXCL, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = require('internal/fs/constants');
const {
  invalidType,
  invalidValue,
  validateAbortSignal,
  validateInt32,
  validateUint32,
} = require('internal/validate');

const buffers = () => require('node:buffer').Buffer;

function toPath(path, name = 'path') {
  if (typeof path?.href === 'string' && path.protocol) path = require('node:url').fileURLToPath(path);
  const isText = typeof path === 'string';
  if (!isText && !(path instanceof Uint8Array)) invalidType(name, ['string', 'Buffer', 'URL'], path);
  if (path.includes(isText ? '\0' : 0)) {
    invalidValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
  }
  return path;
}

const toText = (path, name) =>
  typeof (path = toPath(path, name)) === 'string' ? path : `${buffers().from(path)}`;

function toDescriptor(fd) {
  validateInt32(fd, 'fd', 0);
  return fd;
}

/** A descriptor, that of a `FileHandle`, or a path. */
function toFile(file) {
  if (typeof file === 'number') return toDescriptor(file);
  return typeof file?.fd === 'number' ? file.fd : toPath(file);
}

function toFlags(flags) {
  if (typeof flags === 'number') {
    validateInt32(flags, 'flags');
    return flags;
  }
  if (typeof flags !== 'string' || !/^(?:rs?|sr|wx?|xw|a[xs]?|[xs]a)\+?$/.test(flags))
    invalidValue('flags', flags);
  const bits = (letter, value) => (flags.includes(letter) ? value : 0);
  const access = bits('+', O_RDWR) || (flags.includes('r') ? 0 : O_WRONLY);
  return (
    access |
    bits('w', O_CREAT | O_TRUNC) |
    bits('a', O_CREAT | O_APPEND) |
    bits('x', O_EXCL) |
    bits('s', O_SYNC)
  );
}

function toMode(mode, fallback) {
  mode ??= fallback;
  if (typeof mode === 'string') {
    if (!/^[0-7]+$/.test(mode))
      invalidValue('mode', mode, 'must be a 32-bit unsigned integer or an octal string');
    mode = parseInt(mode, 8);
  }
  validateUint32(mode, 'mode');
  return mode;
}

function toSeconds(time) {
  if (time instanceof Date) return time.getTime() / 1000;
  if (typeof time === 'string' && Number.isFinite(Number(time))) return Number(time);
  if (!Number.isFinite(time)) invalidType('time', ['Date', 'Time in seconds'], time);
  return time < 0 ? Date.now() / 1000 : time;
}

const isUtf8 = (encoding) => encoding === 'utf8' || encoding === 'utf-8';

/** A string stands for the encoding. */
function toOptions(options) {
  if (options === undefined || options === null || typeof options === 'function') return {};
  if (typeof options === 'string') options = { encoding: options };
  if (typeof options !== 'object') invalidType('options', ['string', 'Object'], options);
  const { encoding, signal } = options;
  if (encoding && !isUtf8(encoding) && encoding !== 'buffer' && !buffers().isEncoding(encoding)) {
    invalidValue('encoding', encoding, 'is invalid encoding');
  }
  validateAbortSignal(signal, 'options.signal');
  return options;
}

/** What the binding takes: a view, or text that is to be UTF-8. */
function toData(data, encoding, name = 'data') {
  if (ArrayBuffer.isView(data)) return data;
  if (typeof data !== 'string') invalidType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
  return !encoding || isUtf8(encoding) ? data : buffers().from(data, encoding);
}

/** A file name as the caller wants it. */
function encodeName(name, { encoding }) {
  if (!encoding || isUtf8(encoding)) return name;
  return encoding === 'buffer' ? buffers().from(name) : buffers().from(name).toString(encoding);
}

const join = (folder, name) => (folder.endsWith('/') ? folder + name : `${folder}/${name}`);

module.exports = {
  buffers,
  encodeName,
  isUtf8,
  join,
  toData,
  toDescriptor,
  toFile,
  toFlags,
  toMode,
  toOptions,
  toPath,
  toSeconds,
  toText,
};
