//! Rust functions, sync and async.

use std::cell::RefCell;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::task::Poll;

use futures_util::FutureExt;
use gbc_jit::{Engine, Error, Level, Result, Value};

use crate::{assert_fails, engine, eval};

fn expose(engine: &Engine, name: &str, function: Result<Value>) {
    engine.global().unwrap().set(name, function.unwrap()).unwrap();
}

/// Is woken from another thread.
async fn pause() {
    let mut has_started = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_started, true) {
            return Poll::Ready(());
        }
        let waker = context.waker().clone();
        std::thread::spawn(|| waker.wake());
        Poll::Pending
    })
    .await
}

#[test]
fn arguments_are_converted_and_checked() {
    let engine = engine();
    expose(&engine, "add", engine.function("add", |(a, b): (i32, Option<i32>)| Ok(a + b.unwrap_or(1))));
    expose(&engine, "count", engine.function("count", |all: Vec<Value>| Ok(all.len())));
    assert_eq!(
        eval::<[i32; 4]>(&engine, "[add(1), add(1, 2), add(1, 2, 'extra'), count(add, {})]"),
        [2, 3, 3, 2]
    );
    assert_fails(engine.eval("add(1, 'two')"), "TypeError: argument 2: invalid type: string \"two\"");
    assert_fails(engine.eval("add()"), "TypeError: argument 1");
    assert_eq!(eval::<String>(&engine, "add.name"), "add");
}

#[test]
fn errors_cross_in_both_directions() {
    let engine = engine();
    expose(&engine, "fail", engine.function("fail", |(): ()| Err::<(), _>(Error::host("from Rust"))));
    expose(&engine, "apply", engine.function("apply", |(callback,): (Value,)| callback.call(())));
    assert_eq!(eval::<String>(&engine, "try { fail() } catch (error) { error.message }"), "from Rust");
    assert!(eval::<bool>(
        &engine,
        "var own = {}; try { apply(() => { throw own }) } catch (error) { error === own }"
    ));
}

#[test]
fn jobs_wait_until_the_script_has_finished() {
    let engine = engine();
    expose(&engine, "apply", engine.function("apply", |(callback,): (Value,)| callback.call(())));
    expose(&engine, "wait", engine.function("wait", |(promise,): (Value,)| promise.wait()));
    engine
        .eval("var log = []; apply(() => queueMicrotask(() => log.push('job'))); log.push('script')")
        .unwrap();
    assert_eq!(eval::<[String; 2]>(&engine, "log"), ["script", "job"]);
    assert_fails(engine.eval("wait(Promise.resolve())"), "inside a host function");
}

#[test]
fn a_panic_skips_the_script_and_reaches_the_caller() {
    let engine = engine();
    expose(&engine, "explode", engine.function("explode", |(): ()| -> Result<()> { panic!("on purpose") }));
    let outcome =
        catch_unwind(AssertUnwindSafe(|| engine.eval("try { explode() } catch { var caught = true }")));
    assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"on purpose"));
    assert_eq!(eval::<Option<bool>>(&engine, "caught"), None);
}

#[test]
fn async_functions_run_together_and_settle_their_promises() {
    let engine = engine();
    let halve = |(number,): (u32,)| async move {
        pause().await;
        if number % 2 == 0 { Ok(number / 2) } else { Err(Error::host("odd")) }
    };
    expose(&engine, "halve", engine.async_function("halve", halve));
    engine.register_source("app:main", "export const half = await halve(await halve(8));").unwrap();
    assert_eq!(engine.import("app:main").unwrap().get("half").unwrap().to::<u32>().unwrap(), 2);
    let source = "Promise.all([2, 3, 'x'].map((n) => halve(n).then(String, (error) => error.name)))";
    assert_eq!(eval::<[String; 3]>(&engine, source), ["1", "Error", "TypeError"]);
    engine.eval("void halve(1)").unwrap();
    assert!(matches!(engine.run_until_idle(), Err(Error::UnhandledRejection(it)) if it.message == "odd"));
}

#[test]
fn an_async_function_can_await_the_script() {
    let engine = engine();
    let twice = |(step,): (Value,)| async move {
        pause().await;
        step.call((step.call((1,))?.settled().await?,))?.settled().await
    };
    expose(&engine, "twice", engine.async_function("twice", twice));
    assert_eq!(eval::<u32>(&engine, "twice((n) => twice(async (m) => n + m + await 1))"), 13);
    assert!(eval::<bool>(
        &engine,
        "var own = {}; twice(() => Promise.reject(own)).catch((error) => error === own)"
    ));
}

#[test]
fn several_waiters_share_an_engine() {
    let engine = engine();
    expose(&engine, "pause", engine.async_function("pause", |(): ()| pause().map(Ok)));
    let (slow, quick) = (
        engine.eval("pause().then(pause).then(() => 1)").unwrap(),
        engine.eval("pause().then(() => 2)").unwrap(),
    );
    let (slow, quick) =
        pollster::block_on(futures_util::future::try_join(slow.settled(), quick.settled())).unwrap();
    assert_eq!((slow.to::<u8>().unwrap(), quick.to::<u8>().unwrap()), (1, 2));
    assert!(matches!(engine.eval("new Promise(() => {})").unwrap().wait(), Err(Error::Stalled)));
}

#[test]
fn a_function_is_dropped_with_its_engine() {
    let (engine, state) = (engine(), Rc::new(()));
    let (captured, global) = (state.clone(), engine.global().unwrap());
    expose(
        &engine,
        "f",
        engine.function("f", move |(): ()| Ok((Rc::strong_count(&captured), global.clone()))),
    );
    drop(engine);
    assert_eq!(Rc::strong_count(&state), 1);
}

#[test]
fn the_console_is_opt_in() {
    assert_eq!(
        eval::<String>(&engine(), "[typeof console, typeof gc, typeof $262].join()"),
        "undefined,undefined,undefined"
    );
    let lines = Rc::new(RefCell::new(Vec::new()));
    let sink = lines.clone();
    let engine = Engine::builder()
        .console(move |level, text| sink.borrow_mut().push((level, text.to_owned())))
        .build()
        .unwrap();
    engine.eval("console.warn('%d items', 2, [1])").unwrap();
    assert_eq!(lines.take(), [(Level::Warn, "2 items [ 1 ]".into())]);
}
