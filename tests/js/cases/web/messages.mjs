const attempt = async (body) => console.log(await Promise.try(body).catch((error) => error.name));

const headers = new Headers([
  ['B', ' 1 '],
  ['set-cookie', 'x=1'],
  ['a', '2'],
  ['b', '3'],
  ['Set-Cookie', 'y=2'],
]);
console.log([...headers], headers.get('B'), headers.getSetCookie(), headers.has('c'), new Headers({ a: 1 }));
headers.set('b', 4);
headers.delete('set-cookie');
console.log(Object.fromEntries(new Headers(headers)));
for (const init of [{ a: 'x\r\nb: y' }, { 'a b': '' }, { '': '' }, { a: '€' }, { a: 'x\0' }, [['a']], null]) {
  await attempt(() => new Headers(init));
}

const request = new Request('HTTP://a/b/../c#d', { method: 'post', body: 'é', redirect: 'manual' });
const [copy, moved] = [request.clone(), new Request(request, { method: 'patch' })];
console.log(request.url, request.method, request.bodyUsed, moved.method, moved.redirect, [...moved.headers]);
console.log(await copy.bytes(), await moved.text(), moved.body.locked, copy.signal.aborted);
await attempt(() => request.text());
for (const init of [
  { body: 'x' },
  { method: 'TRACE' },
  { method: 'a b' },
  { redirect: 'x' },
  { signal: 1 },
]) {
  await attempt(() => new Request('http://a/', init));
}
for (const url of ['/relative', 'http://u:p@a/']) await attempt(() => new Request(url));

console.log(new Response(null, { status: 204, statusText: 'Fine', headers: { a: 'b' } }));
const bodies = [
  '\ufeffa\ud800',
  new URLSearchParams({ a: 'b c' }),
  new Blob(['x'], { type: 'A/B' }),
  Uint16Array.of(0x6261),
  1,
  ReadableStream.from([Uint8Array.of(0xc3), Uint8Array.of(0xa9)]),
  undefined,
];
for (const body of bodies) {
  const response = new Response(body);
  console.log(
    response.headers.get('content-type'),
    await response.clone().text(),
    (await response.blob()).type,
  );
}
const json = Response.json({ a: 1 }, { status: 201 });
console.log(json.status, [...json.headers], await json.json(), json.bodyUsed);
const peeked = new Response('abc');
const reader = peeked.body.getReader();
await attempt(() => peeked.text());
console.log(peeked.bodyUsed, await reader.read(), peeked.bodyUsed);
const original = new Response('passed on');
console.log(await new Response(original.body, original).text(), original.bodyUsed);
console.log(Response.redirect('http://a', 308).headers.get('location'), Response.error().type);
for (const make of [
  () => new Response('', { status: 199 }),
  () => new Response('', { status: 204 }),
  () => Response.json(),
  () => new Response('', { statusText: 'a\nb' }),
  () => Response.redirect('http://a', 200),
  () => Response.error().headers.set('a', 'b'),
  () => new Response('{').json(),
  () => new Response(ReadableStream.from(['text'])).text(),
  () => new Response('a').formData(),
])
  await attempt(make);

for (const url of [
  'data:,a%20b#c',
  'data:Text/HTML; a="b";base64,w6k',
  'data:;base64,!',
  'data:',
  'ftp://a/',
]) {
  await attempt(() =>
    fetch(url).then(async (it) => [it.url, it.headers.get('content-type'), await it.text()]),
  );
}
await attempt(() => fetch('data:,', { signal: AbortSignal.abort() }));
