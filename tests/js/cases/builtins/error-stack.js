const names = (error) => error.stack.split("\n").map((line) => line.trim().split(" (")[0]).join(" < ");
Error.stackTraceLimit = 2;

function inner(make) {
  return make();
}
function outer(make) {
  return inner(make);
}
console.log(names(outer(function plain() { return new TypeError("bad"); })));

class Custom extends Error {
  name = "Custom";
}
console.log(names(outer(function derived() { return new Custom("own"); })));

console.log(names(outer(function hidden() {
  const holder = { name: "Holder", message: "text" };
  Error.captureStackTrace(holder, hidden);
  return holder;
})));

const error = new Error("first", { cause: 1 });
error.stack = "replaced";
console.log(error.stack, Reflect.ownKeys(error).join(), Object.keys(error).length);

const prepare = Error.prepareStackTrace;
Error.prepareStackTrace = (_, sites) => sites.map((site) => `${site.getFunctionName()}@${site.getLineNumber()}`);
console.log(outer(function prepared() { return new Error(); }).stack.join());
Error.prepareStackTrace = prepare;

Error.stackTraceLimit = 0;
console.log(new RangeError("bare").stack, Error.isError(error), Error.isError(Object.create(Error.prototype)));
