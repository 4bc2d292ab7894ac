import { readLate } from './reader.mjs';

export let count = 1;
export function step(value) {
  return value + 1;
}
export function change() {
  count = 2;
  step = (value) => value + 10;
}

let refusals = 0;
for (let round = 0; round < 300; round++) {
  try {
    readLate();
  } catch (error) {
    refusals += error instanceof ReferenceError;
  }
}
export const late = refusals;
