// Each short cut in the built-ins, beside the inputs that it must decline.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const attempt = (body) => {
  try {
    return body();
  } catch (error) {
    return error.name;
  }
};
const show = (label, ...values) => console.log(label, JSON.stringify(values));

{
  const [deque, model] = [[], new Map()];
  let [head, tail, isRight] = [0, 0, true];
  for (let step = 0; step < 1500; step++) {
    const [choice, item] = [random(10), { step }];
    if (choice < 5) deque.unshift(item), model.set(--head, item);
    else if (choice < 7) deque.push(item), model.set(tail++, item);
    else if (head < tail) isRight &&= choice < 9 ? deque.pop() === model.get(--tail) : deque.shift() === model.get(head++);
  }
  show('deque', isRight, deque.length === tail - head, deque.every((item, index) => item === model.get(head + index)));
  const holey = Array.from({ length: 50 }, (_, index) => index);
  delete holey[1];
  holey.unshift('a', 'b');
  holey.splice(4, 1, 'x', 'y', 'z');
  show('front', holey.slice(0, 9), 3 in holey, holey.length, 50 in holey.reverse(), holey.at(-1));
}

{
  const moduli = [2n ** 255n - 19n, 2n ** 64n, 2n ** 64n + 1n, 2n ** 521n - 1n, -(2n ** 127n - 1n)];
  const isRight = (dividend, divisor) => dividend % divisor === dividend - (dividend / divisor) * divisor;
  const edges = (m) => [m - 1n, m, m + 1n, 3n * m, 9n * m - 1n, m * m - 1n, -m * m + 5n, m ** 3n + 2n, 0n, 7n];
  show('modulus', moduli.map((m) => [...edges(m), ...edges(m), ...edges(m)].every((n) => isRight(n, m))));
  show('masks', `${[-(2n ** 200n + 1n) & 255n, (2n ** 200n) | -2n, -(2n ** 64n) & -1n, 1n - 2n ** 64n]}`);
}

{
  function list(...items) {
    return [this?.id, ...items];
  }
  const bound = list.bind({ id: 0 }, 1, 2);
  show('bind', bound(3), bound(3, 4, 5, 6, 7, 8, 9), bound.name, bound.bind().name);
  const orphan = Object.setPrototypeOf(() => {}, null);
  show('bound prototype', Object.getPrototypeOf(Function.prototype.bind.call(orphan)));
}

{
  const numbers = Array.from({ length: 100 }, (_, index) => index + 0.5);
  Object.assign(numbers, { 40: -0, 70: numbers[3] + numbers[4], 90: NaN, 95: null });
  delete numbers[80];
  show('indexOf', [8, 0, 99.5, NaN, '8', null, undefined].map((wanted) => numbers.indexOf(wanted)), numbers.indexOf(8, 71));
  for (const Kind of [Int8Array, Uint8ClampedArray, Uint16Array, Uint32Array, Float16Array, Float32Array, Float64Array]) {
    const array = new Kind(90).fill(1).subarray(1);
    array.set(new Float64Array([-0, -1, 2.5, 300, NaN, 0.1, 2 ** 32 + 5]), 60);
    const wanted = [0, -1, 255, 2.5, 44, NaN, 0.1, '1', 1n];
    show(Kind.name, wanted.map((it) => array.indexOf(it)), array.lastIndexOf(0), array.includes(NaN), `${new Int16Array(array.reverse()).slice(22, 29)}`);
  }
  show('BigInt64Array', [-1n, 2n ** 64n - 1n, -1].map((wanted) => BigInt64Array.of(0n, -1n).indexOf(wanted)));
  const buffer = new ArrayBuffer(4, { maxByteLength: 4 });
  const shrinking = new Uint8Array(buffer).fill(7, 2);
  show('shrunk', shrinking.indexOf(7, { valueOf: () => (buffer.resize(2), 0) }));
  show('long conversion', new Uint8Array(Float32Array.from({ length: 300 }, (_, index) => index)).slice(254, 259).join());
}

{
  const map = new Map(Array.from({ length: 40 }, (_, index) => [index, -index - 1]));
  const iterator = map.entries();
  iterator.next();
  for (let key = 2; key < 38; key++) map.delete(key);
  show('drain', [...iterator], map.set(50, 0).size, iterator.next().done, Array.from(map.values()));
  const custom = new Set([1, 2, 3]).values();
  const { next } = custom;
  custom.next = () => (next.call(custom), next.call(custom));
  const borrowed = Object.assign(new Set([1]).values(), { next: [].values().next });
  show('own next', [...custom], attempt(() => [...borrowed]));
}

{
  const words = ['Größe', 'ÿµ', 'ΟΔΟΣ ΣΑΣ σ', 'İstanbul', 'ǅ 注文 🚚', '𐐀𐐨', 'é\ud800x\0', 'Ⅻẞ'];
  show('case', words.map((word) => [word.toUpperCase(), word.toLowerCase()]));
  show('normalize', ['NFC', 'NFD', 'NFKC'].map((form) => escape('é\udc00e\u0301ﬁ\ud800'.normalize(form))));
  show('order', ['é' < 'é注'.slice(0, 1), 'aé' < 'a注', '注b' > '注a', '' < 'a']);
  show('parseInt', ['0', '007', '4294967295', '12345678901', '12px', '0x1f', ''].map((text) => parseInt(text)));
  show('toPrecision', [[99.95, 3], [999.5, 3], [12345.678, 2], [0.999999999999999889, 16], [2.5, 1], [0, 3], [1e-7, 2]].map(([n, digits]) => n.toPrecision(digits)));
  show('remainder', [725.25 % 360, 0.5 % 3, 7.5 % 2.5, -7.5 % 2, (2 ** 52 + 1) % 2], (-1.5) ** 2);
}

{
  const decode = (text, options) => attempt(() => Uint8Array.fromBase64(text, options).toHex());
  show('base64', ['QUJDQUJDQQ==', 'QUJD QUJD QQ', 'QQ==QUJD', 'QUJD-UJDQQ', 'QUJDQ'].map((text) => decode(text)), decode('QUJDQR==', { lastChunkHandling: 'strict' }));
  show('limited', [3, 4, 6].map((room) => new Uint8Array(room).setFromBase64('QUJDQUJDQUJD')));
  const target = new Uint8Array(80);
  show('hex', attempt(() => target.setFromHex(`${'aF'.repeat(70)}0é`)), target.indexOf(0), attempt(() => Uint8Array.fromHex('0g')));
}

{
  const wide = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`key${index}`, { index }]));
  const sources = [{ a: 1, b: 2 }, { b: 3, c: 4 }, { get a() { return 5; } }, Object.freeze({ b: 6 }), { 1: 7, a: 8 }, wide];
  const spread = () => JSON.stringify(sources.map((first) => sources.map((second) => ({ c: 0, ...first, ...second }))));
  const assigned = JSON.stringify(sources.map((first) => sources.map((second) => Object.assign({ c: 0 }, first, second))));
  show('spread', spread() === assigned, spread() === assigned, Object.isFrozen({ ...sources[3] }));
}

{
  const [first, second] = [1, 2].map(() => new Function('a', 'b', 'return a + b'));
  first.mark = true;
  show('Function', first === second, first.prototype === second.prototype, 'mark' in second, second(1, 2));
  const AsyncFunction = (async () => {}).constructor;
  show('same text', typeof Function('b', 'b')(), typeof AsyncFunction('b', 'b')().then, Function('b', 'b').length, Function('bb').length);
  const [one, other] = [1, 2].map(() => Function('tag', 'return tag`x`')((strings) => strings));
  show('templates', one === other);
}

{
  const table = Object.fromEntries(Array.from({ length: 70 }, (_, index) => [`id${index}`, { index }]));
  delete table.id3;
  const [spread, assigned] = [{ ...table, id4: 0, last: 1 }, Object.assign({}, table)];
  delete assigned.id5;
  table.id6 = null;
  show('dictionary', [table, spread, assigned].map((it) => [Object.keys(it).length, it.id4, it.id5, it.id6, it.id69]));
  const guarded = Object.create({ set id9(value) { this.seen = value; } });
  const poisoned = Object.defineProperty({ ...table }, '__proto__', { value: null, enumerable: true, writable: true, configurable: true });
  show('setters', Object.assign(guarded, table).seen, Object.getPrototypeOf(Object.assign({}, poisoned)));

  const set = new Set('abcdefghijkl');
  ['a', 'c'].forEach((letter) => set.delete(letter));
  const [copy, started] = [new Set(set).add('z'), set.values()];
  started.next();
  const map = new Map(set.entries());
  show('copies', [set, copy, new Set(started), new Set(map.keys()), new Map(map)].map((it) => [...it].join('')), copy.has('l'));
  show('includes', [[1, , 2].includes(undefined), [1, 0 / 0].includes(NaN), [1, 2].includes(undefined), [, 1].with(1, 2).hasOwnProperty(0)]);
  show('locale case', 'Iİ'.toLocaleLowerCase('en'), 'Iİ'.toLocaleLowerCase('tr'));
}
