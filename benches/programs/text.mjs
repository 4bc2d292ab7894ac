// Strings, regular expressions, Maps and JSON.
const text = Array.from({ length: 5000 }, (_, index) => `Word${(index * index) % 331}`).join(", ");

export function run() {
  const counts = new Map();
  for (const [word] of text.matchAll(/\w+/g)) {
    const key = word.toLowerCase();
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return JSON.parse(JSON.stringify([...counts])).length;
}
