// Checks URL against the web-platform-tests data, which is not part of this repository:
//   gbc-jit run --allow-read tests/url/run.mjs FOLDER
// FOLDER holds urltestdata.json and setters_tests.json, from url/resources of web-platform-tests.
import { readFileSync } from 'node:fs';

const PARTS = [
  'href',
  'origin',
  'protocol',
  'username',
  'password',
  'host',
  'hostname',
  'port',
  'pathname',
  'search',
  'hash',
  'searchParams',
];
const read = (name) => JSON.parse(readFileSync(`${process.argv[2]}/${name}`, 'utf8'));

function difference(url, expected) {
  if (!url || expected.failure) return !url === !!expected.failure ? '' : `gave ${url}`;
  const part = PARTS.find((name) => name in expected && `${url[name]}` !== expected[name]);
  return part ? `${part} is ${url[part]}, not ${expected[part]}` : '';
}

const parsing = read('urltestdata.json')
  .filter((test) => typeof test === 'object')
  .map((test) => [[test.input, test.base], difference(URL.parse(test.input, test.base ?? undefined), test)]);
const setting = Object.entries(read('setters_tests.json'))
  .filter(([part]) => part !== 'comment')
  .flatMap(([part, tests]) =>
    tests.map(({ href, new_value: value, expected }) => [
      [href, part, value],
      difference(Object.assign(new URL(href), { [part]: value }), expected),
    ]),
  );

for (const [name, results] of Object.entries({ parsing, setting })) {
  const failures = results.filter(([, problem]) => problem);
  for (const [input, problem] of failures) console.log(`${JSON.stringify(input)}: ${problem}`);
  console.log(`${name}: ${results.length - failures.length} of ${results.length}`);
  if (failures.length > results.length / 100) process.exitCode = 1;
}
