// flags: --expose-gc
// An object keeps the class that stamped it for as long as it has the brand, and no longer.
class Adopter { constructor(target) { return target; } }
const fail = () => { throw new RangeError(); };
const classes = {
  field: () => class extends Adopter { #mark = 1; static has(o) { return #mark in o; } },
  method: () => class extends Adopter { #mark() {} static has(o) { return #mark in o; } },
  "failed field": () => class extends Adopter { #mark = 1; #next = fail(); static has(o) { return #mark in o; } },
  "failed method": () => class extends Adopter { #mark() {} #next = fail(); static has(o) { return #mark in o; } },
};
const receivers = {
  plain: () => ({}),
  dictionary() {
    const object = {};
    for (let index = 0; index < 200; index++) object["key" + index] = index;
    delete object.key0;
    return object;
  },
  proxy: () => new Proxy({}, {}),
};

const cases = [];
function stamp(kind, receiver) {
  const Stamp = classes[kind]();
  const object = receivers[receiver]();
  // Often enough for the constructor and the check to be cached and compiled.
  for (let round = 0; round < 100; round++) {
    const target = round === 0 ? object : {};
    try { new Stamp(target); } catch {}
    Stamp.has(target);
  }
  cases.push({ label: `${kind} on ${receiver}`, object, weak: new WeakRef(Stamp) });
}
for (const kind in classes) for (const receiver in receivers) stamp(kind, receiver);

// A WeakRef holds its target until the job queue is empty, so each step waits for a timer.
const later = () => Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value;
later()
  .then(() => {
    gc();
    for (const item of cases) {
      item.kept = item.weak.deref()?.has(item.object);
      item.object = null;
    }
  })
  .then(later)
  .then(() => {
    gc();
    for (const { label, kept, weak } of cases) console.log(`${label}: kept ${kept}, then freed ${!weak.deref()}`);
  });
