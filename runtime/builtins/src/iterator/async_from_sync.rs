//! The async iterators that `for await` makes of ordinary ones.

use gbc_core::members::*;
use gbc_core::*;

use super::ASYNC_ITERATOR_PROTOTYPE;
use crate::support::{Outcome, Task, await_in, receiver, rejected_promise};

traced! {
    struct Adapter {
        inner: Iteration,
    }
}
impl ObjectData for Adapter {}

static PROTOTYPE: Blueprint = Blueprint::object(&[&[
    method("next", 1, |vm, this, args| respond(vm, this, args, next)),
    method("return", 1, |vm, this, args| respond(vm, this, args, r#return)),
    method("throw", 1, |vm, this, args| respond(vm, this, args, throw)),
]])
.inherits(&ASYNC_ITERATOR_PROTOTYPE);

/// <https://tc39.es/ecma262/#sec-createasyncfromsynciterator>
pub fn create(vm: &Vm, iterator: Object, next: Value) -> Object {
    vm.new_data(vm.built_in(&PROTOTYPE), Adapter { inner: Iteration::new(iterator, next) }).object()
}

/// Passes on at most one argument, and turns an exception into a rejection.
#[inline]
fn respond(vm: &Vm, this: Value, args: Args, body: fn(&Vm, Iteration, &[Value]) -> Completion) -> Completion {
    let inner = receiver::<Adapter>(vm, this, "Async-from-Sync Iterator")?.inner;
    body(vm, inner, &args.all()[..args.len().min(1)]).or_else(|thrown| rejected_promise(vm, thrown))
}

/// <https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.next>
fn next(vm: &Vm, inner: Iteration, args: &[Value]) -> Completion {
    await_result(vm, vm.call(inner.next, inner.iterator, args)?, Some(inner))
}

/// <https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.return>
fn r#return(vm: &Vm, inner: Iteration, args: &[Value]) -> Completion {
    match inner.iterator.get_method(vm, vm.names.r#return)? {
        Some(method) => await_result(vm, vm.call(method, inner.iterator, args)?, None),
        None => vm
            .promise_resolve(vm.iterator_result(args.first().copied().unwrap_or_default(), true).into())
            .map(Value::from),
    }
}

/// <https://tc39.es/ecma262/#sec-%asyncfromsynciteratorprototype%.throw>
fn throw(vm: &Vm, inner: Iteration, args: &[Value]) -> Completion {
    match inner.iterator.get_method(vm, vm.names.throw)? {
        Some(method) => await_result(vm, vm.call(method, inner.iterator, args)?, Some(inner)),
        None => inner
            .close(vm)
            .and_then(|()| Err(vm.type_error("The iterator does not provide a 'throw' method"))),
    }
}

traced! {
    struct AwaitedValue {
        promise: Data<Promise>,
        done: bool,
        close_on_rejection: Option<Iteration>,
    }
}

/// <https://tc39.es/ecma262/#sec-asyncfromsynciteratorcontinuation>
fn await_result(vm: &Vm, result: Value, close_on_rejection: Option<Iteration>) -> Completion {
    let result = vm.require_iterator_result(result)?;
    let (done, value) = (result.get(vm, vm.names.done)?.to_boolean(), result.get(vm, vm.names.value)?);
    let close_on_rejection = close_on_rejection.filter(|_| !done);
    let task = vm.manage(AwaitedValue { promise: vm.new_promise(), done, close_on_rejection });
    await_in(vm, task, value)
        .map_err(|thrown| close_on_rejection.map_or(thrown, |inner| inner.close_after(vm, thrown)))?;
    Ok(task.promise.into())
}

impl Task for AwaitedValue {
    fn resume(task: Gc<Managed<Self>>, vm: &Vm, outcome: Outcome) -> Completion<()> {
        if let Some(inner) = task.close_on_rejection.filter(|_| outcome.is_err()) {
            inner.close_quietly(vm)?;
        }
        Capability::Direct { promise: task.promise }
            .complete(vm, outcome.map(|value| vm.iterator_result(value, task.done).into()))
    }
}
