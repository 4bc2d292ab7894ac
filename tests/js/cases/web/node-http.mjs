// flags: --allow-net=127.0.0.1
import { once } from 'node:events';
import http from 'node:http';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

const codeOf = (body) =>
  Promise.try(body).then(
    () => 'no failure',
    (error) => error.code,
  );
const routes = {
  async '/describe'(request, response) {
    const { method, httpVersion, headers } = request;
    const body = await text(request).catch(() => '');
    response.end(JSON.stringify([method, httpVersion, headers.x, headers.cookie, body, request.trailers]));
  },
  '/chunks'(_, response) {
    response.writeHead(201, 'Made', ['Set-Cookie', 'a', 'Set-Cookie', 'b']);
    response.addTrailers({ Sum: 1 });
    pipeline(Readable.from(['é', 'b']), response);
  },
  '/empty': (_, response) => response.writeHead(204).end(),
  '/cut': (_, response) => response.write('a', () => response.destroy()),
  '/hang': (request) => request.socket.destroy(),
  async '/misuse'(_, response) {
    const codes = [
      await codeOf(() => response.setHeader('a', 'b\r\nc: d')),
      await codeOf(() => response.setHeader('a b', '')),
      await codeOf(() => response.writeHead(99)),
      await codeOf(() => response.writeHead(200).setHeader('a', 'b')),
    ];
    response.end(codes.join(' '));
  },
};
const server = http.createServer((request, response) => {
  response.sendDate = false;
  routes[request.url](request, response);
});
server.on('upgrade', (_, socket) => {
  socket.write('HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: echo\r\n\r\n');
  socket.pipe(socket);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();

const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
const start = (path, options) => http.request(`http://127.0.0.1:${port}${path}`, { agent, ...options });
async function ask(path, options, body) {
  const [response] = await once(start(path, options).end(body), 'response');
  const { statusCode, statusMessage, rawHeaders } = response;
  return JSON.stringify([statusCode, statusMessage, rawHeaders, await text(response), response.trailers]);
}
console.log(await ask('/describe', { method: 'PUT', headers: { X: [1, 2], Cookie: ['a', 'b'] } }, 'é'));
console.log(
  (await Promise.all([ask('/chunks'), ask('/empty'), ask('/chunks', { method: 'HEAD' })])).join('\n'),
);
console.log(await ask('/misuse', { agent: false }));
console.log(await codeOf(() => ask('/cut')), await codeOf(() => ask('/hang')));
console.log(await codeOf(() => ask('/empty', { signal: AbortSignal.abort() })));
console.log(
  await codeOf(() => ask('', { path: '/a b' })),
  await codeOf(() => http.get('https://127.0.0.1/')),
);

const expecting = start('/describe', { method: 'POST', headers: { Expect: '100-continue' } });
expecting.on('continue', () => expecting.end('after'));
console.log(await text((await once(expecting, 'response'))[0]));

const [, echo] = await once(
  start('/', { headers: { Connection: 'upgrade', Upgrade: 'echo' } }).end(),
  'upgrade',
);
console.log(await text(echo.end('ping')));

const post = 'POST /describe HTTP/1.1\r\nHost: a\r\n';
for (const bytes of [
  `${post}Transfer-Encoding: chunked\r\n\r\n1;x\r\na\r\n0\r\nT: 1\r\n\r\nGET /describe HTTP/1.0\r\n\r\n`,
  `${post}Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n`,
  `${post}Content-Length: 1\r\nContent-Length: 2\r\n\r\n`,
  `${post}Transfer-Encoding: chunked\r\n\r\nz\r\n`,
  `${post}X: ${'x'.repeat(17000)}\r\n\r\n`,
]) {
  const socket = connect(port, '127.0.0.1');
  socket.write(bytes);
  console.log(JSON.stringify(await text(socket)));
}
await once(server.close(), 'close');
