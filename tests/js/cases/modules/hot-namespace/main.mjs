// Compiled code reads a namespace's variables directly, and must still see them unset and reassigned.
import * as counter from './counter.mjs';
import { readLate } from './reader.mjs';

function sum(changeAt) {
  let total = 0;
  for (let round = 0; round < 3000; round++) {
    if (round === changeAt) counter.change();
    total = counter.step(total) + counter.count + (counter.missing ?? 0);
  }
  return total;
}
console.log(sum(-1), sum(2000), sum(-1), readLate());
