//! Scripts that would take all the time, memory or stack that there is, in both tiers.

use std::time::Duration;

use gbc_jit::{Builder, Engine, Error, Tier};

use crate::{assert_fails, eval};

fn engines(limit: impl Fn(Builder) -> Builder) -> [Engine; 2] {
    [Tier::Interpreter, Tier::Jit].map(|tier| limit(Engine::builder().tier(tier)).build().unwrap())
}

/// Runs each source where it could note that it has been stopped, or that it has not.
fn assert_stopped(engine: &Engine, sources: &[&str], is_limit: fn(&Error) -> bool) {
    for source in sources {
        let result = engine.eval(&format!("(() => {{ try {{ {source} }} catch {{ noticed = true }} }})()"));
        assert!(result.as_ref().is_err_and(is_limit), "{source}: {result:?}");
        assert!(eval::<bool>(engine, "typeof noticed === 'undefined'"), "{source}");
    }
}

#[test]
fn an_interrupt_ends_whatever_runs() {
    let endless = [
        "try { for (;;); } finally { noticed = true }",
        "(function f(n) { return n && f(n - 1) + f(n - 1) })(99)",
        "(function f() { try { f() } finally { f() } })()",
        "(function f(n) { try { throw n } catch { if (n) f(n - 1), f(n - 1) } })(99)",
        "/(a*)*b/.test('a'.repeat(99))",
        "(function f() { Promise.resolve().then(f) })()",
        "const thenable = { then(resolve) { resolve(thenable) } }; Promise.resolve(thenable)",
        "Array.prototype.indexOf.call({ length: 2 ** 53 }, 1)",
        "Array.prototype.sort.call({ length: 2 ** 52 })",
        "let a = []; for (let i = 0; i < 60; i++) a = [a, a]; a.flat(99)",
        "Iterator.from({ next: Object }).drop(Infinity).next()",
        "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)",
    ];
    for engine in engines(|builder| builder) {
        let handle = engine.interrupt_handle();
        let arm = engine.function("arm", move |(): ()| {
            let handle = handle.clone();
            std::thread::spawn(move || (std::thread::sleep(Duration::from_millis(10)), handle.interrupt()));
            Ok(())
        });
        engine.global().unwrap().set("arm", arm.unwrap()).unwrap();
        for source in endless {
            assert_stopped(&engine, &[&format!("arm(); {source}")], |error| {
                matches!(error, Error::Interrupted)
            });
        }
    }
}

/// Building the whole graph of either would take minutes and gigabytes.
#[test]
fn the_compiler_gives_up_on_huge_graphs() {
    let engine = Engine::builder().tier(Tier::Jit).build().unwrap();
    let nest = format!("let i = 0; {} i++ {} i", "while (i < 99) {".repeat(1500), "}".repeat(1500));
    assert_eq!(eval::<u32>(&engine, &nest), 99);
    let each = |form: &str| (0..1000).map(|n| form.replace('#', &n.to_string())).collect::<String>();
    let (open, close) = ("for (let i = 0; i < 1; i++) {".repeat(30), "}".repeat(30));
    let wide = format!(
        "function f(o) {{ {} {open} {} {close} return 0 {} }}",
        each("let v# = 0;"),
        each("v# += o.x;"),
        each("+ v#")
    );
    assert_eq!(eval::<u32>(&engine, &format!("{wide} for (let n = 0; n < 4; n++) f({{ x: 2 }})")), 2000);
}

/// Each source calls `stop`, which requests an interrupt. A call of a built-in polls before it starts, so for those
/// `late(value)` makes the request while an argument is being converted.
fn assert_none_finishes(engine: &Engine, sources: &[&str]) {
    let handle = engine.interrupt_handle();
    let stop = engine.function("stop", move |(): ()| {
        handle.interrupt();
        Ok(())
    });
    engine.global().unwrap().set("stop", stop.unwrap()).unwrap();
    engine.eval("var late = value => ({ toString: () => (stop(), value) })").unwrap();
    for source in sources {
        let source = format!("{source}; noticed = true");
        assert_stopped(engine, &[&source], |error| matches!(error, Error::Interrupted));
    }
}

#[test]
fn a_loop_makes_no_lap_after_an_interrupt() {
    for engine in engines(|builder| builder) {
        assert_none_finishes(
            &engine,
            &["for (globalThis.laps = 0; laps < 40; laps++) if (laps === 9) stop()"],
        );
        assert!(eval::<u8>(&engine, "laps") <= 10);
    }
}

#[test]
fn work_that_cannot_poll_does_not_outlast_an_interrupt() {
    let long = [
        "stop(); large * large",
        "stop(); large / half",
        "stop(); large % half",
        "stop(); 3n ** 300000n",
        "RegExp(late(digits))",
        "Date.parse(late(digits.repeat(3)))",
        "large.toString(late(10))",
        "BigInt(late(digits))",
    ];
    for engine in engines(|builder| builder) {
        engine
            .eval("var half = 7n ** 100000n, large = half * half + 5n, digits = '1' + '0'.repeat(70000)")
            .unwrap();
        assert_none_finishes(&engine, &long);
        let results = "large / half === half && large % half === 5n && BigInt(digits) === 10n ** 70000n";
        assert!(eval::<bool>(&engine, &format!("{results} && BigInt('0x' + large.toString(16)) === large")));
        assert_eq!(eval::<u8>(&engine, "eval(' '.repeat(200000) + '7')"), 7);
    }
}

/// Each is a little longer than what is done in one piece.
const HUGE_VALUES: &str =
    "var n = 200001, plain = 'a'.repeat(n), spaces = ' '.repeat(n), accents = 'e\\u0301'.repeat(n),
        sharp = 'ß'.repeat(n), digits = 'a'.repeat(2 ** 23 + 4), zeros = Array(n).fill(0),
        escaped = JSON.stringify('\\t'), bytes = new Uint8Array(n), floats = new Float64Array(2 * n);";

#[test]
fn one_pass_over_a_huge_value_does_not_outlast_an_interrupt() {
    let passes = [
        "JSON.parse(late('[1]'))",
        "JSON.parse(late(escaped))",
        "JSON.stringify({ toJSON: () => (stop(), escaped) })",
        "encodeURI(late(plain))",
        "encodeURI(late(' '))",
        "decodeURI(late('%20'))",
        "escape(late(plain))",
        "unescape(late('%20'))",
        "digits.indexOf(late('ab'))",
        "digits.lastIndexOf(late('ab'))",
        "digits.split(late('ab'))",
        "stop(); for (var key in bytes) break",
        "plain.split(late(''))",
        "plain.replaceAll('a', late('b'))",
        "''.toUpperCase.call(late(plain))",
        "''.toUpperCase.call(late(sharp))",
        "accents.normalize(late('NFC'))",
        "plain.localeCompare(late(plain))",
        "''.trim.call(late(spaces))",
        "''.trimEnd.call(late(spaces))",
        "'a'.repeat(late(n))",
        "''.padEnd(late(n))",
        "Object.values({ get first() { stop() } })",
        "[late('b'), 'a'].sort()",
        "new Set(Object.defineProperty([0, 0], 0, { get: stop }))",
        "floats.fill(late(0))",
        "floats.fill(late(1))",
        "floats.set(bytes, late(0))",
        "floats.set(zeros, late(0))",
        "floats.copyWithin(late(1), 0)",
        "floats.with(late(0), 0)",
        "floats.join(late(''))",
        "floats.indexOf(7, late(0))",
        "floats.lastIndexOf(7, late(-1))",
        "floats.includes(NaN, late(0))",
        "bytes.toBase64({ get alphabet() { stop() } })",
        "Uint8Array.fromBase64(digits, { get alphabet() { stop() } })",
    ];
    for engine in engines(|builder| builder) {
        engine.eval(HUGE_VALUES).unwrap();
        assert_none_finishes(&engine, &passes);
    }
}

#[test]
fn pieces_add_up_to_the_whole() {
    let engine = Engine::new().unwrap();
    engine.eval(HUGE_VALUES).unwrap();
    engine
        .eval("var counted = Int32Array.from(Array(2 * n + 1).keys()); bytes.set(counted.subarray(0, n))")
        .unwrap();
    let truths = [
        "counted.toReversed().every((value, index) => value === 2 * n - index)",
        "counted.toReversed().sort().every((value, index) => value === index)",
        "counted.slice().copyWithin(1, 0).every((value, index) => value === Math.max(index - 1, 0))",
        "counted.slice().copyWithin(0, 1).every((value, index) => value === Math.min(index + 1, 2 * n))",
        "counted.indexOf(n) === n && counted.lastIndexOf(1) === 1",
        "floats.fill(1.5, 1, -1).indexOf(0, 1) === 2 * n - 1",
        "Uint8Array.fromBase64(bytes.toBase64()).toHex() === bytes.toHex()",
        "Uint8Array.fromHex(bytes.toHex()).every((value, index) => value === index % 256)",
        "'abc'.repeat(3 * n).replaceAll('abc', '') === ''",
        "(spaces + 'a b' + spaces).trim() === 'a b' && spaces.trim() === ''",
        "[-2, -1, 0, 1].map(shift => 4 * 196608 + shift).every(at => ['a', '€'].every(unit => {
            const text = unit.repeat(at) + 'xyz' + unit.repeat(at);
            return text.indexOf('xyz') === at && text.lastIndexOf('xyz') === at && text.indexOf('xyz', at + 1) < 0
        }))",
        "(digits + 'b').indexOf(plain + 'b') === digits.length - n && ('b' + digits).lastIndexOf('b' + plain) === 0",
        "(set => (set.delete(0), set.add(-1), set.size === 2 ** 18 && [...set].every(key => set.has(key))))
            (new Set(Array(2 ** 18).keys()))",
        "sharp.toUpperCase() === 'SS'.repeat(n) && accents.normalize() === 'é'.repeat(n)",
        "(plain + 'a').localeCompare(plain + 'B') < 0",
    ];
    for truth in truths {
        assert!(eval::<bool>(&engine, truth), "{truth}");
    }
}

#[test]
fn the_memory_limit_counts_every_kind() {
    let greedy = [
        "for (const all = [];;) all.push(new Uint8Array(1e5))",
        "new ArrayBuffer(1, { maxByteLength: 1e9 }).resize(1e9)",
        "for (const all = [];;) all.push('x'.repeat(1e5).toUpperCase())",
        "for (let text = 'ab';;) text += text",
        "'a'.repeat(2e4).replace(/a/g, `$'`)",
        "for (const all = [];;) all.push(1n << 800000n + BigInt(all.length))",
        "for (const all = [];;) all.push({ ['key' + all.length]: 1 })",
        "for (let sparse = [], index = 1e9;;) sparse[index++] = 1",
        "const keys = Array.from({ length: 999 }, () => [{}, 1]); for (const all = [];;) all.push(new WeakMap(keys))",
        "for (const registry = new FinalizationRegistry(Object);;) registry.register(registry, 1)",
        "for (;;) queueMicrotask(Object)",
        "for (const all = [];;) all.push(0.5)",
        "const text = `return '${'a'.repeat(5e4)}'`; for (const all = [];;) all.push(Function(text + ';' + all.length))",
        "eval('0;'.repeat(1e6))",
    ];
    for engine in engines(|builder| builder.max_memory(4 << 20)) {
        assert_stopped(&engine, &greedy, |error| matches!(error, Error::OutOfMemory));
    }
}

/// Each loop makes several times what the limit allows.
#[test]
fn what_is_dropped_is_collected() {
    let garbage = [
        (5_000, "new class { #x = i; m() { return this.#x } }().m()"),
        (2_000, "({ [long + i]: 1 })"),
        (2_000, "Object.create({ [long + i]: 1 })[long + i]"),
        (2_000, "Symbol.for(long + i)"),
        (1_000, "eval(`() => '${long + i}'`)()"),
        (1_000, "{ const f = eval(`() => ${i}`); f(); f(); f(); f() }"),
        (100, "new Uint8Array(1e5)"),
    ];
    for engine in engines(|builder| builder.max_memory(2 << 20)) {
        for (count, source) in garbage {
            let result =
                engine.eval(&format!("for (let i = 0, long = 'k'.repeat(4000); i < {count}; i++) {source}"));
            assert!(result.is_ok(), "{source}: {result:?}");
        }
    }
}

#[test]
fn depth_ends_in_a_range_error() {
    let nested =
        |start, wrapped| format!("var deep = {start}; for (let i = 0; i < 6e5; i++) deep = {wrapped};");
    let cases = [
        (
            String::new(),
            &[
                "(function f() { f() })()",
                "(function f() { try { throw 0 } catch { f() } })()",
                "JSON.parse('['.repeat(1e6))",
            ][..],
        ),
        (nested("[]", "[deep]"), &["JSON.stringify(deep)", "deep.join()", "deep.flat(Infinity)"]),
        (nested("Object", "new Proxy(deep, Math)"), &["deep()", "new deep", "Object.keys(deep)"]),
    ];
    for engine in engines(|builder| builder) {
        assert_eq!(eval::<u32>(&engine, "(function f(n) { return n && f(n - 1) + 1 })(9000)"), 9000);
        for (set_up, sources) in &cases {
            engine.eval(&format!("{set_up} undefined")).unwrap();
            sources.iter().for_each(|source| assert_fails(engine.eval(source), "RangeError"));
        }
    }
}

/// Each would take a minute or more if every step read all that came before.
#[test]
fn long_chains_and_long_functions_take_linear_time() {
    let engine = Engine::new().unwrap();
    let chain = "var root = {}, leaf = root; for (let i = 0; i < 3e5; i++) leaf = { __proto__: leaf };
        [Reflect.setPrototypeOf(root, leaf), Reflect.setPrototypeOf(leaf, leaf)].join()";
    assert_eq!(eval::<String>(&engine, chain), "false,false");
    let errors = "try { list[7].x } catch (error) { last = error.stack }\n".repeat(20_000);
    let last = eval::<String>(&engine, &format!("var list = [], last; {errors} last"));
    assert!(last.contains("list[7] is undefined") && last.contains(":20000:"), "{last}");
}

/// It would take minutes if each link needed a pass over the maps.
#[test]
fn a_chain_of_ephemerons_is_marked_at_once() {
    let engine = Engine::new().unwrap();
    let chain = "var maps = [new WeakMap, new WeakMap], first = {};
        for (let i = 0, key = first; i < 1e5; i++) maps[i % 2].set(key, { next: key = {} });";
    engine.eval(chain).unwrap();
    engine.collect_garbage().unwrap();
    let walk =
        "let i = 0; for (let key = first; maps[i % 2].has(key); i++) key = maps[i % 2].get(key).next; i";
    assert_eq!(eval::<u32>(&engine, walk), 100_000);
}

#[cfg(target_os = "linux")]
#[test]
fn dropped_engines_leave_nothing() {
    // Other tests would disturb the measurement, so it has a process of its own.
    let Ok(count) = std::env::var("GBC_ENGINE_COUNT") else {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        alone.args(["--exact", "runaways::dropped_engines_leave_nothing"]).env("GBC_ENGINE_COUNT", "500");
        let report = String::from_utf8(alone.output().unwrap().stdout).unwrap();
        return assert!(report.contains("1 passed"), "{report}");
    };
    let pages_after = |count: usize| {
        for _ in 0..count {
            let engine = Engine::builder().tier(Tier::Jit).build().unwrap();
            engine.global().unwrap().set("host", engine.function("host", |(): ()| Ok(1)).unwrap()).unwrap();
            assert_eq!(eval::<u8>(&engine, "const f = () => 1; f() + f() + f() + f() + host()"), 5);
        }
        let figures = std::fs::read_to_string("/proc/self/statm").unwrap();
        figures.split(' ').take(2).map(|pages| pages.parse().unwrap()).collect::<Vec<usize>>()
    };
    let (before, after) = (pages_after(50), pages_after(count.parse().unwrap()));
    assert!(
        before.iter().zip(&after).all(|(before, after)| *after < before + 100),
        "{before:?}, then {after:?}"
    );
}
