// flags: --allow-net=127.0.0.1 --allow-env --allow-read
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import pg from 'pg';
import postgres from 'postgres';

const verified = { ca: readFileSync(process.env.CERTIFICATE), servername: 'localhost' };

for (const ssl of [false, verified]) {
  const sql = postgres({ ssl, max: 4 });
  const [connection] = await sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
  assert.equal(connection.ssl, Boolean(ssl));

  await sql`create table people (id int primary key, name text, data jsonb, photo bytea, born timestamptz)`;
  const ada = { id: 1, name: "Ada'; --é", data: { a: [1] }, photo: Buffer.from([0, 255]), born: new Date(0) };
  await sql`insert into people ${sql(ada)}`;
  assert.deepEqual({ ...(await sql`select * from people`)[0] }, ada);

  const failing = sql.begin((sql) => [
    sql`insert into people values (2)`,
    sql`insert into people values (1)`,
  ]);
  await assert.rejects(failing, { code: '23505' });
  const rows = Readable.from(Array.from({ length: 1000 }, (_, index) => `${index + 2}\n`));
  await pipeline(rows, await sql`copy people (id) from stdin`.writable());
  const counts = await Promise.all(Array.from({ length: 20 }, () => sql`select count(*)::int from people`));
  assert.deepEqual(new Set(counts.map(([row]) => row.count)), new Set([1001]));
  assert.equal((await sql`select repeat('x', 1000000) as text`)[0].text.length, 1_000_000);

  const heard = Promise.withResolvers();
  await sql.listen('news', heard.resolve);
  await sql.notify('news', 'hello');
  assert.equal(await heard.promise, 'hello');
  await sql`drop table people`;
  await sql.end();

  const pool = new pg.Pool({ ssl });
  assert.deepEqual((await pool.query('select $1::int + 1 as sum', [41])).rows, [{ sum: 42 }]);
  await pool.end();
}

await assert.rejects(postgres({ password: 'wrong' })`select 1`, { code: '28P01' });
