const { Buffer } = require('node:buffer');
const native = require('native:buffer');
const { NAMES, requireEncoding } = require('internal/buffer/encodings');
const { invalidType } = require('internal/validate');

const held = Symbol('held');
const codec = Symbol('codec');
const NOTHING = Buffer.alloc(0);

const sequenceLength = (lead) =>
  lead >= 0xf8 ? 0 : lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 0;

/** How many bytes at the end are the beginning of a character, or of a group of base64. */
function unfinished(bytes, encoding) {
  const { length } = bytes;
  if (encoding === 'utf8') {
    for (let count = 1; count <= 3 && count <= length; count++) {
      const byte = bytes[length - count];
      if ((byte & 0xc0) !== 0x80) return sequenceLength(byte) > count ? count : 0;
    }
  } else if (encoding === 'utf16le') {
    const odd = length % 2;
    return length >= 2 && (bytes[length - odd - 1] & 0xfc) === 0xd8 ? odd + 2 : odd;
  } else if (encoding.startsWith('base64')) {
    return length % 3;
  }
  return 0;
}

function StringDecoder(encoding) {
  this[codec] = requireEncoding(encoding);
  this.encoding = NAMES[this[codec]];
  this[held] = NOTHING;
}

StringDecoder.prototype.write = function write(chunk) {
  if (typeof chunk === 'string') return chunk;
  if (!ArrayBuffer.isView(chunk)) invalidType('buf', ['Buffer', 'TypedArray', 'DataView'], chunk);
  let bytes =
    chunk instanceof Uint8Array ? chunk : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  if (this[held].length > 0) bytes = Buffer.concat([this[held], bytes]);
  const end = bytes.length - unfinished(bytes, this.encoding);
  this[held] = end === bytes.length ? NOTHING : Buffer.from(bytes.subarray(end));
  return native.decode(bytes, this[codec], 0, end);
};

StringDecoder.prototype.end = function end(chunk) {
  const text = (chunk === undefined ? '' : this.write(chunk)) + this[held].toString(this.encoding);
  this[held] = NOTHING;
  return text;
};

StringDecoder.prototype.text = function text(chunk, offset) {
  this[held] = NOTHING;
  return this.write(chunk.slice(offset));
};

Object.defineProperties(StringDecoder.prototype, {
  lastChar: {
    get() {
      return Buffer.concat([this[held]], 4);
    },
  },
  lastTotal: {
    get() {
      const bytes = this[held];
      if (bytes.length === 0) return 0;
      if (this.encoding === 'utf8') return sequenceLength(bytes[0]);
      return this.encoding === 'utf16le' ? (bytes.length > 1 ? 4 : 2) : 3;
    },
  },
  lastNeed: {
    get() {
      return this.lastTotal - this[held].length;
    },
  },
});

module.exports = { StringDecoder };
