// The service that the tests talk to. Each path is one behaviour.
const bytes = (text) => new TextEncoder().encode(text);
const state = { requests: 0, pulls: 0, events: [] };
const identity = Math.random();
let release;

const routes = {
  hello: () => new Response('héllo'),
  state: () => Response.json(state),
  identity: () => new Response(identity),
  async describe(request, { remoteAddr }) {
    const { method, url, headers } = request;
    const body = await request.text();
    return Response.json({ method, url, headers: Object.fromEntries(headers), body, peer: remoteAddr });
  },
  echo: (request) => new Response(request.body),
  size: async (request) => new Response((await request.bytes()).length),
  form: async (request) => new Response((await request.formData()).get('file')),
  headers: () =>
    new Response('abc', {
      status: 299,
      statusText: 'Odd',
      headers: [
        ['set-cookie', 'a'],
        ['set-cookie', 'b'],
        ['content-length', '9'],
        ['transfer-encoding', 'x'],
      ],
    }),
  reflect: (_, __, query) => new Response('', { headers: { x: query.get('x') } }),
  redirect: (_, __, query) =>
    new Response(null, { status: query.get('status') ?? 302, headers: { location: query.get('to') ?? '' } }),
  gzip: () =>
    new Response(new Blob(['zip'.repeat(3)]).stream().pipeThrough(new CompressionStream('gzip')), {
      headers: { 'content-encoding': 'gzip' },
    }),
  endless: () =>
    new Response(
      new ReadableStream({
        pull(controller) {
          state.pulls++;
          controller.enqueue(new Uint8Array(1 << 20));
        },
        cancel: () => state.events.push('cancelled'),
      }),
    ),
  broken: () =>
    new Response(
      ReadableStream.from(
        (async function* () {
          yield bytes('start');
          await new Promise((resolve) => setTimeout(resolve, 20));
          throw new Error('secret');
        })(),
      ),
    ),
  sized(request, _, query) {
    request.signal.onabort = () => state.events.push('aborted');
    async function* chunks() {
      yield bytes(query.get('text'));
      await new Promise((resolve) => setTimeout(resolve, 20));
      state.events.push('finished');
    }
    return new Response(ReadableStream.from(chunks()), { headers: { 'content-length': query.get('length') } });
  },
  async peek(request) {
    await request.body.getReader().read();
    return new Response('enough');
  },
  cookies: () => new Response('', { status: 299, headers: Array(150).fill(['set-cookie', 'a']) }),
  wait(request) {
    state.events.push('waiting');
    request.signal.onabort = () => state.events.push('aborted');
    return new Promise((resolve) => (release = resolve));
  },
  release() {
    release(new Response('released'));
    return new Response();
  },
  throw() {
    throw new Error('secret');
  },
  reject: () => Promise.reject(new Error('secret')),
  nothing() {},
  stray: () => new Promise(() => setTimeout(routes.throw)),
  spin() {
    for (;;);
  },
  async spinLater() {
    for (;;) await null;
  },
  hoard() {
    for (const kept = []; ;) kept.push(new Array(10000).fill(0));
  },
  exit: () => process.exit(7),
};

export default {
  fetch(request, info) {
    state.requests++;
    const { pathname, searchParams } = new URL(request.url);
    return routes[pathname.slice(1)](request, info, searchParams);
  },
};
