//! Timeouts, the memory limit, interrupts and native stack.

use std::time::Duration;

use gbc_jit::{Engine, Error, Tier, Value};

use crate::{assert_fails, eval};

#[test]
fn a_timeout_ends_one_call() {
    let engine = Engine::builder().timeout(Duration::from_millis(250)).build().unwrap();
    let swallow = engine.function("swallow", |(callback,): (Value,)| Ok(callback.call(()).is_ok())).unwrap();
    let hang = engine.async_function("hang", |(): ()| std::future::pending::<gbc_jit::Result<()>>()).unwrap();
    assert!(matches!(swallow.call((engine.eval("() => { for (;;); }").unwrap(),)), Err(Error::Timeout)));
    assert!(matches!(hang.call(()).unwrap().wait(), Err(Error::Timeout)));
    engine.run_until_idle().unwrap();
    assert_eq!(eval::<u8>(&engine, "1 + 1"), 2);
}

#[test]
fn a_terminated_module_stays_failed() {
    let engine = Engine::new().unwrap();
    let handle = engine.interrupt_handle();
    let stop = engine.function("stop", move |(): ()| {
        handle.interrupt();
        Ok(())
    });
    engine.global().unwrap().set("stop", stop.unwrap()).unwrap();
    engine.register_source("app:loop", "stop(); for (;;);").unwrap();
    assert!(matches!(engine.import("app:loop"), Err(Error::Interrupted)));
    assert_fails(engine.import("app:loop"), "terminated");
}

#[test]
fn another_thread_can_interrupt_running_and_waiting() {
    let engine = Engine::new().unwrap();
    let handle = engine.interrupt_handle();
    let hang = engine.async_function("hang", move |(): ()| {
        let handle = handle.clone();
        async move {
            std::thread::spawn(move || handle.interrupt());
            std::future::pending::<gbc_jit::Result<()>>().await
        }
    });
    assert!(matches!(hang.unwrap().call(()).unwrap().wait(), Err(Error::Interrupted)));
    let handle = engine.interrupt_handle();
    std::thread::spawn(move || handle.interrupt());
    assert!(matches!(engine.eval("for (;;) try { for (;;); } catch {}"), Err(Error::Interrupted)));

    let handle = engine.interrupt_handle();
    drop(engine);
    handle.interrupt();
}

#[test]
fn an_engine_recovers_from_the_memory_limit() {
    for tier in [Tier::Interpreter, Tier::Jit, Tier::Auto] {
        let engine = Engine::builder().tier(tier).max_memory(16 << 20).build().unwrap();
        for source in ["for (const all = [];;) all.push({ all })", "new ArrayBuffer(1 << 30)"] {
            assert!(matches!(engine.eval(source), Err(Error::OutOfMemory)), "{source}");
            engine.collect_garbage().unwrap();
            assert_eq!(eval::<u8>(&engine, "[1, 2].length"), 2);
        }
    }
}

#[test]
fn scripts_need_little_of_the_thread_stack() {
    let run = || {
        let engine = Engine::new().unwrap();
        let apply = engine.function("apply", |(callback,): (Value,)| callback.call((&callback,))).unwrap();
        engine.global().unwrap().set("apply", apply).unwrap();
        assert_fails(engine.eval("apply((self) => apply(self))"), "RangeError");
        assert_fails(engine.eval("(function f() { eval('[[[[[[f()]]]]]]') })()"), "RangeError");
        assert_fails(engine.eval(&format!("0{}", "+a".repeat(500_000))), "Error");
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}
