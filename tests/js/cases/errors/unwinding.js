// Each frame of a full stack allocates as it returns. Under GC stress, each collection has all of them to scan.
function dive() {
  try { return [dive().length]; } catch { return []; }
}
console.log(dive());
