const defineLazily = require('internal/lazy');
const terminal = require('native:terminal');

exports.isatty = (fd) => Number.isInteger(fd) && fd >= 0 && terminal.isTerminal(fd);

// Most programs want only `isatty`, and need not load the streams.
defineLazily(exports, {
  ReadStream: () => require('internal/process/terminal').ReadStream,
  WriteStream: () => require('internal/process/terminal').WriteStream,
});
