// Integer and floating-point loops over typed arrays.
function countPrimes(limit) {
  const composite = new Uint8Array(limit);
  let count = 0;
  for (let number = 2; number < limit; number++) {
    if (composite[number]) continue;
    count++;
    for (let multiple = number * 2; multiple < limit; multiple += number) composite[multiple] = 1;
  }
  return count;
}

function diffuse(cells, rounds) {
  for (let round = 0; round < rounds; round++) {
    for (let index = 1; index < cells.length - 1; index++) {
      cells[index] = 0.5 * cells[index] + 0.25 * (cells[index - 1] + cells[index + 1]);
    }
  }
  return cells[1];
}

export function run() {
  return countPrimes(50_000) + diffuse(new Float64Array(1000).fill(1.5, 0, 10), 50);
}
