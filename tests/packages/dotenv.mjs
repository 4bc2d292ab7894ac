// flags: --allow-read=. --allow-write=.env
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import dotenv from 'dotenv';

writeFileSync('.env', '# a comment\nGREETING="two\\nlines"\nexport ANSWER=42\n');
assert.deepEqual({ ...dotenv.config({ quiet: true }).parsed }, { GREETING: 'two\nlines', ANSWER: '42' });
assert.equal(process.env.ANSWER, '42');
assert.equal(dotenv.config({ path: 'missing.env', quiet: true }).error.code, 'ENOENT');
