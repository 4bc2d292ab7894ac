import * as url from 'node:url';

const attempt = (body) => {
  try {
    console.log(body());
  } catch (error) {
    console.log(error.name, error.code);
  }
};

console.log(url.parse('HTTP://a%20b:c@Example.com:81/p q?x=1&x=2#h', true));
for (const text of [
  '/a/b?c',
  '//a/b',
  'redis://:pw@h:1',
  'mailto:a@b.c',
  'http://[::1]:8/x',
  'file:///a',
  'a/b#c',
  'http://a',
  'http:\\\\a\\b?\\',
  'javascript:f("")',
  '',
  'http://bücher.example',
  1,
])
  attempt(() => JSON.stringify(url.parse(text)));
console.log(
  url.format({ protocol: 'https', hostname: '::1', port: 1, pathname: 'a#', query: { a: [1, 2] } }),
);
console.log(url.format(new URL('http://u:p@xn--bcher-kva.example/?a#b'), { auth: false, unicode: true }));
for (const pair of [
  ['/one/two/three', 'four'],
  ['http://a/b/c?q', '../../../d'],
  ['http://a/b?q#f', '#g'],
  ['a/b', '../../c'],
  ['http://u@a/b', '//c/d'],
  ['http://a/b', 'https://c'],
  ['http://a/b/c', '.'],
  ['http://a/b?q', '?r'],
])
  console.log(url.resolve(...pair));
for (const text of ['file:///a%20b', 'file:///a%2Fb', 'file://host/a', 'http://a/', 1]) {
  attempt(() => url.fileURLToPath(text));
}
console.log(url.pathToFileURL('/a b/../c#?%\\\n/').href);
console.log(
  url.domainToASCII('español.com'),
  url.domainToUnicode('xn--espaol-zwa.com'),
  url.domainToASCII('a b'),
);
console.log({ ...url.urlToHttpOptions(new URL('https://a:b@[::1]:8/p?q')) });
