// `process.env`: a copy of the variables that may be read. Changes reach the program's children.
const native = require('native:process');

const variables = Object.fromEntries(native.environment());
// The names that the program has set or deleted, which are its own from then on.
const changed = new Set();

function store(name, value) {
  changed.add(`${name}`);
  const descriptor = { value: `${value}`, writable: true, enumerable: true, configurable: true };
  return Reflect.defineProperty(variables, name, descriptor);
}

const env = new Proxy(variables, {
  get(target, name) {
    const value = target[name];
    if (value === undefined && typeof name === 'string' && !changed.has(name)) native.checkVariable(name);
    return value;
  },
  set: (target, name, value) => store(name, value),
  defineProperty: (target, name, descriptor) => store(name, descriptor.value),
  deleteProperty(target, name) {
    if (typeof name === 'string') changed.add(name);
    return delete target[name];
  },
});

/** Pairs of a name and its new value, which is undefined if it was deleted. */
const changes = () =>
  Array.from(changed, (name) => [name, Object.hasOwn(variables, name) ? variables[name] : undefined]);

module.exports = { env, changes, variables };
