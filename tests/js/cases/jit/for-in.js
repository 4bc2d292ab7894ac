// A compiled for-in reads slots by position only while the object keeps its shape.
const hasOwn = Object.prototype.hasOwnProperty;

function show(name, body, ...unusual) {
  const usual = () => Object.assign({}, { a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 });
  for (let round = 0; round < 1500; round++) body(round % 2 ? usual() : { z: 1, y: 2 }, false);
  console.log(name, JSON.stringify([body(usual(), true), ...unusual.map((object) => body(object, false))]));
}

const listing = (change) => new Function("hasOwn", `return (object, late) => {
  let text = "";
  for (const key in object) {
    if (late && key === "b") { ${change} }
    text += key + (hasOwn.call(object, key) ? "=" : "^") + object[key];
  }
  return text;
}`)(hasOwn);

show("unusual", listing(""), null, "ab", [7], { __proto__: { up: 1 }, own: 2 }, { get g() { return 3; } }, { 1: 1, a: 2 });
show("deleting itself", listing("delete object.b"));
show("deleting a later key", listing("delete object.e"));
show("adding", listing("object.g = 7"));
show("writing", listing("object.b = object.f = 'new'"));
show("accessor", listing("Object.defineProperty(object, 'b', { get: () => 'got' })"));
show("another object", listing("object = { f: 'F', b: 'B' }"));
show("no object", listing("object = 5"));

const twin = { z: "Z", y: "Y" };
show("twin", (object, late) => {
  const [other, values] = [late ? "text" : twin, []];
  for (const key in object) values.push(key, other[key], key in twin);
  return values.join();
}, { y: 1, z: 2 }, { z: 1, y: 2 });

const base = {};
show("in", (object, late) => {
  if (late) base.later = undefined;
  const child = Object.create(base);
  return ["later", "toString", "z"].map((key) => key in child || key in object).join();
}, new Proxy({}, { has: () => true }));
