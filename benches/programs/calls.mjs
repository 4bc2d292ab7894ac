// Recursion, closures and callbacks.
const fibonacci = (n) => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));
const compose = (first, second) => (value) => second(first(value));

export function run() {
  const step = compose((value) => value * 3, (value) => (value + 1) % 1009);
  const values = Array.from({ length: 10_000 }, (_, index) => index);
  return fibonacci(22) + values.map(step).reduce((sum, value) => sum + value, 0);
}
