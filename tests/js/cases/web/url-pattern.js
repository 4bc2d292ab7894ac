const PARTS = ['protocol', 'username', 'hostname', 'port', 'pathname', 'search', 'hash'];

for (const [args, ...inputs] of [
  [
    [{ pathname: '/books/:id(\\d+)/:page?' }],
    'https://a/books/1',
    'https://a/books/1/é',
    'https://a/books/x',
  ],
  [
    ['https://:sub.example.com/files/*'],
    'https://a.example.com/files/b/c?q',
    'https://a.example.com:8/files/',
  ],
  [['http{s}?://[\\:\\:1]:8080?q=:q#top'], 'http://[::1]:8080/?q=1#top'],
  [
    ['./x/:path+', 'https://a/b/c', { ignoreCase: true }],
    'https://a/B/x/y/z',
    { pathname: '/b/x/y' },
    'nothing',
  ],
  [['/relative']],
  [[{ pathname: '/:a/:a' }]],
  [[{ pathname: '/{a' }]],
  [[{ hostname: 'a b' }]],
]) {
  try {
    const pattern = new URLPattern(...args);
    console.log(PARTS.map((part) => pattern[part]).join(' '), pattern.hasRegExpGroups);
    for (const input of inputs) {
      const { hostname, pathname } = pattern.exec(input) ?? {};
      console.log(
        pattern.test(input),
        Object.entries({ ...hostname?.groups, ...pathname?.groups })
          .sort()
          .join(' '),
      );
    }
  } catch (error) {
    console.log(error.name);
  }
}
