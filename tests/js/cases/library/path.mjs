import path from 'node:path';
import querystring from 'node:querystring';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

const common = ['', '.', '..', '/', 'a/', '/a/b.c.d', 'a//b/../../..', '/../a/./', '.rc', 'a/b./', './a'];
const windows = ['C:', 'C:a', 'C:\\a\\..\\b.txt', '\\\\server\\share\\a', '\\\\server\\share'];
for (const [flavor, samples] of [
  [path.posix, common],
  [path.win32, [...common, ...windows]],
]) {
  for (const sample of samples) {
    const results = ['normalize', 'dirname', 'basename', 'extname', 'isAbsolute'].map((name) =>
      flavor[name](sample),
    );
    console.log(
      JSON.stringify([sample, ...results, flavor.join(sample, 'x'), Object.values(flavor.parse(sample))]),
    );
  }
}
console.log(
  path.resolve('/a', 'b', '/c', '../d/'),
  path.relative('/a/b/c', '/a/bb'),
  path.relative('/', '/a'),
);
console.log(path.win32.resolve('C:\\a', 'D:\\b', 'C:c'), path.win32.relative('C:\\A\\b', 'c:\\a\\c'));
console.log(
  path.format({ dir: '/a', name: 'b', ext: 'c' }),
  path.basename('/a/b.js', '.js'),
  path.resolve() === process.cwd(),
);
console.log(
  ['a/**/*.{js,ts}', 'a/*', '**/[a-c].?s', '**/[!c].js'].map((glob) => path.matchesGlob('a/b/c.js', glob)),
);
attempt(() => path.join('a', 1));
attempt(() => path.resolve(null));

console.log(
  querystring.parse('a=1&a=2&b=x+y%21&c&&=d&e=%zz%E2%82%AC&__proto__=1'),
  querystring.parse('a:1;b:2', ';', ':', { maxKeys: 1 }),
);
console.log(querystring.stringify({ a: [1, 'é &'], b: null, c: NaN, d: [], e: true }));
attempt(() => querystring.escape('\ud800'));
