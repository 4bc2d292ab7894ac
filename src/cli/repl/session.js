// What the prompt asks of the engine. It is valid in every language profile, and keeps the built-ins that it needs.
((console, { defineProperty, getOwnPropertyNames, getPrototypeOf }, ObjectOf) => {
  const names = (object) => {
    if (object === null) return [];
    const isIndexed = Array.isArray(object) || ArrayBuffer.isView(object) || object instanceof String;
    return [...(isIndexed ? ["length"] : getOwnPropertyNames(object)), ...names(getPrototypeOf(object))];
  };
  let last;
  const keep = (value) => defineProperty(globalThis, "_", { value, writable: true, configurable: true });
  defineProperty(globalThis, "_", { get: () => last, set: keep, configurable: true });
  globalThis.require = globalThis.process?.getBuiltinModule("module").createRequire(`${process.cwd()}/`);
  return {
    names: (value) => names(ObjectOf(value)),
    show: (value) => console.dir((last = value)),
  };
})({ dir: console.dir.bind(console) }, Object, Object);
