// Something to time: counts the ways to place queens so that none attacks another.

const SIZE = 9;

function isSafe(placed, column) {
  return placed.every((other, row) => other !== column && Math.abs(other - column) !== placed.length - row);
}

function solutions(placed) {
  if (placed.length === SIZE) return 1;
  let count = 0;
  for (let column = 0; column < SIZE; column++) {
    if (isSafe(placed, column)) count += solutions([...placed, column]);
  }
  return count;
}

console.log(`${solutions([])} ways to place ${SIZE} queens`);
