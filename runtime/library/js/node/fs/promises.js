const { toOptions } = require('internal/fs/arguments');
const { named, start } = require('internal/fs/forms');
const operations = require('internal/fs/operations');
const { unsupported } = require('internal/unsupported');

const ON_DESCRIPTORS = /^(?:f[a-z]+|close|readv?|writev?)$/;

for (const [name, operation] of Object.entries(operations)) {
  if (!ON_DESCRIPTORS.test(name)) exports[name] = named(name, async (...args) => start(operation, args));
}

exports.open = async (...args) =>
  new (require('internal/fs/handle').FileHandle)(await start(operations.open, args));

// These forms also take their data piece by piece.
for (const [name, defaultFlag] of [
  ['writeFile', 'w'],
  ['appendFile', 'a'],
]) {
  exports[name] = named(name, async (file, data, options) => {
    const isWhole = typeof data === 'string' || ArrayBuffer.isView(data);
    if (isWhole || !(data?.[Symbol.asyncIterator] ?? data?.[Symbol.iterator])) {
      return start(operations[name], [file, data, options]);
    }
    options = toOptions(options);
    const isOpen = typeof (file?.fd ?? file) === 'number';
    const handle = isOpen ? file : await exports.open(file, options.flag ?? defaultFlag, options.mode);
    try {
      for await (const chunk of data) await start(operations.writeFile, [handle, chunk, options]);
    } finally {
      if (!isOpen) await handle.close();
    }
  });
}

exports.constants = require('internal/fs/constants');
exports.watch = (path, options) => require('internal/fs/watch').changes(path, options);
exports.glob = unsupported('fs.glob');
