//! The server runtime in an embedded engine.

use std::time::Duration;

use gbc_jit::{Builder, Engine, Error, Permissions};

use crate::{assert_fails, engine, eval};

fn with_runtime() -> Builder {
    Engine::builder().gc_stress(true).server_runtime(Permissions::default())
}

#[test]
fn an_engine_has_none_of_it_unless_it_asks() {
    let engine = engine();
    assert_eq!(eval::<String>(&engine, "typeof process + typeof setTimeout"), "undefinedundefined");
    assert_fails(engine.import("node:fs"), "no such built-in module");
}

#[test]
fn timers_and_host_futures_share_the_loop() {
    let engine = with_runtime().build().unwrap();
    let double = engine.async_function("double", |(number,): (i32,)| async move { Ok(number * 2) });
    engine.global().unwrap().set("double", double.unwrap()).unwrap();
    let program = "new Promise((resolve) => setTimeout(resolve, 1, 5)).then(double)
        .then((number) => new Promise((resolve) => setImmediate(resolve, number + 1)))";
    assert_eq!(eval::<i32>(&engine, program), 11);
    assert_eq!(eval::<i32>(&engine, program), 11);
}

#[test]
fn an_exit_ends_the_script_and_not_the_host() {
    let engine = with_runtime().arguments(["7"]).build().unwrap();
    let result = engine.run_source("main.js", "setInterval(() => process.exit(process.argv[2]))");
    assert!(matches!(result, Err(Error::Exit(7))), "{result:?}");
    engine.run_until_idle().unwrap();
}

#[test]
fn the_loop_goes_on_after_an_uncaught_exception() {
    let engine = with_runtime().build().unwrap();
    engine
        .eval("setImmediate(() => { throw new Error('first') }); setImmediate(() => (globalThis.ran = true))")
        .unwrap();
    assert_fails(engine.run_until_idle(), "first");
    engine.run_until_idle().unwrap();
    assert!(eval::<bool>(&engine, "ran"));
}

#[test]
fn an_interrupt_wakes_a_waiting_engine() {
    let engine = with_runtime().build().unwrap();
    engine.eval("setTimeout(() => {}, 1e7)").unwrap();
    let handle = engine.interrupt_handle();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(20));
        handle.interrupt();
    });
    assert!(matches!(engine.run_until_idle(), Err(Error::Interrupted)));
    engine.run_until_idle().unwrap();
}

#[test]
fn what_waits_for_the_loop_counts_towards_the_memory_limit() {
    for call in ["process.nextTick(Object)", "setImmediate(Object)", "setTimeout(Object, 1e6)"] {
        let engine = Engine::builder().server_runtime(Permissions::default()).max_memory(4 << 20);
        let result = engine.build().unwrap().eval(&format!("for (;;) {call}"));
        assert!(matches!(result, Err(Error::OutOfMemory)), "{call}: {result:?}");
    }
}
