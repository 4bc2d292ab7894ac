// flags: --allow-net=127.0.0.1 --allow-env --allow-read
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import Redis from 'ioredis';

const { CERTIFICATE, REDIS_PORT, REDIS_TLS_PORT } = process.env;
const secure = { port: REDIS_TLS_PORT, tls: { ca: readFileSync(CERTIFICATE), servername: 'localhost' } };

for (const options of [{ port: REDIS_PORT }, secure]) {
  const redis = new Redis({ host: '127.0.0.1', ...options });
  await redis.flushall();
  const large = Buffer.alloc(1 << 20, 'é\0');
  await redis.mset('text', 'é', 'large', large);
  assert.deepEqual([await redis.get('text'), await redis.getBuffer('large')], ['é', large]);
  await assert.rejects(redis.incr('text'), /not an integer/);

  const batch = redis.pipeline();
  for (let index = 0; index < 1000; index++) batch.incr('count');
  assert.deepEqual((await batch.exec()).at(-1), [null, 1000]);
  assert.deepEqual((await redis.multi().hset('h', { a: 1 }).hgetall('h').exec())[1], [null, { a: '1' }]);
  redis.defineCommand('twice', { numberOfKeys: 0, lua: 'return ARGV[1] * 2' });
  assert.equal(await redis.twice(21), 42);

  const subscriber = redis.duplicate();
  await subscriber.subscribe('news');
  const [message] = await Promise.all([once(subscriber, 'message'), redis.publish('news', 'hello')]);
  assert.deepEqual(message, ['news', 'hello']);

  // The client connects again by itself when the server drops it.
  await Promise.all([
    once(redis, 'ready'),
    redis.client('KILL', 'ID', await redis.client('ID'), 'SKIPME', 'no'),
  ]);
  assert.equal(await redis.get('count'), '1000');
  await Promise.all([subscriber.quit(), redis.quit()]);
}
