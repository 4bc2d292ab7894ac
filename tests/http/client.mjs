// Fetches from two copies of service.mjs, whose addresses are the arguments.
const [home, away] = process.argv.slice(2).map((address) => `http://${address}`);
const json = async (path, init) => (await fetch(home + path, init)).json();
const failure = (promise) =>
  promise.then(
    () => 'no failure',
    (error) => `${error.name}: ${error.message}`,
  );
const redirect = (status, to) => `/redirect?${new URLSearchParams({ status, to })}`;
async function until(event) {
  while (!(await json('/state')).events.includes(event));
}

const hello = await fetch(`${home}/hello#fragment`);
console.log(hello.status, hello.statusText, hello.type, hello.url.slice(home.length), await hello.text());
const odd = await fetch(`${home}/headers`);
console.log(odd.status, odd.statusText, odd.headers.getSetCookie(), await odd.text());
console.log(await failure(Promise.try(() => odd.headers.set('a', 'b'))));
console.log((await fetch(`${home}/hello`, { method: 'HEAD' })).body);

const ports = new Set();
for (let count = 0; count < 10; count++) ports.add((await json('/describe')).peer.port);
console.log('reuses connections', ports.size < 5);

const sent = { method: 'POST', body: 'é', headers: { authorization: 'a' } };
for (const path of [
  '/describe',
  redirect(302, '/describe'),
  redirect(303, '/describe'),
  redirect(307, '/describe'),
  redirect(308, `${away}/describe`),
]) {
  const response = await fetch(home + path, sent);
  const { method, body, headers } = await response.json();
  console.log(response.redirected, method, body, headers['content-length'], headers.authorization);
}
console.log((await fetch(home + redirect(301, '/x'), { redirect: 'manual' })).headers.get('location'));
console.log(await failure(fetch(home + redirect(301, '/x'), { redirect: 'error' })));
console.log(await failure(fetch(`${home}/redirect`)), await failure(fetch(home + redirect(302, 'data:,a'))));

const large = new Uint8Array(300000).fill(7);
const streamed = () => ({ method: 'POST', body: new Blob([large]).stream(), duplex: 'half' });
console.log((await (await fetch(`${home}/echo`, streamed())).bytes()).toHex() === large.toHex());
console.log(await failure(fetch(home + redirect(307, '/size'), streamed())));
const failing = new ReadableStream({ pull: (controller) => controller.error(new Error('upload')) });
console.log(await failure(fetch(`${home}/size`, { ...streamed(), body: failing })));
const form = new FormData();
form.set('file', new Blob(['contents']));
console.log(await (await fetch(`${home}/form`, { method: 'POST', body: form })).text());
console.log(await (await fetch(`${home}/gzip`)).text());
console.log(await failure(fetch(`${home}/broken`).then((response) => response.text())));

const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode('héllo')));
for (const text of [digest.toBase64(), 'AAAA']) {
  console.log(await failure(fetch(`${home}/hello`, { integrity: `sha256-${text}` })));
}

const early = new AbortController();
const waiting = failure(fetch(`${home}/wait`, { signal: early.signal }));
await until('waiting');
early.abort();
console.log(await waiting);
await until('aborted');

const late = new AbortController();
const reader = (await fetch(`${home}/endless`, { signal: late.signal })).body.getReader();
await reader.read();
late.abort(new RangeError('enough'));
console.log(await failure(reader.read()));
await until('cancelled');
