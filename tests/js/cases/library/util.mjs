import { Console } from 'node:console';
import util, { format, inspect, types } from 'node:util';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

const nested = {
  b: [1, 2n, 'three', null, undefined, Symbol('s')],
  a: { c: new Map([[{}, new Set([new Date(0)])]]) },
};
nested.self = nested;
const optionSets = [
  { colors: true },
  { depth: 0 },
  { depth: null, sorted: true },
  { compact: false },
  { compact: 1 },
];
optionSets.push(
  { compact: true, breakLength: 30 },
  { maxArrayLength: 2, maxStringLength: 1, breakLength: Infinity },
);
for (const options of optionSets) console.log(inspect(nested, options));
console.log(inspect([() => {}, Object.assign(() => {}, { a: 1 }), Object(1), new Date(0)], { colors: true }));
class Point {
  [inspect.custom](depth, options, show) {
    return `${options.stylize('Point', 'special')}<${depth}\n${show([1], options)}>`;
  }
}
console.log(
  { point: new Point() },
  { [inspect.custom]: () => ({ other: 1 }) },
  inspect(new Point(), { customInspect: false }),
);
console.log(
  new Proxy([1], {}),
  inspect(new Proxy({}, {}), { showProxy: true }),
  new Map([[1, 2]]).entries(),
  new Set('ab').values(),
);
console.log(
  inspect(
    [
      new Uint8Array(1),
      new (class A {
        get x() {}
      })(),
    ],
    { showHidden: true },
  ),
  Object.create(Object.create(null)),
);
console.log(
  inspect(
    {
      get a() {
        return 1;
      },
    },
    { getters: true },
  ),
  inspect([1234567.1234, -123n], { numericSeparator: true }),
);
console.log(
  new (class B {
    get [Symbol.toStringTag]() {
      return 'Tag';
    }
  })(),
  Array.from({ length: 102 }, (_, n) => n),
);
console.log(
  format('%s %d %i %f %j %O %c%% %s', [[1]], '0x10', 1.9, '2.5', nested.self.a, { a: 1 }, 'css'),
  format(
    '%j',
    [{}].map((it) => (it.it = it)),
  ),
);
console.log(format('%o', [1]), util.formatWithOptions({ colors: true }, '%d', 1, 1));
inspect.defaultOptions.depth = 0;
console.log({ a: {}, b: { c: 1 } });
inspect.defaultOptions.depth = 2;
console.table([{ a: 1, b: '漢' }, { c: { d: 1 } }, 5]);
console.table(new Map([['key', [1, 2, 3, 4]]]));
console.table({ row: { a: 1, b: 2 } }, ['b']);
const own = new Console({ stdout: process.stdout, groupIndentation: 1 });
own.group('group');
own.error('%s\nlines', 'two');
own.count();
const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, `captured ${text}`);
console.log('line');
delete process.stdout.write;

const samples = [
  new Date(),
  /a/,
  new Map().keys(),
  async () => {},
  Object(1),
  new Error(),
  Buffer.of(),
  new Proxy({}, {}),
];
for (const sample of samples)
  console.log(
    Object.keys(types)
      .filter((name) => types[name](sample))
      .sort()
      .join(),
  );
console.log(await util.promisify((a, callback) => callback(null, a + 1))(1));
await new Promise((resolve) =>
  util.callbackify(() => Promise.reject(null))((error) => resolve(console.log(error.code))),
);
attempt(() => util.promisify(1));
attempt(() => util.inherits(function () {}, null));
const styled = util.styleText(['bold', 'red'], 'a\x1b[39mb', { validateStream: false });
console.log(JSON.stringify(styled), util.stripVTControlCharacters(`${styled}\x1b]8;;link\x07c`));
console.log({
  ...util.parseEnv('# note\nexport B = one two # note\nA="x\\ny#"\nC=\nD=\'multi\nline\'\nbad'),
});
const options = {
  all: { type: 'boolean', short: 'a' },
  name: { type: 'string', short: 'n', multiple: true },
};
const args = ['-an1', '--name', '2', 'file', '--no-all', '--', '-x'];
console.log(util.parseArgs({ args, options, allowPositionals: true, allowNegative: true, tokens: true }));
for (const bad of ['--other', '--all=1', '-n', 'file'])
  attempt(() => util.parseArgs({ args: [bad], options }));
