const show = (...values) => console.log(JSON.stringify(values));
const attempt = (body) => { try { return body(); } catch (error) { return error.name; } };

const found = /(?<year>\d{4})-(?<month>\d\d)(x)?/d.exec("on 2024-05");
show(found, Object.keys(found), found.groups, found.indices, found.indices.groups);
show(RegExp.$1, RegExp.$3, RegExp.lastMatch, RegExp.leftContext, RegExp.input);
/nothing/.test("a failed search keeps them");
show(RegExp.$2);
show("a1b22".replace(/(?<n>\d)+/g, "<$<n>$01$2$10>"), "😀😀".replace(/(?:)/gu, "-"), "aab".replace(/a/gy, "x"));
show("abc".replace(/(?<x>b)/, (...args) => JSON.stringify(args)), "a1b2".replace(/(\d)/g, () => RegExp.$1 * 2));
show("a1b2".split(/(\d)/), "abc".split(/(?:)/), "ab".split(/a*?/), "ab".split(/a*/), "".split(/x/), "a b".split(/ /y));
show("a,b".split(/,|$/), "a,b,c".split(/(,)/, 2), "😀a".split(/(?:)/u), "aXa".match(/a|/g), "ab".search(/b/g));
show([..."a1b2".matchAll(/\d/g)].map((match) => match.index), String(new RegExp("/\n[/]")), RegExp.escape("a.b c"));
show(attempt(() => new RegExp("(")), attempt(() => new RegExp("a", "gg")), attempt(() => "a".replaceAll(/a/, "")));

const sticky = /a/y;
sticky.lastIndex = 1;
show("aab".replace(sticky, "x"), sticky.lastIndex, sticky.test("aab"), sticky.lastIndex);

// What a fast path assumes changes while it runs.
const reused = /\d/g;
show("1a2".replace(reused, (digit) => digit + reused.exec("78")), reused.lastIndex);
show("1a2".replace(reused, (digit) => (reused.compile("a", "g"), `[${digit}]`)), reused.source);
const frozenLater = /a/g;
show("aa".replace(frozenLater, () => (Object.freeze(frozenLater), "b")), attempt(() => "aa".match(frozenLater)));
const hijacked = /a/;
show(hijacked.test({ toString: () => ((hijacked.exec = () => null), "a") }));
const recompiled = /a/g;
recompiled.lastIndex = { valueOf: () => (recompiled.compile("b", "g"), 0) };
show(recompiled.exec("ab"));

const calls = [];
const { exec } = RegExp.prototype;
const patch = () => { RegExp.prototype.exec = function (text) { calls.push(this.lastIndex); return exec.call(this, text); }; };
const results = ["a-b-c".replace(/-/g, { toString: () => (patch(), "+") }), "a-b".split(/-/), "a-".match(/-/g)];
RegExp.prototype.exec = exec;
show(results, calls);
