// Under --gc-stress: storage that outlives its dead owner must not be left pointing to freed cells.
const wide = new Function("v", `return { ${Array.from({ length: 70 }, (_, index) => `p${index}: v`)} }`);
let total = 0;
for (let round = 0; round < 300; round++) {
  const [list, record] = [new Array(100), wide(round)];
  list[50] = { round };
  record.p69 = [round];
  total += list[50].round + record.p69[0];
}
console.log(total);
