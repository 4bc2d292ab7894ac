import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const first = require('./counter.cjs');
const address = require.resolve('./counter.cjs');
console.log(first, require('./counter.cjs') === first, require.cache[address].loaded);

delete require.cache[address];
console.log(require('./counter.cjs').runs);
require.cache[address] = { exports: 'replaced' };
console.log(require('./counter.cjs'));

const live = require('./live.mjs');
live.increment();
console.log(
  live.__esModule,
  live.default,
  live.count,
  require('./live.mjs') === live,
  require('./chosen.mjs'),
);

for (const specifier of ['./waits.mjs', './missing.cjs']) {
  try {
    require(specifier);
  } catch (error) {
    console.log(error.code);
  }
}
