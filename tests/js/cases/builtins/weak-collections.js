// What a live key leads to survives collections.
const links = new WeakMap(), marks = new WeakSet();
const head = {};
let tail = head;
for (let index = 0; index < 500; index++) {
  const next = { index };
  links.set(tail, index % 2 ? next : { next });
  marks.add((tail = next));
}
const reference = new WeakRef(head);
tail = null;
const ballast = [];
for (let index = 0; index < 400; index++) ballast[index % 150] = new Array(20000).fill(index);

let count = 0;
for (let node = links.get(head); node; node = links.get(node.next ?? node)) count += marks.has(node.next ?? node);
console.log(count, reference.deref() === head);

for (const key of [Symbol("own"), Symbol.for("registered"), "text"]) {
  try {
    console.log(links.set(key, 1).get(key));
  } catch (error) {
    console.log(error.name, links.has(key));
  }
}

const registry = new FinalizationRegistry(() => {});
registry.register(head, "held", links);
console.log(registry.unregister(links), registry.unregister(links));
