import { decimals, integers, list, on, sized } from "../data.mjs";

const PRIME = 2n ** 255n - 19n;
const strings = (make) => (n) => make(n).map(String);
const fieldElements = (n) => integers(n).map((item) => (BigInt(item) + 3n) ** 17n % PRIME);

export default {
  "integers to strings": on(integers, (items) => items.map((item) => String(item))),
  "decimals to strings": on(decimals, (items) => items.map((item) => `${item}`)),
  "toFixed": on(decimals, (items) => items.map((item) => item.toFixed(2))),
  "toPrecision": on(decimals, (items) => items.map((item) => item.toPrecision(4))),
  "toString in hexadecimal": on(integers, (items) => items.map((item) => item.toString(16))),
  "parseInt": on(strings(integers), (items) => items.map((item) => parseInt(item, 10))),
  "parseFloat": on(strings(decimals), (items) => items.map((item) => parseFloat(item))),
  "Number of a string": on(strings(decimals), (items) => items.map((item) => Number(item))),
  "isInteger and isFinite": on(decimals, (items) => items.filter((item) => Number.isFinite(item) && !Number.isInteger(item) && !isNaN(item)).length),
  "round and clamp": on(decimals, (items) => items.map((item) => Math.min(Math.max(Math.round(item * 100) / 100, 10), Math.ceil(item)))),
  "trigonometry and logarithms": on(decimals, (items) =>
    Math.round(items.reduce((sum, item) => sum + Math.sin(item) * Math.log(item) + Math.atan2(item, 2) + Math.exp(-item), 0))),
  "powers and roots": on(decimals, (items) => Math.round(items.reduce((sum, item) => sum + item ** 2 / Math.hypot(item, 3) + Math.sqrt(item), 0))),
  "remainder of decimals": on(decimals, (items) => items.reduce((sum, item) => sum + (item % 360), 0)),
  "random": (n) => () => list(n, () => Math.floor(Math.random() * 6)).every((roll) => roll < 6),
  "BigInt sums of money": on(integers, (items) => items.reduce((sum, item) => sum + BigInt(item) * 100n, 0n)),
  "BigInt 64-bit hash": on(integers, (items) =>
    items.reduce((hash, item) => BigInt.asUintN(64, (hash ^ BigInt(item)) * 0x100000001b3n), 0xcbf29ce484222325n)),
  "BigInt modular products": on(fieldElements, (items) => items.reduce((product, item) => (product * item + 1n) % PRIME, 1n)),
  "BigInt shifts and masks": on(fieldElements, (items) => items.reduce((sum, item) => sum + ((item >> 70n) & 0xffffn) + ((item << 3n) | 1n), 0n)),
  "BigInt division": on(fieldElements, (items) => items.filter((item) => item / 1_000_000_007_000_000_009_000n > 1n << 170n).length),
  "BigInt to and from text": sized(50, on(fieldElements, (items) => items.map((item) => BigInt(item.toString()) + BigInt(`0x${item.toString(16)}`)))),
  "BigInt factorial": sized(30, (n) => () => {
    let product = 1n;
    for (let factor = 2n; factor <= n; factor++) product *= factor;
    return product.toString().length;
  }),
};
