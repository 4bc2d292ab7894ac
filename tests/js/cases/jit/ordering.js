// Comparisons that were compiled for strings or BigInts still take anything else.
const make = () => new Function("a", "b", "return [a < b, a <= b, a > b, a >= b, a == b].map(Number).join('')");
const pairs = [["a", "b"], ["é", "€"], ["", ""], [-2n, 1n], [2n ** 70n, 2n ** 70n], [1n, "x"], ["2", 10], [1n, 1], [NaN, 0n], [[2], "2"]];
for (const usual of [["m", "n"], [5n, 4n]]) {
  const results = pairs.map((pair) => {
    const compare = make();
    for (let round = 0; round < 500; round++) compare(...usual);
    return compare(...pair);
  });
  console.log(results.join(" "));
}
