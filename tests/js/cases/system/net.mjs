// flags: --allow-net=127.0.0.1,localhost --allow-read --allow-write
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { buffer, text } from 'node:stream/consumers';

const failure = async (emitter) => (await once(emitter, 'error'))[0];
const echo = net.createServer((socket) => socket.pipe(socket)).listen(0, '127.0.0.1');
await once(echo, 'listening');
const { port, ...rest } = echo.address();
console.log(rest, (await failure(net.createServer().listen(port, '127.0.0.1'))).code);

const client = net.connect(port, 'localhost').setNoDelay();
const events = [client.readyState];
for (const name of ['connect', 'finish', 'end', 'close']) client.on(name, () => events.push(name));
client.setEncoding('utf8').on('data', (data) => events.push(data));
client.end('é');
await once(client, 'close');
console.log(events, client.bytesRead, client.bytesWritten);

// More than the system's buffers hold, so that both sides have to wait.
const large = Buffer.alloc(8 << 20, 'pattern');
console.log((await buffer(net.connect(port, '127.0.0.1').end(large))).equals(large));

const silent = net.connect({ port, host: '127.0.0.1', timeout: 1 });
await Promise.all([once(silent, 'timeout'), once(silent, 'connect')]);
console.log(silent.remoteAddress, silent.remotePort === port, silent.readyState);
echo.close();
silent.destroySoon();
await once(echo, 'close');
const refused = await failure(net.connect(port, '127.0.0.1'));
console.log(refused.message.replace(port, 'PORT'), refused.syscall, refused.port === port);

const path = `${tmpdir()}/gbc-${process.pid}.sock`;
const local = net.createServer({ allowHalfOpen: true }, (socket) =>
  socket.resume().on('end', () => socket.end('last')),
);
await once(local.listen(path), 'listening');
console.log(await text(net.connect(path).end('first')), local.close().listening, existsSync(path));

console.log(
  ['1.2.3.4', '1.2.3.04', '1.2.3.4.', '::', '1::2::3', '::ffff:1.2.3.4', 'fe80::1%lo', '']
    .map(net.isIP)
    .join(),
);
console.log(await lookup('localhost', 4));
try {
  net.connect(70000, '127.0.0.1');
} catch (error) {
  console.log(error.code);
}
net.createServer().listen(0, '127.0.0.1').unref();
