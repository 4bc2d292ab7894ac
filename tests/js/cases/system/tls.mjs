// flags: --allow-net=127.0.0.1
import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';

// A self-signed certificate for localhost, made for this test.
const cert = `-----BEGIN CERTIFICATE-----
MIIBYjCCAQegAwIBAgIBATAKBggqhkjOPQQDAjAUMRIwEAYDVQQDDAlsb2NhbGhv
c3QwIBcNMjAwMTAxMDAwMDAwWhgPMjEyMDAxMDEwMDAwMDBaMBQxEjAQBgNVBAMM
CWxvY2FsaG9zdDBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABLpgcJ7DZy0+IJoH
egkUmNRkYuiowUFjHghRrdMJyTdibXDMLrr1hDSL1vRdp/1BjsBtohoBvaLZffrY
LwUMT/qjSDBGMA8GA1UdEwEB/wQFMAMBAf8wFAYDVR0RBA0wC4IJbG9jYWxob3N0
MB0GA1UdDgQWBBS7uLLJK31zcvFnln8ISYEnRLh7ATAKBggqhkjOPQQDAgNJADBG
AiEA9wta8okRPefRxISvkwrsdQUVEV8vpF8zkfC8Dqv+uCkCIQDEzUMEdlE6l4jW
JX/Ks60iRkPP05F+8ZD073zNC1NP8A==
-----END CERTIFICATE-----`;
const key = `-----BEGIN PRIVATE KEY-----
MIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEHBG0wawIBAQQgcefvOZXJNRN36zwA
JpAZUlSb44303DX1AZrqjllGWgOhRANCAAS6YHCew2ctPiCaB3oJFJjUZGLoqMFB
Yx4IUa3TCck3Ym1wzC669YQ0i9b0Xaf9QY7AbaIaAb2i2X362C8FDE/6
-----END PRIVATE KEY-----`;

const host = '127.0.0.1';
const server = tls.createServer({ cert, key, ALPNProtocols: ['b'] }, (socket) =>
  socket.on('error', () => {}).pipe(socket),
);
await once(server.listen(0, host), 'listening');

async function visit(options) {
  const socket = tls.connect({ host, port: server.address().port, servername: 'localhost', ...options });
  try {
    await once(socket, 'secureConnect');
  } catch (error) {
    return console.log(error.code ?? error.message);
  }
  const facts = [socket.authorized, socket.authorizationError, socket.getProtocol(), socket.alpnProtocol];
  console.log(...facts, (await text(socket.end('x'.repeat(100_000)))).length);
}

await visit({ ca: cert, ALPNProtocols: ['a', 'b'] });
await visit({ ca: [cert], maxVersion: 'TLSv1.2' });
await visit({});
await visit({ rejectUnauthorized: false });
await visit({ ca: cert, servername: 'other.test' });
await visit({ ca: cert, checkServerIdentity: (name, peer) => new Error(peer.fingerprint256) });
await visit({ ca: cert, checkServerIdentity: (name, peer) => tls.checkServerIdentity('other.test', peer) });
server.close();

// Both sides begin in the clear, as database protocols do.
const plain = net.createServer((socket) => {
  socket.once('data', () => {
    socket.write('go');
    new tls.TLSSocket(socket, { isServer: true, cert, key }).end('secret');
  });
});
await once(plain.listen(0, host), 'listening');
const socket = net.connect(plain.address().port, host);
socket.write('start');
await once(socket, 'data');
console.log(await text(tls.connect({ socket, ca: cert, servername: 'localhost' })));
await once(plain.close(), 'close');
