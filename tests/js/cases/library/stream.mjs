import { once } from 'node:events';
import stream, { Duplex, PassThrough, Readable, Transform, Writable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

const settle = () => new Promise(setImmediate);
const failure = (promise) => promise.then(console.log, (error) => console.log(error.code, error.message));
const log = [];
function watch(name, target) {
  const events = [
    'end',
    'finish',
    'prefinish',
    'close',
    'drain',
    'pause',
    'resume',
    'pipe',
    'unpipe',
    'error',
  ];
  for (const type of events) target.on(type, (error) => log.push(`${name}.${type}${error?.code ?? ''}`));
  return target;
}
async function report() {
  await settle();
  console.log(log.splice(0).join(' '));
}

let count = 0;
const source = watch(
  'r',
  new Readable({
    highWaterMark: 2,
    read() {
      this.push(count < 4 ? `${count++}` : null);
    },
  }),
);
const doubler = watch(
  't',
  new Transform({
    transform: (chunk, _, done) => done(null, `${chunk}${chunk}`),
    flush: (done) => done(null, '!'),
  }),
);
const write = (chunk, _, done) => (log.push(`${chunk}`), process.nextTick(done));
source.pipe(doubler).pipe(watch('w', new Writable({ highWaterMark: 1, write })));
await report();

const batched = watch(
  'w',
  new Writable({
    construct: (done) => (log.push('construct'), done()),
    writev: (writes, done) => (log.push(writes.map(({ chunk }) => chunk).join('+')), done()),
    final: (done) => (log.push('final'), done()),
  }),
);
batched.cork();
batched.write('a', () => log.push('wrote'));
batched.end('62', 'hex', () => log.push('ended'));
await report();
batched.write('late', (error) => log.push(error.code));
watch('w', new Writable({ write: (_, __, done) => done(new Error()) })).end('a', (error) =>
  log.push(error.name),
);
watch('r', new Readable()).resume();
watch(
  'd',
  new Duplex({
    allowHalfOpen: false,
    read() {
      this.push(null);
    },
  }),
).resume();
await report();

const manual = new Readable({ read() {} });
for (const piece of ['ab', 'cd', 'ef']) manual.push(piece);
console.log(
  manual.read(3),
  manual.read(9),
  manual.unshift('z'),
  manual.readableLength,
  manual.read(),
  manual.readableFlowing,
);
console.log(manual.setEncoding('hex').read(), manual._readableState.ended, manual.isPaused());
attempt(() => new Writable().write(null));
attempt(() => new Writable().write(1));
attempt(() => new Readable({ highWaterMark: -1 }));
attempt(() => Readable.from(1));

function Old() {
  Transform.call(this, { objectMode: true });
}
Object.setPrototypeOf(Old.prototype, Transform.prototype);
Old.prototype._transform = (item, _, done) => done(null, item * 2);
console.log(
  new Old() instanceof Writable,
  new Old() instanceof stream,
  await Readable.from([1, 2]).pipe(new Old()).toArray(),
);

async function* shout(chunks) {
  for await (const chunk of chunks) yield `${chunk}`.toUpperCase();
}
console.log(
  await pipeline(['a', 'b'], new PassThrough(), shout, text),
  await json(Readable.from(['[1', ']'])),
);
const stages = [
  Readable.from('x'),
  new Transform({ transform: (_, __, done) => done(new Error('bad')) }),
  new PassThrough(),
];
await failure(pipeline(stages));
console.log(stages.map((stage) => stage.destroyed));
await failure(pipeline(new Readable({ read() {} }), new PassThrough(), { signal: AbortSignal.abort() }));
await failure(
  pipeline(
    new Readable({
      read() {
        this.destroy();
      },
    }),
    new PassThrough(),
  ),
);
await failure(finished(new PassThrough().destroy()));
const left = Readable.from([1, 2, 3]);
for await (const _ of left) break;
console.log(left.destroyed, await text(stream.compose(new PassThrough(), shout).end('composed')));
console.log(await text(Readable.from(['q']).compose(shout)), await Duplex.from(Promise.resolve(1)).toArray());
await finished(Duplex.from(async (chunks) => console.log(await text(chunks))).end('sunk'));

const numbers = () => Readable.from([1, 2, 3, 4, 5]);
console.log(
  await numbers()
    .map(async (n) => n * n, { concurrency: 3 })
    .filter((n) => n % 2)
    .drop(1)
    .take(5)
    .toArray(),
);
console.log(
  await numbers()
    .flatMap((n) => [n, n])
    .reduce((a, b) => a + b),
  await numbers().find((n) => n > 2),
);
console.log(await numbers().some((n) => n > 9), await numbers().every((n) => n < 9));
await failure(numbers().forEach(() => Promise.reject(new Error('stop'))));
await failure(Readable.from([]).reduce(() => {}));

console.log(await text(Readable.fromWeb(Readable.toWeb(Readable.from([Buffer.from('web')])))));
const through = new PassThrough();
await pipeline(Readable.from(['both ', 'ways']), Writable.fromWeb(Writable.toWeb(through)), { end: false });
console.log(
  await text(through.end()),
  await finished(new ReadableStream({ pull: (source) => source.close() })),
);
const [near, far] = stream.duplexPair();
near.write('pair');
console.log(await once(far, 'data'));
