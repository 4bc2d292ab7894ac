// Counts the words of a text, and draws the most frequent.

const text = `
  The engine reads the source once and writes bytecode. The verifier checks the bytecode before
  anything runs. The interpreter runs the bytecode and watches the values that pass, and the
  compiler turns the hot functions into machine code for those values.
`;

class Tally {
  #counts = new Map();

  add(word) {
    this.#counts.set(word, (this.#counts.get(word) ?? 0) + 1);
  }

  mostFrequent(limit) {
    return [...this.#counts].sort(([, a], [, b]) => b - a).slice(0, limit);
  }
}

const tally = new Tally();
for (const [word] of text.matchAll(/\p{Letter}+/gu)) tally.add(word.toLowerCase());
for (const [word, count] of tally.mostFrequent(4)) console.log(word.padEnd(10), "#".repeat(count), count);
