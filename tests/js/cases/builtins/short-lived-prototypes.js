// Each object is the only holder of its prototype, from the moment that its shape is found.
const target = new Proxy(function () {}, { get: () => ({ mark: 7 }) });

const constructions = [
  [Array, [3]],
  [Array, [40]],
  [Array, [1, 2]],
  [Object, []],
  [Error, ["message"]],
  [Map, []],
  [RegExp, ["a"]],
  [Uint8Array, [4]],
  [Function, []],
];

for (const [constructor, args] of constructions) {
  const made = [];
  for (let count = 0; count < 40; count++) made.push(Reflect.construct(constructor, args, target));
  const prototypes = new Set(made.map(Object.getPrototypeOf));
  console.log(constructor.name, prototypes.size, made.every((object) => object.mark === 7));
}
