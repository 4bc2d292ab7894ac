const log = [];
const note = (word) => () => log.push(word);
process.on('exit', (code) => console.log(log.join(' '), code));

Promise.resolve().then(() => {
  log.push('microtask');
  process.nextTick(note('tick-from-microtask'));
  queueMicrotask(note('second-microtask'));
});
process.nextTick(
  (a, b) => {
    log.push(`tick:${a}${b}`);
    process.nextTick(note('second-tick'));
  },
  1,
  2,
);

setTimeout(() => {
  log.push('timer');
  process.nextTick(note('tick-from-timer'));
  setImmediate(() => {
    log.push('immediate');
    Promise.resolve().then(note('microtask-from-immediate'));
    setImmediate(repeat);
  });
  setImmediate(note('second-immediate'));
  clearImmediate(setImmediate(note('cleared')));
}, 1);
clearTimeout(setTimeout(note('cleared'), 1));
clearTimeout(+setTimeout(note('cleared'), 1));
const idle = setTimeout(note('unreferenced'), 1e7).unref();
log.push(idle.hasRef());

function repeat() {
  let count = 0;
  setInterval(
    function (word) {
      log.push(word + ++count);
      if (count === 3) clearInterval(this);
    },
    1,
    'interval',
  );
}

process.once('beforeExit', () => {
  let again = true;
  const timer = setTimeout(() => {
    log.push('revived');
    if (again) timer.refresh();
    again = false;
  });
});

for (const start of [setTimeout, setImmediate, process.nextTick]) {
  try {
    start('text');
  } catch (error) {
    log.push(error.code);
  }
}
