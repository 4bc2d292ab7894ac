//! `Array.fromAsync`, as a state machine that stops at each `Await`.

use std::cell::Cell;

use gbc_core::*;

use super::create_result;
use super::like::ArrayLike;
use crate::iterator::async_from_sync;
use crate::support::{Outcome, Task, await_in, optional_callable, reaction, rejected_promise};

traced! {
    enum Source {
        Iterator { iterator: Object, next: Value },
        Indexed { object: Object, length: u64 },
    }
}

/// What is being awaited.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// An iterator result or an element.
    Item,
    Mapped,
    /// The result of the iterator's `return`, after a failure.
    Closed,
}

traced! {
    struct Collector {
        promise: Data<Promise>,
        source: Source,
        result: Object,
        mapper: Option<Object>,
        mapper_this: Value,
        count: Cell<u64>,
        stage: Cell<Stage>,
        failure: Field<Value>,
    }
}

type Handle = Gc<Managed<Collector>>;

/// <https://tc39.es/ecma262/#sec-array.fromasync>
pub fn from_async(vm: &Vm, this: Value, args: Args) -> Completion {
    match begin(vm, this, args) {
        Ok(task) => reject_on_error(vm, task, request(vm, task)).map(|()| task.promise.into()),
        Err(thrown) => rejected_promise(vm, thrown),
    }
}

fn begin(vm: &Vm, this: Value, args: Args) -> Completion<Handle> {
    let (items, mapper) = (args.get(0), optional_callable(vm, args.get(1))?);
    let asynchronous = items.get_method(vm, vm.symbols.async_iterator)?;
    let method =
        if asynchronous.is_some() { asynchronous } else { items.get_method(vm, vm.symbols.iterator)? };
    let (result, source) = match method {
        Some(method) => {
            let result = create_result(vm, this, None)?;
            let Iteration { iterator, mut next } = Iteration::from_method(vm, items, method)?;
            let mut iterator = iterator.to_object(vm)?;
            if asynchronous.is_none() {
                iterator = async_from_sync::create(vm, iterator, next);
                next = iterator.get(vm, vm.names.next)?;
            }
            (result, Source::Iterator { iterator, next })
        }
        None => {
            let ArrayLike { object, length } = ArrayLike::of(vm, items)?;
            (create_result(vm, this, Some(length))?, Source::Indexed { object, length })
        }
    };
    Ok(vm.manage(Collector {
        promise: vm.new_promise(),
        source,
        result: result.object,
        mapper,
        mapper_this: args.get(2),
        count: 0.into(),
        stage: Stage::Item.into(),
        failure: Field::default(),
    }))
}

impl Collector {
    fn result(&self) -> ArrayLike {
        ArrayLike { object: self.result, length: self.count.get() }
    }

    fn finish(&self, vm: &Vm) -> Completion<()> {
        self.result().set_length(vm, self.count.get())?;
        self.promise.resolve(vm, self.result.into())
    }
}

impl Task for Collector {
    fn resume(task: Handle, vm: &Vm, outcome: Outcome) -> Completion<()> {
        let outcome = outcome.map_err(|reason| vm.throw(reason));
        let progress = match task.stage.get() {
            Stage::Item => outcome.and_then(|item| receive(vm, task, item)),
            Stage::Mapped => {
                outcome.map_or_else(|thrown| close(vm, task, thrown), |mapped| store(vm, task, mapped))
            }
            Stage::Closed => Err(vm.throw(task.failure.get())),
        };
        reject_on_error(vm, task, progress)
    }
}

fn reject_on_error(vm: &Vm, task: Handle, progress: Completion<()>) -> Completion<()> {
    progress.or_else(|thrown| vm.catch(thrown).map(|reason| task.promise.reject(vm, reason)))
}

fn request(vm: &Vm, task: Handle) -> Completion<()> {
    let item = match task.source {
        Source::Iterator { iterator, next } => vm.call(next, iterator, &[])?,
        Source::Indexed { length, .. } if task.count.get() == length => return task.finish(vm),
        Source::Indexed { object, length } => ArrayLike { object, length }.get(vm, task.count.get())?,
    };
    task.stage.set(Stage::Item);
    await_in(vm, task, item)
}

fn receive(vm: &Vm, task: Handle, item: Value) -> Completion<()> {
    let value = match task.source {
        Source::Iterator { .. } => vm.unpack_iterator_result(item)?,
        Source::Indexed { .. } => Some(item),
    };
    let Some(value) = value else { return task.finish(vm) };
    let Some(mapper) = task.mapper else { return store(vm, task, value) };
    task.stage.set(Stage::Mapped);
    let mapped = vm.call(mapper, task.mapper_this, &[value, task.count.get().into()]);
    mapped.and_then(|mapped| await_in(vm, task, mapped)).or_else(|thrown| close(vm, task, thrown))
}

fn store(vm: &Vm, task: Handle, value: Value) -> Completion<()> {
    if let Err(thrown) = task.result().define(vm, task.count.get(), value) {
        return close(vm, task, thrown);
    }
    task.count.set(task.count.get() + 1);
    request(vm, task)
}

/// `AsyncIteratorClose` for the pending exception.
fn close(vm: &Vm, task: Handle, thrown: Thrown) -> Completion<()> {
    let Source::Iterator { iterator, .. } = task.source else { return Err(thrown) };
    task.failure.set(vm.catch(thrown)?);
    task.stage.set(Stage::Closed);
    let call = |method| vm.promise_resolve(vm.call(method, iterator, &[])?);
    match Value::from(iterator)
        .get_method(vm, vm.names.r#return)
        .and_then(|method| method.map(call).transpose())
    {
        Ok(Some(closing)) => closing.subscribe(vm, reaction(task)),
        _ => return Err(vm.throw(task.failure.get())),
    }
    Ok(())
}
