function list(...all) { return new.target ? { all } : [this, ...all].join(""); }
for (const leading of [[], ["a"], ["a", "b"], [..."abcdefghi"]]) {
  const bound = list.bind("t", ...leading);
  console.log(bound(), bound(1), bound(1, 2), bound(..."123456789"), new bound(1).all.join(""));
}

function report(...all) { return [new.target?.name, this, all.length, all[0], all.at(-2), all.at(-1)]; }
let outer = report.bind("inner", "first");
for (let level = 0; level < 3000; level++) outer = outer.bind("ignored", level);
console.log(outer("last").join(), new outer("last")[0], Reflect.construct(outer, [], Map)[0]);

// Only the far end of this chain has a key.
let heir = { far: 1 };
for (let depth = 0; depth < 3; depth++) heir = Object.create(depth === 1 ? Object.assign(heir, { near: 1 }) : heir);
for (const key in heir) console.log(key);
