function fail(i) { throw i }
let caught = 0;
for (let i = 0; i < 100; i++) {
  for (let j = 0; j < 1000; j++) {
    try { fail(j) } catch (thrown) { caught += thrown & 1 } finally { if (i === 70 && j === 0) caught += 0.5 }
  }
}
console.log(caught);

function* sums() { for (let sum = 0; ; ) try { sum += yield sum } catch { sum = -1 } }
const generator = sums();
for (let i = 0; i < 1000; i++) generator.next(i);
console.log(generator.next(0.5).value, generator.next("x").value, generator.throw(0).value, generator.return(3).done);

let step = 1;
(async () => {
  let sum = 0;
  for (let i = 0; i < 1000; i++) {
    try { sum += step + (await (i === 900 ? Promise.reject(0) : i)) } catch { step = 0.25 }
  }
  console.log(sum);
})();
