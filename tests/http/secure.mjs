// Asks its own TLS server, whose certificate and key are in the file that the argument names.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';

const pem = readFileSync(process.argv[2]);
const server = https.createServer({ cert: pem, key: pem }, (_, response) => response.end());
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();

const outcome = (promise) => promise.catch(() => 'refused');
const fetched = (host) => outcome(fetch(`https://${host}:${port}/`).then((response) => response.status));
const asked = (options) =>
  outcome(
    once(https.get(`https://127.0.0.1:${port}/`, options), 'response').then(async ([response]) => {
      await once(response.resume(), 'close');
      return response.statusCode;
    }),
  );
console.log(
  await fetched('127.0.0.1'),
  await fetched('localhost'),
  await asked({ ca: pem }),
  await asked({}),
);
server.close();
