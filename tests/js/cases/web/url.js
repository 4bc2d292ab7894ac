const attempt = (body) => {
  try {
    console.log(body());
  } catch (error) {
    console.log(error.name, error.code);
  }
};

const url = new URL('HTTPS://us er:p@ss@EXAMPLE.com:443/a/./b/../c d?x=1&y=é#top');
console.log(url);
for (const [input, base] of [
  ['../x?q#h', 'http://a/b/c/d'],
  ['//other\\p', 'https://a/'],
  ['', 'http://a/b?c#d'],
  ['?', 'http://a/b?c'],
  ['http://0x7f.1/'],
  ['http://[0:0::1]:8080'],
  ['http://bücher.example'],
  ['file:///C|/a/../../b'],
  ['/x', 'file:///C:/a'],
  ['mailto:a b@c'],
  ['git+ssh://Host/a/%2e%2E/b'],
  ['web+x:/.//p'],
  ['#f', 'data:,a'],
  ['x', 'data:,a'],
  ['http://a:65536'],
  ['http://a b/'],
  ['http://'],
  ['/relative'],
  [' \thttp://a/\n\ud800 '],
])
  attempt(() => new URL(input, base).href);
console.log(URL.canParse('a:b'), URL.canParse('b', 'c'), URL.parse('?'), JSON.stringify([URL.parse('a:b')]));
console.log(['blob:https://a:1/x', 'file:///a', 'ws://a:80'].map((text) => new URL(text).origin));

for (const [part, value] of [
  ['protocol', 'http'],
  ['protocol', 'x'],
  ['host', 'b:80/x'],
  ['hostname', 'c:1'],
  ['port', '81x'],
  ['port', '99999'],
  ['pathname', 'a?b#c'],
  ['username', 'a:b'],
  ['password', ''],
  ['search', "?a='1'#"],
  ['hash', ''],
])
  console.log(Object.assign(url, { [part]: value }).href);
attempt(() => (url.href = 'nothing'));

const { searchParams } = url;
searchParams.append('b', 'x y+~*');
console.log(url.search);
url.search = 'z=1&a=%zz&a=%E2%82%AC&&=v&k';
searchParams.sort();
console.log(searchParams, searchParams.size, searchParams.getAll('a'), searchParams.has('z', '2'));
searchParams.delete('a', '€');
searchParams.set('k', 2);
console.log(url.href);
for (const init of [
  { a: 1 },
  [
    ['a', 1],
    ['a', 2],
  ],
  '?a=b=c',
  new Map([[1, 2]]),
  undefined,
  [['a']],
]) {
  attempt(() => new URLSearchParams(init));
}
attempt(() => searchParams.get());

// A leading space changes nothing, except that the short cut for normal addresses declines.
const partsOf = (text) => ['href', 'host', 'pathname', 'search', 'hash'].map((part) => URL.parse(text)?.[part]).join(' ');
const pieces = [...Array.from({ length: 128 }, (_, code) => String.fromCharCode(code)), 'é', '..', '%2E', '443', '99999', '0x1'];
const templates = ['https://a.*/', 'https://a:*', 'http://a/*/b', 'http://a/b*c', 'http://a?*x', 'http://a/#*x'];
const addresses = templates.flatMap((template) => pieces.map((piece) => template.replace('*', () => piece)));
console.log(addresses.filter((text) => partsOf(text) !== partsOf(` ${text}`)));
