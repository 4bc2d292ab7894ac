// Within the loop only the address of the elements is needed, but their owner must outlive the collections there.
function sum(length) {
  const view = new Int32Array(length).fill(3);
  let total = 0;
  for (let i = 0; i < length; i++) {
    globalThis.garbage = [i, { i }];
    total += view[i];
  }
  return total;
}

console.log(Array.from({ length: 8 }, () => sum(3000)).join(" "));
