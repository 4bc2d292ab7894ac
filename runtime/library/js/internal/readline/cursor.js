// Moving the cursor of a terminal, and clearing around it.

const check = require('internal/validate');

const SEQUENCES = {
  clearLine: (direction) => `\x1b[${direction < 0 ? 1 : direction > 0 ? 0 : 2}K`,
  clearScreenDown: () => '\x1b[0J',
  cursorTo: (x, y) =>
    typeof y === 'number' ? `\x1b[${y + 1};${x + 1}H` : typeof x === 'number' ? `\x1b[${x + 1}G` : '',
  moveCursor(dx, dy) {
    const move = (by, back, forth) => (by ? `\x1b[${Math.abs(by)}${by < 0 ? back : forth}` : '');
    return move(dx, 'D', 'C') + move(dy, 'A', 'B');
  },
};

/** The same as functions of a stream, the sequence's arguments, and a callback. */
const writers = {};
for (const name in SEQUENCES) {
  writers[name] = (stream, ...args) => {
    const callback = args.find((argument) => typeof argument === 'function');
    if (name === 'cursorTo' && args.some(Number.isNaN))
      check.invalidValue(Number.isNaN(args[0]) ? 'x' : 'y', NaN);
    const text = SEQUENCES[name](...args);
    if (stream && text) return stream.write(text, callback);
    if (callback) process.nextTick(callback, null);
    return true;
  };
}

module.exports = { SEQUENCES, writers };
