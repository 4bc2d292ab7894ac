// flags: --allow-net=127.0.0.1
// A body that `fetch` cannot decode arrives as it was sent, with the header that says so.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';

const server = createServer(({ headers: { 'accept-encoding': coding } }, response) => {
  response.writeHead(200, { 'content-encoding': coding }).end(coding === 'gzip' ? gzipSync('text') : 'raw');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}/`;
for (const coding of ['gzip', 'br', 'zstd', 'gzip, br']) {
  const response = await fetch(url, { headers: { 'accept-encoding': coding } });
  console.log(response.headers.get('content-encoding'), await response.text());
}
await once(server.close(), 'close');
