// Buffer's methods that read and write numbers. The common widths are spelled out, so that they inline well.

const check = require('internal/validate');

const double = new Float64Array(1);
const float = new Float32Array(double.buffer);
const words = new Int32Array(double.buffer);

function badOffset(buffer, offset, size) {
  check.validateNumber(offset, 'offset');
  if (Math.floor(offset) !== offset) check.outOfRange('offset', 'an integer', offset);
  if (buffer.length < size) throw require('internal/errors').ERR_BUFFER_OUT_OF_BOUNDS();
  check.outOfRange('offset', `>= 0 and <= ${buffer.length - size}`, offset);
}

function reach(buffer, offset, size) {
  if (typeof offset !== 'number' || offset >>> 0 !== offset || offset + size > buffer.length) {
    badOffset(buffer, offset, size);
  }
}

function badValue(value, min, max) {
  const n = typeof value === 'bigint' ? 'n' : '';
  const bits = Math.round(Math.log2(Number(max)));
  const power = `2${n} ** ${bits}${n}`;
  const wide = `>= ${min < 0 ? `-(${power})` : `0${n}`} and < ${power}`;
  check.outOfRange('value', bits > 32 ? wide : `>= ${min} and <= ${max}`, value);
}

function within(value, min, max) {
  if (value < min || value > max) badValue(value, min, max);
  return value;
}

function load8(buffer, at) {
  reach(buffer, at, 1);
  return buffer[at];
}

function load16LE(buffer, at) {
  reach(buffer, at, 2);
  return buffer[at] | (buffer[at + 1] << 8);
}

function load16BE(buffer, at) {
  reach(buffer, at, 2);
  return (buffer[at] << 8) | buffer[at + 1];
}

function load32LE(buffer, at) {
  reach(buffer, at, 4);
  return buffer[at] | (buffer[at + 1] << 8) | (buffer[at + 2] << 16) | (buffer[at + 3] << 24);
}

function load32BE(buffer, at) {
  reach(buffer, at, 4);
  return (buffer[at] << 24) | (buffer[at + 1] << 16) | (buffer[at + 2] << 8) | buffer[at + 3];
}

function store8(buffer, at, value) {
  reach(buffer, at, 1);
  buffer[at] = value;
  return at + 1;
}

function store16LE(buffer, at, value) {
  reach(buffer, at, 2);
  buffer[at] = value;
  buffer[at + 1] = value >> 8;
  return at + 2;
}

function store16BE(buffer, at, value) {
  reach(buffer, at, 2);
  buffer[at] = value >> 8;
  buffer[at + 1] = value;
  return at + 2;
}

function store32LE(buffer, at, value) {
  reach(buffer, at, 4);
  buffer[at] = value;
  buffer[at + 1] = value >> 8;
  buffer[at + 2] = value >> 16;
  buffer[at + 3] = value >> 24;
  return at + 4;
}

function store32BE(buffer, at, value) {
  reach(buffer, at, 4);
  buffer[at] = value >> 24;
  buffer[at + 1] = value >> 16;
  buffer[at + 2] = value >> 8;
  buffer[at + 3] = value;
  return at + 4;
}

/** Fills `words`, low word first. */
function load64(buffer, at, isLittle) {
  reach(buffer, at, 8);
  words[0] = isLittle ? load32LE(buffer, at) : load32BE(buffer, at + 4);
  words[1] = isLittle ? load32LE(buffer, at + 4) : load32BE(buffer, at);
}

function store64(buffer, at, isLittle) {
  reach(buffer, at, 8);
  if (isLittle) return store32LE(buffer, store32LE(buffer, at, words[0]), words[1]);
  return store32BE(buffer, store32BE(buffer, at, words[1]), words[0]);
}

function loadAny(buffer, at, size, isLittle) {
  check.validateNumber(at, 'offset');
  reach(buffer, at, width(size));
  let value = 0;
  for (let index = 0; index < size; index++)
    value = value * 256 + buffer[at + (isLittle ? size - 1 - index : index)];
  return value;
}

function storeAny(buffer, at, size, isLittle, value) {
  reach(buffer, at, size);
  let rest = Math.trunc(value);
  for (let index = 0; index < size; index++, rest = Math.floor(rest / 256)) {
    buffer[at + (isLittle ? index : size - 1 - index)] = rest;
  }
  return at + size;
}

function width(size) {
  check.validateNumber(size, 'byteLength');
  if (!Number.isInteger(size)) check.outOfRange('byteLength', 'an integer', size);
  if (size < 1 || size > 6) check.outOfRange('byteLength', '>= 1 and <= 6', size);
  return size;
}

const fixed = {
  readUInt8(offset = 0) {
    return load8(this, offset);
  },
  readUInt16LE(offset = 0) {
    return load16LE(this, offset);
  },
  readUInt16BE(offset = 0) {
    return load16BE(this, offset);
  },
  readUInt32LE(offset = 0) {
    return load32LE(this, offset) >>> 0;
  },
  readUInt32BE(offset = 0) {
    return load32BE(this, offset) >>> 0;
  },
  readInt8(offset = 0) {
    return (load8(this, offset) << 24) >> 24;
  },
  readInt16LE(offset = 0) {
    return (load16LE(this, offset) << 16) >> 16;
  },
  readInt16BE(offset = 0) {
    return (load16BE(this, offset) << 16) >> 16;
  },
  readInt32LE(offset = 0) {
    return load32LE(this, offset);
  },
  readInt32BE(offset = 0) {
    return load32BE(this, offset);
  },
  writeUInt8(value, offset = 0) {
    return store8(this, offset, within(+value, 0, 0xff));
  },
  writeUInt16LE(value, offset = 0) {
    return store16LE(this, offset, within(+value, 0, 0xffff));
  },
  writeUInt16BE(value, offset = 0) {
    return store16BE(this, offset, within(+value, 0, 0xffff));
  },
  writeUInt32LE(value, offset = 0) {
    return store32LE(this, offset, within(+value, 0, 0xffffffff) | 0);
  },
  writeUInt32BE(value, offset = 0) {
    return store32BE(this, offset, within(+value, 0, 0xffffffff) | 0);
  },
  writeInt8(value, offset = 0) {
    return store8(this, offset, within(+value, -0x80, 0x7f));
  },
  writeInt16LE(value, offset = 0) {
    return store16LE(this, offset, within(+value, -0x8000, 0x7fff));
  },
  writeInt16BE(value, offset = 0) {
    return store16BE(this, offset, within(+value, -0x8000, 0x7fff));
  },
  writeInt32LE(value, offset = 0) {
    return store32LE(this, offset, within(+value, -0x80000000, 0x7fffffff));
  },
  writeInt32BE(value, offset = 0) {
    return store32BE(this, offset, within(+value, -0x80000000, 0x7fffffff));
  },
};

function wideMethods(isLittle) {
  const signed = new BigInt64Array(double.buffer);
  const unsigned = new BigUint64Array(double.buffer);
  return {
    readFloat(offset = 0) {
      words[0] = isLittle ? load32LE(this, offset) : load32BE(this, offset);
      return float[0];
    },
    readDouble(offset = 0) {
      load64(this, offset, isLittle);
      return double[0];
    },
    readBigInt64(offset = 0) {
      load64(this, offset, isLittle);
      return signed[0];
    },
    readBigUInt64(offset = 0) {
      load64(this, offset, isLittle);
      return unsigned[0];
    },
    readUInt(offset, size) {
      return loadAny(this, offset, size, isLittle);
    },
    readInt(offset, size) {
      const value = loadAny(this, offset, size, isLittle);
      return value >= 256 ** size / 2 ? value - 256 ** size : value;
    },
    writeFloat(value, offset = 0) {
      float[0] = value;
      return isLittle ? store32LE(this, offset, words[0]) : store32BE(this, offset, words[0]);
    },
    writeDouble(value, offset = 0) {
      double[0] = value;
      return store64(this, offset, isLittle);
    },
    writeBigInt64(value, offset = 0) {
      signed[0] = within(value, -0x8000000000000000n, 0x7fffffffffffffffn);
      return store64(this, offset, isLittle);
    },
    writeBigUInt64(value, offset = 0) {
      unsigned[0] = within(value, 0n, 0xffffffffffffffffn);
      return store64(this, offset, isLittle);
    },
    writeUInt(value, offset, size) {
      return storeAny(this, offset, size, isLittle, within(+value, 0, 256 ** width(size) - 1));
    },
    writeInt(value, offset, size) {
      const half = 256 ** width(size) / 2;
      return storeAny(this, offset, size, isLittle, within(+value, -half, half - 1));
    },
  };
}

module.exports = (prototype) => {
  for (const [suffix, methods] of [
    ['', fixed],
    ['LE', wideMethods(true)],
    ['BE', wideMethods(false)],
  ]) {
    for (const name in methods) {
      prototype[name + suffix] = prototype[name.replace('UInt', 'Uint') + suffix] = methods[name];
    }
  }
};
