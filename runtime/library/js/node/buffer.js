const native = require('native:buffer');
const { NAMES, UTF8, findEncoding, requireEncoding } = require('internal/buffer/encodings');
const check = require('internal/validate');

const MAX_LENGTH = 2 ** 32 - 1;
const MAX_STRING_LENGTH = 2 ** 29 - 24;
const BINARY = ['Buffer', 'Uint8Array'];

const errors = () => require('internal/errors');
const isAnyArrayBuffer = (value) => require('native:util').classOf(value).endsWith('ArrayBuffer');

function Buffer(value, encodingOrOffset, length) {
  if (typeof value !== 'number') return Buffer.from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') check.invalidType('string', 'string', value);
  return Buffer.alloc(value);
}

// Native code makes Buffers too, so the prototype is its own.
const { prototype } = native;
Buffer.prototype = prototype;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(prototype, 'constructor', { value: Buffer, writable: true, configurable: true });

function requireBytes(value, name) {
  if (!(value instanceof Uint8Array)) check.invalidType(name, BINARY, value);
}

function allocate(size) {
  check.validateNumber(size, 'size', 0, MAX_LENGTH);
  return native.allocate(size);
}

function copyOf(items) {
  const buffer = native.allocate(items.length > 0 ? items.length : 0);
  if (buffer.length > 0) buffer.set(items);
  return buffer;
}

function viewOf(arrayBuffer, byteOffset, length) {
  const offset = Math.trunc(+byteOffset || 0);
  const room = arrayBuffer.byteLength - offset;
  if (offset < 0 || room < 0) throw errors().ERR_BUFFER_OUT_OF_BOUNDS('offset');
  const count = length === undefined ? room : Math.max(Math.trunc(+length || 0), 0);
  if (count > room) throw errors().ERR_BUFFER_OUT_OF_BOUNDS('length');
  return native.view(arrayBuffer, offset, count);
}

function fromObject(value, encodingOrOffset, length) {
  if (value instanceof Uint8Array || Array.isArray(value)) return copyOf(value);
  if (isAnyArrayBuffer(value)) return viewOf(value, encodingOrOffset, length);
  const inner = value.valueOf?.();
  if (inner !== value && inner !== null && (typeof inner === 'string' || typeof inner === 'object')) {
    return Buffer.from(inner, encodingOrOffset, length);
  }
  if (value.length !== undefined || isAnyArrayBuffer(value.buffer)) {
    return copyOf(typeof value.length === 'number' ? value : []);
  }
  if (value.type === 'Buffer' && Array.isArray(value.data)) return copyOf(value.data);
  const text = value[Symbol.toPrimitive]?.('string');
  return typeof text === 'string' ? Buffer.from(text, encodingOrOffset) : undefined;
}

Object.assign(Buffer, {
  /** Unused: each Buffer has its own zeroed memory, and so reveals no other's. */
  poolSize: 8192,

  from(value, encodingOrOffset, length) {
    if (typeof value === 'string') {
      return native.encode(
        value,
        typeof encodingOrOffset === 'string' ? requireEncoding(encodingOrOffset) : UTF8,
      );
    }
    const buffer = typeof value === 'object' && value !== null && fromObject(value, encodingOrOffset, length);
    const expected = ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'];
    return buffer || check.invalidType('first argument', expected, value);
  },

  copyBytesFrom(view, offset = 0, length = undefined) {
    if (!ArrayBuffer.isView(view) || view instanceof DataView) check.invalidType('view', 'TypedArray', view);
    check.validateInteger(offset, 'offset', 0);
    if (length !== undefined) check.validateInteger(length, 'length', 0);
    const part = view.subarray(offset, offset + (length ?? view.length));
    return copyOf(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  },

  of: (...items) => copyOf(items),

  alloc(size, fill, encoding) {
    const buffer = allocate(size);
    return fill === undefined || fill === 0 || size === 0
      ? buffer
      : buffer.fill(fill, 0, undefined, encoding);
  },

  allocUnsafe: (size) => allocate(size),
  allocUnsafeSlow: (size) => allocate(size),
  isBuffer: (value) => value instanceof Buffer,

  compare(first, second) {
    requireBytes(first, 'buf1');
    requireBytes(second, 'buf2');
    return native.compare(first, second);
  },

  isEncoding: (name) => typeof name === 'string' && name !== '' && findEncoding(name) !== undefined,

  concat(list, length) {
    check.validateArray(list, 'list');
    if (length !== undefined && list.length > 0) check.validateInteger(length, 'length', 0);
    let total = 0;
    for (let index = 0; index < list.length; index++) {
      const part = list[index];
      if (!(part instanceof Uint8Array)) check.invalidType(`list[${index}]`, BINARY, part);
      total += part.length;
    }
    const joined = native.allocate(list.length === 0 ? 0 : (length ?? total));
    for (let index = 0, offset = 0; index < list.length; index++) {
      offset += native.copy(list[index], joined, offset, 0, MAX_LENGTH);
    }
    return joined;
  },

  byteLength(value, encoding) {
    if (typeof value === 'string') return native.byteLength(value, findEncoding(encoding) ?? UTF8);
    if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
    return check.invalidType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
  },
});

function position(value, name, usual, max) {
  if (value === undefined) return usual;
  check.validateInteger(value, name, 0, max);
  return value;
}

function copyPosition(value, name, max) {
  const number = Number.isFinite(+value) ? Math.floor(+value) : 0;
  if (number < 0 || number > max) {
    check.outOfRange(name, max === Infinity ? '>= 0' : `>= 0 && <= ${max}`, number);
  }
  return number;
}

function search(buffer, value, offset, encoding, isForward) {
  if (typeof offset === 'string') return search(buffer, value, undefined, offset, isForward);
  const from = Number.isNaN(+offset) ? (isForward ? 0 : buffer.length) : Math.trunc(+offset);
  if (typeof value === 'number') return native.search(buffer, value & 255, from, isForward);
  if (typeof value !== 'string' && !(value instanceof Uint8Array)) {
    check.invalidType('value', ['number', 'string', ...BINARY], value);
  }
  const needle = typeof value === 'string' ? native.encode(value, requireEncoding(encoding)) : value;
  let found = native.search(buffer, needle, from, isForward);
  // UTF-16 matches only at the start of a code unit.
  while (found % 2 === 1 && needle.length > 0 && NAMES[findEncoding(encoding)] === 'utf16le') {
    found = native.search(buffer, needle, isForward ? found + 1 : found - 1, isForward);
  }
  return found;
}

function relative(index, length) {
  const number = Math.trunc(index) || 0;
  return number < 0 ? Math.max(length + number, 0) : Math.min(number, length);
}

Object.assign(prototype, {
  copy(target, targetStart = 0, sourceStart = 0, sourceEnd = this.length) {
    if (!ArrayBuffer.isView(target)) check.invalidType('target', BINARY, target);
    const offset = copyPosition(targetStart, 'targetStart', Infinity);
    const start = copyPosition(sourceStart, 'sourceStart', this.length);
    return native.copy(this, target, offset, start, copyPosition(sourceEnd, 'sourceEnd', Infinity));
  },

  toString(encoding, start = 0, end = MAX_LENGTH) {
    return native.decode(this, requireEncoding(encoding), +start, +end);
  },

  equals(other) {
    requireBytes(other, 'otherBuffer');
    return this.length === other.length && native.compare(this, other) === 0;
  },

  compare(target, targetStart, targetEnd, sourceStart, sourceEnd) {
    requireBytes(target, 'target');
    if (arguments.length === 1) return native.compare(this, target);
    const part = (bytes, name, start, end) =>
      bytes.subarray(
        position(start, `${name}Start`, 0, MAX_LENGTH),
        position(end, `${name}End`, bytes.length, bytes.length),
      );
    const other = part(target, 'target', targetStart, targetEnd);
    return native.compare(part(this, 'source', sourceStart, sourceEnd), other);
  },

  indexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, true);
  },

  lastIndexOf(value, offset, encoding) {
    return search(this, value, offset, encoding, false);
  },

  includes(value, offset, encoding) {
    return search(this, value, offset, encoding, true) !== -1;
  },

  fill(value, offset, end, encoding) {
    let pattern = value;
    if (typeof value === 'string') {
      if (typeof offset === 'string') return this.fill(value, 0, undefined, offset);
      if (typeof end === 'string') return this.fill(value, offset, undefined, end);
      if (encoding !== undefined && encoding !== null) check.validateString(encoding, 'encoding');
      pattern = value === '' ? 0 : native.encode(value, requireEncoding(encoding));
    }
    const start = position(offset, 'offset', 0, MAX_LENGTH);
    const stop = position(end, 'end', this.length, this.length);
    if (!ArrayBuffer.isView(pattern)) return Uint8Array.prototype.fill.call(this, pattern, start, stop);
    if (start >= stop) return this;
    if (pattern.byteLength === 0) check.invalidValue('value', value);
    let filled = native.copy(pattern, this, start, 0, stop - start);
    while (start + filled < stop)
      filled += native.copy(
        this,
        this,
        start + filled,
        start,
        start + Math.min(filled, stop - start - filled),
      );
    return this;
  },

  write(text, offset, length, encoding) {
    if (typeof offset === 'string' && length === undefined) return this.write(text, 0, undefined, offset);
    if (typeof length === 'string') return this.write(text, offset, undefined, length);
    const start = position(offset, 'offset', 0, this.length);
    const room = position(length, 'length', this.length, this.length);
    if (typeof text !== 'string') {
      throw errors().coded(TypeError, 'ERR_INVALID_ARG_TYPE', 'argument must be a string');
    }
    return native.write(this, text, requireEncoding(encoding), start, start + room);
  },

  toJSON() {
    return { type: 'Buffer', data: Array.from(this) };
  },

  subarray(start, end) {
    const { length } = this;
    const from = relative(start, length);
    const to = end === undefined ? length : relative(end, length);
    return native.part(this, from, to);
  },

  slice(start, end) {
    return this.subarray(start, end);
  },

  [Symbol.for('nodejs.util.inspect.custom')](_depth, options) {
    const limit = module.exports.INSPECT_MAX_BYTES;
    const rest = this.length - limit;
    const bytes = native.decode(this, findEncoding('hex'), 0, limit).replace(/..(?!$)/g, '$& ');
    const more = rest > 0 ? ` ... ${rest} more byte${rest > 1 ? 's' : ''}` : '';
    const properties = require('native:util')
      .listedKeys(this, false)
      .map((key) => `${String(key)}: ${require('native:util').inspect(this[key], { ...options })}`);
    return `<${this.constructor.name} ${[bytes + more, ...properties].filter(Boolean).join(', ')}>`;
  },
});
prototype.toLocaleString = prototype.toString;
prototype.inspect = prototype[Symbol.for('nodejs.util.inspect.custom')];

Object.defineProperties(prototype, {
  parent: {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this.buffer : undefined;
    },
  },
  offset: {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this.byteOffset : undefined;
    },
  },
});

for (const size of [2, 4, 8]) {
  prototype[`swap${size * 8}`] = function () {
    if (this.length % size !== 0) {
      const message = `Buffer size must be a multiple of ${size * 8}-bits`;
      throw errors().coded(RangeError, 'ERR_INVALID_BUFFER_SIZE', message);
    }
    native.swap(this, size);
    return this;
  };
}

NAMES.forEach((name, encoding) => {
  const prefix = name === 'utf16le' ? 'ucs2' : name;
  prototype[`${prefix}Slice`] = function (start = 0, end = MAX_LENGTH) {
    return native.decode(this, encoding, +start, +end);
  };
  prototype[`${prefix}Write`] = function (text, offset = 0, length = MAX_LENGTH) {
    return native.write(this, text, encoding, +offset, +offset + +length);
  };
});

require('internal/buffer/numbers')(prototype);

function testOfBytes(test) {
  return (input) => {
    if (!ArrayBuffer.isView(input) && !isAnyArrayBuffer(input)) {
      check.invalidType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
    }
    return test(input);
  };
}

function atob(data) {
  if (arguments.length === 0) throw errors().ERR_MISSING_ARGS('input');
  const text = `${data}`;
  const decoded = native.atob(text);
  if (decoded !== undefined) return decoded;
  const isForeign = /[^\w+/=\t\n\f\r ]|_/.test(text);
  const message = isForeign ? 'Invalid character' : 'The string to be decoded is not correctly encoded.';
  throw new DOMException(message, 'InvalidCharacterError');
}

function btoa(data) {
  if (arguments.length === 0) throw errors().ERR_MISSING_ARGS('input');
  const encoded = native.btoa(`${data}`);
  if (encoded === undefined) throw new DOMException('Invalid character', 'InvalidCharacterError');
  return encoded;
}

function transcode(source, from, to) {
  requireBytes(source, 'source');
  const text = native.decode(source, requireEncoding(from), 0, MAX_LENGTH);
  const unfit = { latin1: /[^\0-\xff]/gu, ascii: /[^\0-\x7f]/gu }[NAMES[requireEncoding(to)]];
  return Buffer.from(unfit ? text.replace(unfit, '?') : text, to);
}

module.exports = {
  Buffer,
  INSPECT_MAX_BYTES: 50,
  atob,
  btoa,
  constants: { MAX_LENGTH, MAX_STRING_LENGTH },
  isAscii: testOfBytes(native.isAscii),
  isUtf8: testOfBytes(native.isUtf8),
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  transcode,
};
require('internal/lazy')(module.exports, { Blob: () => Blob, File: () => File });
