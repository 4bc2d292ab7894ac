// Each operation is heated on plain operands and then given odd ones. It prints a hash of the results.
const odd = [0, -0, -1, 7, 0.5, -0.5, 2.5, 0.49999999999999994, 2 ** 31 - 1, -(2 ** 31), 2 ** 32, 2 ** 52 + 1,
  1e21, NaN, -Infinity, undefined, null, true, "3", 1n, [2]];
const bodies = [
  ..."floor ceil trunc round sqrt fround abs clz32".split(" ").map((name) => `Math.${name}(a)`),
  ..."min max imul".split(" ").map((name) => `Math.${name}(a, b)`),
  ..."charCodeAt codePointAt charAt".split(" ").map((name) => `"abcde€g😀".${name}(a)`),
  ..."+ - * / % >>> << < >= == ===".split(" ").map((operator) => `a ${operator} b`),
  ...[1, -1, 2, 7, 2147483647].flatMap((divisor) => [`a % ${divisor}`, `a / ${divisor} | 0`]),
  "String.fromCharCode(a)", "Array.isArray(a)", "[1, 2].hasOwnProperty(a)", "[1, , 3][a]", "-a", "++a",
  "(a + b + a) | 0", "Math.max.apply(null, [a, b])", "Math.abs.call(b, a)",
  "{ const list = []; list.push(a); return list.pop() ?? list.pop() }",
  "{ switch (a) { case -1: return 1; case 0: return 2; case 1: case 2: case 3: return 3; case 7: return 4 } }",
];
function outcome(f, a, b) {
  try {
    const result = f(a, b);
    return Object.is(result, -0) ? "-0" : typeof result + result;
  } catch (error) {
    return error.name;
  }
}
for (const body of bodies) {
  const f = (0, eval)(`(a, b) => ${body}`);
  let hash = 0;
  odd.forEach((a, index) => {
    for (let i = 0; i < 4; i++) f(2, 1);
    const text = outcome(f, a, 3) + outcome(f, -4, a) + outcome(f, a, odd[(index + 1) % odd.length]);
    for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;
  });
  console.log(body, hash);
}
