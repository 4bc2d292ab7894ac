console.log();
console.log("%s and %s", "a", 1n, "rest", { b: 1 });
console.log("%s|%s|%s|%s", -0, Symbol("s"), { a: { b: 1 } }, { toString: () => "own" });
console.log("%d %d %d %i %f", "0x10", {}, 2n, 1.9, "2.5px");
console.log("%j %O %c|", { a: [1] }, "text", "color: red");
console.log("100%% %z %s %s %", "only");
console.log("100%%");
console.log(1, "%s", 2);
console.group("group");
console.info("one\ntwo");
console.group();
console.debug({ nested: true });
console.groupEnd();
console.groupEnd();
console.groupEnd();
console.count();
console.count();
console.count("other");
console.countReset();
console.count();
console.assert(true, "not shown");

queueMicrotask(function () { console.log("microtask", arguments.length); });
Promise.resolve().then(() => console.log("reaction"));
try { queueMicrotask(1); } catch (error) { console.log(error.name); }
