/** Gives `target` a property for each of `makers`, which is made when it is first read. */
module.exports = function defineLazily(target, makers) {
  for (const name in makers) {
    const set = (value) => {
      Reflect.defineProperty(target, name, { value, writable: true, enumerable: true, configurable: true });
      return value;
    };
    const get = () => set(makers[name]());
    Object.defineProperty(target, name, { get, set, enumerable: true, configurable: true });
  }
  return target;
};
