// Each case first runs on good input until it is hot, so that machine code is what meets the bad input.
function check(run, good, bad) {
  for (let i = 0; i < 3000; i++) run(good);
  try {
    run(bad);
  } catch (error) {
    console.log(error.message);
  }
}

const named = { name: "Ada" };
const method = { mapp() {} };

check((user) => user.profile.name, { profile: named }, {});
check((user) => { user.profile.name = "Ada"; }, { profile: named }, { profile: null });
check((user) => user.name, named, undefined);
check((rows) => rows[0].name, [named], []);
check((rows) => rows[1], [1, 2], null);
check((rows) => { rows[1] = 0; }, [1, 2], undefined);
check((table) => { const key = "na" + "me"; return table[key]; }, named, null);
check((api) => api.load().name, { load: () => named }, { load() {} });
check((options) => { const { name } = options; return name; }, named, undefined);
check((input) => { const name = input.profile.name; return name; }, { profile: named }, {});
check((input) => { let local = input; return (() => local.name)(); }, named, null);
check((owner) => ({ owner, read() { return this.owner.name; } }).read(), named, undefined);
check((list) => { for (const item of list) item.name; }, [named], [null]);

check((items) => items.mapp(), method, []);
check((items) => items.mapp(items ? 1 : 2), method, []);
check((callback) => callback(), () => {}, 1);
check((callback) => callback(...[1]), () => {}, 1);
check((input) => { var captured; captured = input; return (() => captured())(); }, () => {}, {});
check((Shape) => new Shape(), class {}, () => {});
check((source) => { for (const item of source); }, [], 5);
check((source) => { const [first] = source.rows; return first; }, { rows: [] }, {});
check((source) => [...source], [], {});

// Either branch may have given the value, so neither is named.
check((pair) => (pair.left ? pair.first : pair.second).name, { second: named }, { left: true, second: named });

// What goes wrong inside a built-in is not the fault of the expression that led there.
check((entries) => new Map(entries), [], 5);
check((source) => { for (const item of source); }, [], { [Symbol.iterator]: Object.fromEntries.bind(null, 5) });
const thenable = Object.defineProperty({}, "then", { get: Promise.prototype.catch.bind(undefined) });
check((promise) => promise.then, {}, thenable);
