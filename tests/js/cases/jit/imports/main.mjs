import { rate as imported } from "./main.mjs";
import * as self from "./main.mjs";

export let rate = 1;
const read = (i) => {
  if (i === 1500) rate = 2.5;
  return imported + self.rate;
};
let sum = 0;
for (let i = 0; i < 1510; i++) sum += read(i);
console.log(sum);
