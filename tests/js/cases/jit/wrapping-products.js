// A product wraps as an integer only where a double would have held it exactly.
function hash(step) {
  let value = 7;
  for (let index = 0; index < 5000; index++) value = step(value, (index * 37) & 0xffff);
  return value;
}
console.log(hash((value, unit) => (value * 31 + unit) | 0), hash((value, unit) => ((value * 33) ^ unit) >>> 0));
console.log(hash((value, unit) => (value * 4194303 + unit) | 0), hash((value, unit) => (value * 16777619 + unit) | 0));
console.log(hash((value, unit) => (value * (value + 1) - unit) | 0), hash((value, unit) => (value * -65599 * 1025 + unit) >>> 0));

const square = (x) => [x ** 2, Math.pow(x, 2), x ** 3, 2 ** x];
for (let index = 0; index < 2000; index++) square(index % 9);
console.log([3, -0, 1e5, 0.5, NaN, "4", null].map(square).join(" "));
