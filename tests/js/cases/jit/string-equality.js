// Comparisons that have seen only interned strings meet ones that were built at run time.
function kind(name) {
  switch (name) {
    case "alpha": return 1;
    case "beta": return 2;
    default: return 0;
  }
}
const same = (left, right) => left === right;
const fresh = () => new Array();

let total = 0;
for (let i = 0; i < 2000; i++) total += kind(i % 3 ? "alpha" : "beta") + same("x", i % 2 ? "x" : "y") + fresh().push(i);
console.log(total);

const long = "a rope that is long enough not to be copied";
console.log(kind(["al", "pha"].join("")), kind("BETA".toLowerCase()), kind(1), kind(undefined));
console.log(same(long + long, long.repeat(2)), same(long + "!", long + "?"), same(NaN, NaN));

globalThis.Array = class { replaced = true; };
console.log(fresh().replaced);
