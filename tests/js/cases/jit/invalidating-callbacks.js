// Script that an instruction runs discards the caller's code, so the interpreter has to finish that instruction.
const setUp = `
  let epoch = 1, armed = false;
  const touch = (result) => { if (armed) epoch = 2; return result };
  const five = { valueOf: () => touch(5), toString: () => touch("k") };
  const proxy = new Proxy({ k: 1, j: 2 }, Object.fromEntries(
    ["get", "set", "has", "ownKeys", "deleteProperty", "getOwnPropertyDescriptor", "getPrototypeOf"]
      .map((trap) => [trap, (...args) => touch(Reflect[trap](...args))])));
  const counter = (at) => ({ [Symbol.iterator]() {
    let n = 0;
    if (at === "open") touch();
    return { next: () => (n === at && touch(), { done: n > 1, value: n++ }), return: () => (at === "close" && touch(), {}) };
  } });
  class Odd { static [Symbol.hasInstance]() { return touch(1) } get #p() { return touch(3) } static read(o) { return o.#p } }
  function Made() { this.k = 4; return touch(1) }
  const odd = new Odd();`;
const bodies = [
  "r = five + 1", "r = -five", "r = five < 6", "r = !(five < 6)", "r = five != 5", "r = five > 6 ? 1 : 2",
  "if (five == 5) r = 1", "r = `a${five}b`", "r = five; r++", "r = proxy.k", "r = proxy[five]", "r = proxy.k = 3",
  "r = proxy[five] += 2", "r = five in proxy", "r = delete proxy.z", "r = { ...proxy }", "r = { [five]: 1 }",
  "r = { [1]: () => {} }[1].name", "r = 1 instanceof Odd", "r = proxy instanceof Made", "r = Odd.read(odd)",
  "r = new Made()", "r = new Made(...[1])", "r = Math.abs(five)", "r = []; r.push(touch(1))",
  "r = ''; for (const key in proxy) r += key", "r = new Int8Array(1); r[0] = five",
  "r = BigInt(-5) === touch(BigInt(-5))", "r = (function (a) { a = touch(2); return arguments[0] })(1)",
  "r = (function (a) { arguments[0] = touch(2); return a })(1)",
  ...["'open'", 0, 1, 2].map((at) => `r = []; for (const n of counter(${at})) r.push(n)`),
  "for (r of counter('close')) break", "[, r] = counter(1)", "try { r = 1; throw touch(2) } catch (e) { r += e }",
];
for (const body of bodies) {
  const run = new Function(`${setUp}
    function f() { const before = epoch; let r; ${body}; return [before, r, epoch] }
    for (let i = 0; i < 8; i++) f();
    armed = true;
    return f()`);
  console.log(body, JSON.stringify(run()));
}
