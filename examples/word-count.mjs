// Draws the most frequent words of a text.

import { mostFrequent } from "./tally.mjs";

const text = `
  The engine reads the source once and writes bytecode. The verifier checks the bytecode before
  anything runs. The interpreter runs the bytecode and watches the values that pass, and the
  compiler turns the hot functions into machine code for those values.
`;

for (const [word, count] of mostFrequent(text, 4)) console.log(word.padEnd(10), "#".repeat(count), count);
