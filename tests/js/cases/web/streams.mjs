import * as web from 'node:stream/web';

const settle = (promise) =>
  promise.then(
    (value) => ['ok', value],
    (error) => ['failed', error?.code ?? error],
  );
const pause = () => new Promise(setImmediate);
const counter = (cancel, count = 0) => new ReadableStream({ pull: (c) => c.enqueue(count++), cancel });
console.log(web.ReadableStream === ReadableStream, counter(), new WritableStream());

let pulls = 0;
const pull = (controller) => controller.enqueue(new Uint8Array(++pulls));
const measured = new ReadableStream({ pull }, new ByteLengthQueuingStrategy({ highWaterMark: 5 }));
await pause();
const reader = measured.getReader();
console.log(pulls, await reader.read(), measured.locked, await settle(measured.cancel()));
reader.releaseLock();
console.log(await settle(reader.closed), await settle(reader.read()));

for await (const value of counter((reason) => console.log('cancelled', reason))) if (value === 2) break;
console.log(await settle(Array.fromAsync(new ReadableStream({ start: () => Promise.reject('early') }))));

const [left, right] = counter((reasons) => console.log('both', reasons)).tee();
const readers = [left.getReader(), right.getReader()];
console.log(await readers[0].read(), await readers[0].read(), await readers[1].read());
await Promise.all([readers[0].cancel('l'), readers[1].cancel('r')]);

const log = [];
const sink = (write = (chunk) => log.push(chunk)) =>
  new WritableStream({
    write,
    close: () => log.push('close'),
    abort: (reason) => log.push(`abort ${reason}`),
  });
const writer = sink().getWriter();
const writes = [writer.write(1), writer.write(2)];
console.log(writer.desiredSize);
await writes[0];
await writer.abort('stop');
console.log(await settle(writer.write(3)), await settle(writer.closed), writer.desiredSize, log.splice(0));

const doubler = new TransformStream({
  start: (controller) => controller.enqueue('first'),
  transform: async (chunk, controller) => controller.enqueue(chunk * 2),
  flush: (controller) => controller.enqueue('last'),
});
await ReadableStream.from([1, Promise.resolve(2)])
  .pipeThrough(doubler)
  .pipeTo(sink());
console.log(log.splice(0));

async function* failing() {
  yield 1;
  throw 'source';
}
console.log(await settle(ReadableStream.from(failing()).pipeTo(sink())), log.splice(0));
const cancel = (reason) => log.push(`cancel ${reason}`);
console.log(await settle(counter(cancel).pipeTo(sink(() => Promise.reject('sink')))), log.splice(0));
const aborter = new AbortController();
const piped = counter(cancel).pipeTo(
  sink((n) => n === 3 && aborter.abort('signal')),
  { signal: aborter.signal },
);
console.log(await settle(piped), log.splice(0));
const kept = sink();
await ReadableStream.from('ab').pipeTo(kept, { preventClose: true });
console.log(kept.locked, log.splice(0));

pulls = 0;
new ReadableStream({ pull }).pipeThrough(new TransformStream()).pipeTo(sink(() => new Promise(() => {})));
await pause();
console.log('held back', pulls < 6);

const ending = new TransformStream({ transform: (_, controller) => controller.terminate() });
console.log(await Array.fromAsync(counter().pipeThrough(ending)));
const broken = new TransformStream({ transform: () => Promise.reject('transform') });
console.log(await settle(Array.fromAsync(counter().pipeThrough(broken))));

for (const make of [
  () => new ReadableStream({ type: 'x' }),
  () => new ReadableStream({}, { highWaterMark: -1 }),
  () => new WritableStream({ write: 1 }),
  () => new ReadableStreamDefaultController(),
  () => new CountQueuingStrategy({}),
  () => counter().getReader({ mode: 'byob' }),
  () => ReadableStream.from(1),
  () => new ReadableStream({ start: (c) => [c.close(), c.enqueue(1)] }),
])
  console.log(await settle(Promise.try(make)));
