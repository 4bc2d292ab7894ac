//! Async generator objects, and their queues of requests.

use std::cell::Cell;

use gbc_core::members::*;
use gbc_core::*;

use super::{is_over, this_generator};
use crate::function::dynamic::ASYNC_GENERATOR_FUNCTION_PROTOTYPE;
use crate::iterator::ASYNC_ITERATOR_PROTOTYPE;
use crate::support::{Outcome, rejected_promise};

/// <https://tc39.es/ecma262/#sec-properties-of-asyncgenerator-prototype>
pub static ASYNC_GENERATOR_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &ASYNC_GENERATOR_FUNCTION_PROTOTYPE).with(Attributes::CONFIGURABLE),
    method("next", 1, |vm, this, args| enqueue(vm, this, ResumeMode::Next, args.get(0))),
    method("return", 1, |vm, this, args| enqueue(vm, this, ResumeMode::Return, args.get(0))),
    method("throw", 1, |vm, this, args| enqueue(vm, this, ResumeMode::Throw, args.get(0))),
    tag("AsyncGenerator"),
]])
.inherits(&ASYNC_ITERATOR_PROTOTYPE)
.known_as(Intrinsic::AsyncGeneratorPrototype);

traced! {
    struct Request {
        mode: Cell<ResumeMode>,
        value: Value,
        promise: Data<Promise>,
        later: Field<Option<Gc<Managed<Request>>>>,
    }
}

traced! {
    #[derive(Default)]
    struct Queue {
        first: Field<Option<Gc<Managed<Request>>>>,
        last: Field<Option<Gc<Managed<Request>>>>,
        /// A request is being served, so a new one only waits its turn.
        is_busy: Cell<bool>,
    }
}

fn queue_of(vm: &Vm, generator: Data<Coroutine>) -> Gc<Managed<Queue>> {
    generator.queue.get().and_then(Gc::downcast).unwrap_or_else(|| {
        let queue = vm.manage(Queue::default());
        generator.queue.set(Some(queue.erase()));
        queue
    })
}

/// <https://tc39.es/ecma262/#sec-asyncgeneratorenqueue>
fn enqueue(vm: &Vm, this: Value, mode: ResumeMode, value: Value) -> Completion {
    let generator = match this_generator(vm, this, true) {
        Ok(generator) => generator,
        Err(thrown) => return rejected_promise(vm, thrown),
    };
    let (queue, promise) = (queue_of(vm, generator), vm.new_promise());
    let request = Some(vm.manage(Request { mode: mode.into(), value, promise, later: Field::default() }));
    match queue.last.get() {
        Some(last) => last.later.set(request),
        None => queue.first.set(request),
    }
    queue.last.set(request);
    if !queue.is_busy.replace(true) {
        drain(vm, generator, queue)?;
    }
    Ok(promise.into())
}

/// Serves requests until one has to wait. <https://tc39.es/ecma262/#sec-asyncgeneratordrainqueue>
fn drain(vm: &Vm, generator: Data<Coroutine>, queue: Gc<Managed<Queue>>) -> Completion<()> {
    while let Some(request) = queue.first.get() {
        let result = match request.mode.get() {
            mode if !is_over(generator, mode) => vm.resume(generator, mode, request.value),
            ResumeMode::Next => Ok(Suspension::Return(Value::UNDEFINED)),
            ResumeMode::Throw => Err(vm.throw(request.value)),
            ResumeMode::Return => vm
                .await_value(request.value, Continuation(returned), generator.into())
                .map(|()| Suspension::Await),
        };
        if !answer(vm, queue, result)? {
            return Ok(());
        }
    }
    queue.is_busy.set(false);
    Ok(())
}

/// Settles the first request, unless it has to wait. <https://tc39.es/ecma262/#sec-asyncgeneratorcompletestep>
fn answer(vm: &Vm, queue: Gc<Managed<Queue>>, result: Completion<Suspension>) -> Completion<bool> {
    let outcome = match result {
        Ok(Suspension::Await) => return Ok(false),
        Ok(Suspension::Yield(value) | Suspension::YieldRaw(value)) => {
            Ok(vm.iterator_result(value, false).into())
        }
        Ok(Suspension::Return(value)) => Ok(vm.iterator_result(value, true).into()),
        Err(thrown) => Err(vm.catch(thrown)?),
    };
    if let Some(request) = queue.first.get() {
        queue.first.set(request.later.get());
        if queue.first.get().is_none() {
            queue.last.set(None);
        }
        Capability::Direct { promise: request.promise }.complete(vm, outcome)?;
    }
    Ok(true)
}

/// Takes the result of running the generator after an `await`.
pub fn resumed(vm: &Vm, generator: Data<Coroutine>, result: Completion<Suspension>) -> Completion<()> {
    let queue = queue_of(vm, generator);
    if answer(vm, queue, result)? { drain(vm, generator, queue) } else { Ok(()) }
}

/// <https://tc39.es/ecma262/#sec-asyncgeneratorawaitreturn>
fn returned(vm: &Vm, generator: Value, outcome: Outcome) -> Completion<()> {
    resumed(
        vm,
        vm.expect_coroutine(generator)?,
        outcome.map(Suspension::Return).map_err(|reason| vm.throw(reason)),
    )
}
