// Inputs that the operations share. All are the same in every run.

/** Gives an operation a small size other than the usual one. */
export const sized = (size, prepare) => Object.assign(prepare, { size });

/** An operation that makes its input once, and then times `job` on the whole of it. */
export const on = (make, job) => (n) => {
  const input = make(n);
  return () => job(input, n);
};

export const list = (n, make) => Array.from({ length: n }, (_, index) => make(index));
const scramble = (index) => Math.imul(index + 1, 0x9e3779b1) >>> 8;
const pick = (choices, index) => choices[scramble(index) % choices.length];

const ENGLISH = "order invoice Customer shipped the pending of warehouse Total and refund address payment a Delivery".split(" ");
const WORLD = "заказ Rechnung größe 注文 café πελάτης 배송 naïve Доставка 支払い and 🚚 Ünal".split(" ");

export const range = (n) => list(n, (index) => index);
export const integers = (n) => list(n, (index) => scramble(index) % 1_000_000);
export const decimals = (n) => list(n, (index) => (scramble(index) % 1_000_000) / 100 + 0.005);
export const words = (n) => list(n, (index) => pick(ENGLISH, index));
export const wideWords = (n) => list(n, (index) => pick(WORLD, index));
export const ids = (n) => list(n, (index) => `${pick(ENGLISH, index)}-${scramble(index).toString(36)}`);
export const prose = (n) => words(n).join(" ");
export const wideProse = (n) => wideWords(n).join(" ");
export const bytes = (n) => Uint8Array.from({ length: n }, (_, index) => scramble(index));
export const timestamps = (n) => list(n, (index) => 1_600_000_000_000 + scramble(index) * 9973);
export const urls = (n) =>
  list(n, (index) => `https://shop.example.com/${pick(ENGLISH, index)}/${index}?page=${index % 9}&sort=name#top`);
export const logLines = (n) =>
  list(n, (index) => `10.0.${index % 256}.7 - [2024-03-${10 + (index % 19)}] "GET /${pick(ENGLISH, index)}/${index}" 200 ${scramble(index) % 9000}`);
export const users = (n) =>
  list(n, (index) => ({
    id: index,
    name: `${pick(ENGLISH, index)} ${scramble(index) % 977}`,
    team: pick(ENGLISH, index + 7),
    score: (scramble(index) % 10_000) / 100,
    active: index % 3 !== 0,
    tags: [pick(ENGLISH, index + 1), pick(ENGLISH, index + 2)],
  }));
