import { PerformanceObserver, createHistogram } from 'node:perf_hooks';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

const buffer = new ArrayBuffer(4);
const original = {
  list: Object.assign([1, , 3], { extra: true }),
  kinds: [
    new Date(0),
    /a/gi,
    Object(1n),
    new Map([[{}, new Set([1])]]),
    new (class A {
      x = 1;
    })(),
  ],
  views: [new Uint16Array(buffer, 2), new DataView(buffer)],
  get computed() {
    return 1;
  },
};
original.self = original;
const copy = structuredClone(original);
console.log(copy, copy.views[0].buffer === copy.views[1].buffer, copy.views[0].buffer === buffer);
const error = structuredClone(new RangeError('far', { cause: [1] }));
console.log(
  error instanceof RangeError,
  error.message,
  error.cause,
  await structuredClone(new Blob(['b'])).text(),
);
for (const bad of [Symbol('s'), new WeakMap(), Promise.resolve()]) attempt(() => structuredClone({ bad }));
attempt(() => structuredClone(Symbol('s'), { transfer: [buffer] }));
console.log(buffer.detached, structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.detached);
attempt(() => structuredClone(1, { transfer: [{}] }));

const [outer, inner] = [new MessageChannel(), new MessageChannel()];
inner.port1.postMessage('queued before the move');
outer.port1.postMessage({ port: inner.port2 }, [inner.port2]);
const { data, ports } = await new Promise((resolve) => (outer.port2.onmessage = resolve));
console.log(data.port === ports[0], await new Promise((resolve) => data.port.once('message', resolve)));
inner.port1.close();
outer.port1.close();
await new Promise((resolve) => outer.port2.on('close', resolve));

const observed = new Promise((resolve) => new PerformanceObserver(resolve).observe({ type: 'measure' }));
performance.mark('a', { startTime: 2, detail: { n: 1 } });
performance.mark('b', { startTime: 5 });
console.log(
  performance.measure('span', 'a', 'b').duration,
  performance.measure('given', { end: 9, duration: 1 }).startTime,
);
console.log(
  (await observed).getEntries().map((entry) => entry.name),
  performance.getEntriesByName('a')[0].detail,
);
performance.clearMarks('a');
attempt(() => performance.measure('span', 'a'));
const histogram = createHistogram();
for (const sample of [1, 2, 3, 10]) histogram.record(sample);
console.log(
  histogram.min,
  histogram.max,
  histogram.mean,
  histogram.percentile(50),
  performance.now() <= performance.now(),
);
