const log = [];
const tracer = new Proxy({}, { get: (_, trap) => (...args) => (log.push(trap), Reflect[trap](...args)) });
const traced = new Proxy({ a: 1 }, tracer);
traced.b = traced.a;
Object.freeze(Object.assign({}, traced));
delete traced.a;
console.log(log.join());

const target = Object.freeze({ fixed: 1 });
const lies = {
  get: [() => 2, (proxy) => proxy.fixed],
  has: [() => false, (proxy) => "fixed" in proxy],
  ownKeys: [() => ["fixed", "extra"], Reflect.ownKeys],
  getPrototypeOf: [() => null, Reflect.getPrototypeOf],
  defineProperty: [() => true, (proxy) => Reflect.defineProperty(proxy, "other", {})],
  getOwnPropertyDescriptor: [() => undefined, (proxy) => Object.hasOwn(proxy, "fixed")],
};
for (const [trap, [lie, use]] of Object.entries(lies)) {
  try {
    console.log(trap, use(new Proxy(target, { [trap]: lie })));
  } catch (error) {
    console.log(trap, error.name);
  }
}

const { proxy, revoke } = Proxy.revocable(() => 1, {});
console.log(proxy());
revoke();
try {
  proxy();
} catch (error) {
  console.log(error.name, typeof proxy);
}
