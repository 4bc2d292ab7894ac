// Compiled DataView accessors agree with the library in both byte orders, and notice a view that cannot be read.
const NAMES = ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32", "Float32", "Float64"];
const attempt = (body) => {
  try {
    return body();
  } catch (error) {
    return error.constructor.name;
  }
};
const accessors = (name) => new Function("view", "at", "value", "little", `
  const prototype = DataView.prototype;
  prototype.set${name}.call(view, at, value, little);
  return view.get${name}(at) + " " + view.get${name}(at, true) + " " + view.getUint8(at) + " " + view.byteLength;`);

function heated(name) {
  const [round, view] = [accessors(name), new DataView(new ArrayBuffer(24), 3, 17)];
  for (let index = 0; index < 700; index++) round(view, index % 9, index % 100, index % 2);
  return [round, view];
}

for (const name of NAMES) {
  const [round, view] = heated(name);
  console.log(name, round(view, 1, -2, false), "|", round(view, 5, 0x1234567, true), "|", round(view, 2, -1.5));
}

const resizable = new ArrayBuffer(16, { maxByteLength: 32 });
const oddities = [
  (view) => [view, 14], (view) => [view, 13], (view) => [view, -1], (view) => [view, 1.5], (view) => [view, 2 ** 31 - 2],
  () => [new DataView(new ArrayBuffer(2)), 0], () => [new DataView(resizable), 12], () => [new Uint8Array(8), 0],
  () => [Object.setPrototypeOf(new Map(), DataView.prototype), 0], () => ["text", 0],
  (view) => (view.buffer.transfer(), [view, 0]),
];
for (const odd of oddities) {
  const [round, view] = heated("Int32");
  console.log(attempt(() => round(...odd(view), 7, true)));
}
