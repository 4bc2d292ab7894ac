// A small library: counts the words of a text.

export function mostFrequent(text, limit) {
  const counts = new Map();
  for (const [word] of text.toLowerCase().matchAll(/\p{Letter}+/gu)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).slice(0, limit);
}
