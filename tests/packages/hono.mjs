import assert from 'node:assert/strict';
import { Hono } from 'hono';
import { contextStorage, getContext } from 'hono/context-storage';
import { getCookie, setCookie } from 'hono/cookie';
import { etag } from 'hono/etag';
import { streamText } from 'hono/streaming';

const app = new Hono().use(contextStorage());
app.get('/users/:id', etag(), (c) => c.json({ id: c.req.param('id'), q: getContext().req.query('q') }));
app.post('/form', async (c) => {
  setCookie(c, 'name', (await c.req.parseBody()).name);
  return c.text(getCookie(c, 'old'), 201);
});
app.get('/stream', (c) =>
  streamText(c, async (stream) => {
    await stream.writeln('one');
    await stream.sleep(1);
    await stream.write('two');
  }),
);

const user = await app.request('/users/7?q=a%20b');
assert.deepEqual(await user.json(), { id: '7', q: 'a b' });
const again = await app.request('/users/7?q=a%20b', {
  headers: { 'if-none-match': user.headers.get('etag') },
});
assert.equal(again.status, 304);

const body = new FormData();
body.set('name', 'Ada');
const posted = await app.request('/form', { method: 'POST', body, headers: { cookie: 'old=yes' } });
assert.deepEqual([posted.status, await posted.text()], [201, 'yes']);
assert.deepEqual(posted.headers.getSetCookie(), ['name=Ada; Path=/']);
assert.equal(await (await app.request('/stream')).text(), 'one\ntwo');
assert.equal((await app.request('/missing')).status, 404);
