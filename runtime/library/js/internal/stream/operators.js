// The methods of Readable that resemble those of iterators. Each takes the stream first.

const Queue = require('internal/queue');
const { readableFrom } = require('internal/stream/from');
const { addAbortSignal } = require('internal/stream/finished');
const errors = require('internal/errors');
const check = require('internal/validate');

const SKIP = Symbol('skip');

function checkOptions(options) {
  if (options !== undefined && options !== null) check.validateObject(options, 'options');
  check.validateAbortSignal(options?.signal, 'options.signal');
}

/** The chunks, until the signal aborts. */
async function* guarded(stream, options) {
  const signal = options?.signal;
  if (signal) addAbortSignal(signal, stream);
  if (signal?.aborted) throw errors.abortedBy(signal);
  yield* stream;
}

/** Calls `convert` for several chunks at once, and gives the results in order. */
async function* inParallel(chunks, convert, context, concurrency, room) {
  const results = new Queue();
  let [running, isDone, isWanted, wakeReader, wakeFeeder] = [0, false, true, undefined, undefined];
  async function run(chunk) {
    running++;
    try {
      return await convert(chunk, context);
    } finally {
      running--;
      wakeFeeder?.();
    }
  }
  function add(result) {
    result.catch(() => {});
    results.push(result);
    wakeReader?.();
  }
  async function feed() {
    for await (const chunk of chunks) {
      if (!isWanted) break;
      add(run(chunk));
      while (isWanted && (running >= concurrency || results.length >= room)) {
        await new Promise((resolve) => (wakeFeeder = resolve));
      }
    }
  }
  feed()
    .catch((error) => add(Promise.reject(error)))
    .then(() => ((isDone = true), wakeReader?.()));
  try {
    while (results.length > 0 || !isDone) {
      if (results.length === 0) {
        await new Promise((resolve) => (wakeReader = resolve));
        continue;
      }
      const value = await results.first;
      if (value !== SKIP) yield value;
      results.shift();
      wakeFeeder?.();
    }
  } finally {
    isWanted = false;
    wakeFeeder?.();
  }
}

async function* inTurn(chunks, convert, context) {
  for await (const chunk of chunks) {
    const value = await convert(chunk, context);
    if (value !== SKIP) yield value;
  }
}

function mapped(stream, callback, options, convert = callback) {
  check.validateFunction(callback, 'fn');
  checkOptions(options);
  const concurrency = Math.floor(options?.concurrency ?? 1);
  check.validateInteger(concurrency, 'options.concurrency', 1);
  const mark = Math.floor(options?.highWaterMark ?? concurrency - 1);
  check.validateInteger(mark, 'options.highWaterMark', 0);
  const context = { signal: options?.signal ?? new AbortController().signal };
  const chunks = options?.signal ? guarded(stream, options) : stream;
  if (concurrency + mark === 1) return inTurn(chunks, convert, context);
  return inParallel(chunks, convert, context, concurrency, concurrency + mark);
}

const filtered = (stream, test, options, wanted = true) =>
  mapped(stream, test, options, async (chunk, context) =>
    Boolean(await test(chunk, context)) === wanted ? chunk : SKIP,
  );

async function firstOf(chunks) {
  for await (const chunk of chunks) return { chunk };
}

function countOf(given, options) {
  checkOptions(options);
  const count = Number(given) || 0;
  if (count < 0) check.outOfRange('number', '>= 0', count);
  return count;
}

async function* flattened(groups) {
  for await (const group of groups) yield* group;
}

async function* sliced(chunks, start, end) {
  let index = 0;
  for await (const chunk of chunks) {
    if (index >= start && index < end) yield chunk;
    if (++index >= end) return;
  }
}

module.exports = {
  map: (stream, convert, options) => readableFrom(mapped(stream, convert, options)),
  filter: (stream, test, options) => readableFrom(filtered(stream, test, options)),
  flatMap: (stream, convert, options) => readableFrom(flattened(mapped(stream, convert, options))),
  drop: (stream, count, options) =>
    readableFrom(sliced(guarded(stream, options), countOf(count, options), Infinity)),
  take: (stream, count, options) =>
    readableFrom(sliced(guarded(stream, options), 0, countOf(count, options))),
  find: async (stream, test, options) => (await firstOf(filtered(stream, test, options)))?.chunk,
  some: async (stream, test, options) => (await firstOf(filtered(stream, test, options))) !== undefined,
  every: async (stream, test, options) =>
    (await firstOf(filtered(stream, test, options, false))) === undefined,

  async forEach(stream, visit, options) {
    await firstOf(
      mapped(stream, visit, options, async (chunk, context) => (await visit(chunk, context), SKIP)),
    );
  },

  async toArray(stream, options) {
    checkOptions(options);
    const chunks = [];
    for await (const chunk of options?.signal ? guarded(stream, options) : stream) chunks.push(chunk);
    return chunks;
  },

  async reduce(stream, combine, ...rest) {
    const options = rest[1];
    check.validateFunction(combine, 'reducer');
    checkOptions(options);
    const context = { signal: options?.signal ?? new AbortController().signal };
    let total = rest.length > 0 ? rest[0] : SKIP;
    for await (const chunk of guarded(stream, options)) {
      total = total === SKIP ? chunk : await combine(total, chunk, context);
    }
    if (total !== SKIP) return total;
    throw errors.coded(TypeError, 'ERR_MISSING_ARGS', 'Reduce of an empty stream requires an initial value');
  },

  compose(stream, next, options) {
    checkOptions(options);
    const composed = require('internal/stream/compose').compose(stream, next);
    return options?.signal ? addAbortSignal(options.signal, composed) : composed;
  },
};
