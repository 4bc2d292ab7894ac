//! Rust functions that scripts can call.

use std::rc::{Rc, Weak};

use gbc_core::{self as js, Args, Capability, Completion, Native, NativeFunction, Promise, Vm, untraced};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Engine, Shared};
use crate::convert::{from_arguments, to_js};
use crate::{Result, Value};

type Body = dyn Fn(&Rc<Shared>, &Vm, &[js::Value]) -> Completion;

struct HostFunction {
    engine: Weak<Shared>,
    body: Box<Body>,
}
// The body can hold values only through handles, which are roots.
untraced!(HostFunction);

static HOST_FUNCTION: Native = Native::new("", 0, |vm, _, args: Args| {
    let function = args.captures::<HostFunction>();
    let engine = Shared::running(&function.engine);
    let result = engine.guard(vm, || (function.body)(&engine, vm, args.all()));
    // The body lives in the cell, which must outlast the call.
    std::hint::black_box(function);
    result
});

impl Engine {
    /// Makes a JavaScript function from a Rust one.
    ///
    /// The arguments are converted to `A`: a tuple, a `Vec` or `()`. A missing one is `undefined`, which an
    /// `Option` accepts, and one that does not fit is a `TypeError`. An `Err` is thrown. A panic ends the script
    /// and continues in the caller of the engine.
    ///
    /// ```
    /// let engine = gbc_jit::Engine::new()?;
    /// let repeat = engine.function("repeat", |(text, count): (String, Option<usize>)| Ok(text.repeat(count.unwrap_or(2))))?;
    /// engine.global()?.set("repeat", repeat)?;
    /// assert_eq!(engine.eval("repeat('ab')")?.to::<String>()?, "abab");
    /// # Ok::<(), gbc_jit::Error>(())
    /// ```
    pub fn function<A, R>(&self, name: &str, function: impl Fn(A) -> Result<R> + 'static) -> Result<Value>
    where
        A: DeserializeOwned,
        R: Serialize,
    {
        let body = move |engine: &Rc<Shared>, vm: &Vm, arguments: &[js::Value]| {
            complete(engine, vm, from_arguments(engine, vm, arguments)?.and_then(&function))
        };
        self.host_function(name, Box::new(body))
    }

    /// [`Self::function`] for a function that gives a future. The script gets a promise.
    ///
    /// The future is polled on the engine's thread, while the host waits for a promise, an import or idleness.
    pub fn async_function<A, R, F>(&self, name: &str, function: impl Fn(A) -> F + 'static) -> Result<Value>
    where
        A: DeserializeOwned,
        R: Serialize + 'static,
        F: Future<Output = Result<R>> + 'static,
    {
        let body = move |engine: &Rc<Shared>, vm: &Vm, arguments: &[js::Value]| {
            let promise = vm.new_promise();
            match from_arguments(engine, vm, arguments)
                .and_then(|parsed| parsed.map_err(|it| engine.throw(vm, it)))
            {
                Ok(parsed) => {
                    // In an array, since the script answers for this promise and the host does not.
                    let holder = engine.root(vm, vm.new_array(&[promise.into()]).into());
                    engine.tasks.spawn(Box::pin(settle(holder, function(parsed))));
                }
                Err(thrown) => promise.reject(vm, vm.catch(thrown)?),
            }
            Ok(promise.into())
        };
        self.host_function(name, Box::new(body))
    }

    fn host_function(&self, name: &str, body: Box<Body>) -> Result<Value> {
        self.0.enter(|vm| {
            let captures = Some(vm.manage(HostFunction { engine: Rc::downgrade(&self.0), body }).erase());
            let function = NativeFunction {
                captures,
                name: Some(vm.string(name)),
                ..NativeFunction::new(vm, &HOST_FUNCTION)
            };
            Ok(self.0.root(vm, vm.new_native(function).into()))
        })
    }
}

fn complete(engine: &Rc<Shared>, vm: &Vm, result: Result<impl Serialize>) -> Completion {
    to_js(engine, vm, &result.map_err(|error| engine.throw(vm, error))?)
}

async fn settle<R: Serialize>(holder: Value, future: impl Future<Output = Result<R>>) -> Result<()> {
    let result = match future.await {
        Err(error) if error.is_termination() => return Err(error),
        result => result,
    };
    let engine = holder.engine()?;
    engine.enter(|vm| {
        let promise = holder.root.get(vm).get(vm, js::Key::index(0))?.data::<Promise>();
        let outcome = vm.outcome(complete(&engine, vm, result))?;
        promise.map_or(Ok(()), |promise| Capability::Direct { promise }.complete(vm, outcome))
    })
}
