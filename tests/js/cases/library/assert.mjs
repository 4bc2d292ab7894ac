import assert from 'node:assert';
import strict from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

const cycle = () => {
  const list = [];
  return list.push(list) && list;
};
const pairs = [
  [NaN, NaN],
  [0, -0],
  [[1], ['1']],
  [
    [, 1],
    [undefined, 1],
  ],
  [cycle(), cycle()],
  [{}, Object.create(null)],
  [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])],
  [new Map([[{}, 1]]), new Map([[{}, 2]])],
  [new Set([1]), new Set(['1'])],
  [new Date(0), new Date(1)],
  [/a/g, /a/],
  [new Error('a'), new Error('b')],
  [Buffer.of(1), Uint8Array.of(1)],
  [Object(1), Object(2)],
  [{ [Symbol.iterator]: 1 }, {}],
  [{ a: 1, b: 2 }, { b: 2 }],
  [
    [1, 2, 3],
    [1, 3],
  ],
  [new URL('http://a/'), new URL('http://b/')],
  [{ a: undefined }, { b: undefined }],
];
const passes = (test, pair) => {
  try {
    return test(...pair) ?? true;
  } catch {
    return false;
  }
};
for (const test of [isDeepStrictEqual, assert.deepEqual, assert.partialDeepStrictEqual]) {
  console.log(pairs.map((pair) => +passes(test, pair)).join(''));
}
const raise = () => {
  throw Object.assign(new TypeError('wrong'), { code: 'E' });
};
attempt(() => assert(0, 'given'));
attempt(() => assert.equal(1, 2));
attempt(() => strict.equal(1, '1'));
attempt(() => strict.equal('a longer text', 'a larger text'));
attempt(() => strict.equal({}, {}));
attempt(() => strict.notEqual(1, 1));
attempt(() => strict.deepEqual({ a: 1, b: [1, 2], c: 3 }, { a: 1, b: [1, 3] }));
attempt(() => strict.notDeepEqual([1], [1]));
attempt(() => assert.deepEqual([1], [2]));
attempt(() => assert.equal(1, 2, new RangeError('own')));
attempt(() => assert.match('a', /b/));
attempt(() => assert.fail());
attempt(() => assert.ifError(0));
attempt(() => assert.throws(() => {}, TypeError));
for (const expected of [
  TypeError,
  RangeError,
  /wrong/,
  /right/,
  { code: 'E', message: /w/ },
  { code: 'F' },
  () => false,
]) {
  attempt(() => assert.throws(raise, expected));
}
attempt(() => assert.doesNotThrow(raise));
await assert.rejects(async () => raise(), { name: 'TypeError' });
await assert
  .rejects(async () => {})
  .catch((error) => console.log(error instanceof assert.AssertionError, error.message));
