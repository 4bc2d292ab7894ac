//! Iterator helper objects: generators whose bodies are written in Rust.

use std::cell::Cell;

use gbc_core::members::*;
use gbc_core::*;

use super::ITERATOR_PROTOTYPE;
use crate::support::receiver;

/// The body of a helper. It is not used again once it has thrown, ended or been closed.
pub trait Body: Trace + 'static {
    fn step(&self, vm: &Vm) -> Completion<Option<Value>>;
    /// Closes the iterators that it has open.
    fn close(&self, vm: &Vm) -> Completion<()>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Start,
    Yielded,
    Running,
    Done,
}

type Action<'a> = &'a mut dyn FnMut(&dyn Body) -> Completion<Option<Value>>;

/// Recovers a body from its cell.
#[derive(Clone, Copy)]
struct Downcast(fn(Gc<Header>, Action) -> Completion<Option<Value>>);
untraced!(Downcast);

traced! {
    struct Helper {
        state: Cell<State>,
        body: Gc<Header>,
        with_body: Downcast,
    }
}
impl ObjectData for Helper {}

static HELPER_PROTOTYPE: Blueprint =
    Blueprint::object(&[&[iterator_next(step), method("return", 0, r#return), tag("Iterator Helper")]])
        .inherits(&ITERATOR_PROTOTYPE);

pub fn new_helper<T: Body>(vm: &Vm, body: T) -> Completion {
    let with_body = Downcast(|cell, run| cell.downcast::<T>().map_or(Ok(None), |body| run(&**body)));
    let helper = Helper { state: State::Start.into(), body: vm.manage(body).erase(), with_body };
    Ok(vm.new_data(vm.built_in(&HELPER_PROTOTYPE), helper).into())
}

/// Runs `action` unless the helper is done, which it becomes unless that gives a value.
#[inline]
fn run(
    vm: &Vm,
    this: Value,
    mut action: impl FnMut(&dyn Body, &Cell<State>) -> Completion<Option<Value>>,
) -> Completion<Option<Value>> {
    let helper = receiver::<Helper>(vm, this, "Iterator Helper")?;
    match helper.state.get() {
        State::Running => return Err(vm.type_error("Generator is already running")),
        State::Done => return Ok(None),
        State::Start | State::Yielded => {}
    }
    let result = helper.with_body.0(helper.body, &mut |body| action(body, &helper.state));
    helper.state.set(if matches!(result, Ok(Some(_))) { State::Yielded } else { State::Done });
    result
}

/// <https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.next>
fn step(vm: &Vm, this: Value) -> Completion<Option<Value>> {
    run(vm, this, |body, state| {
        state.set(State::Running);
        body.step(vm)
    })
}

/// <https://tc39.es/ecma262/#sec-%iteratorhelperprototype%.return>
fn r#return(vm: &Vm, this: Value, _: Args) -> Completion {
    run(vm, this, |body, state| {
        state.set(if state.get() == State::Start { State::Done } else { State::Running });
        body.close(vm).map(|()| None)
    })?;
    Ok(vm.iterator_result(Value::UNDEFINED, true).into())
}

traced! {
    /// Holds an iterator record, or none.
    #[derive(Default)]
    pub struct OpenIterator {
        iterator: Field<Value>,
        next: Field<Value>,
    }
}

impl From<Iteration> for OpenIterator {
    fn from(iteration: Iteration) -> Self {
        Self { iterator: Field::new(iteration.iterator), next: Field::new(iteration.next) }
    }
}

impl OpenIterator {
    /// A record that is done when there is none.
    pub fn get(&self) -> Iteration {
        Iteration { iterator: self.iterator.get(), next: self.next.get() }
    }

    pub fn set(&self, iteration: Iteration) {
        self.iterator.set(iteration.iterator);
        self.next.set(iteration.next);
    }

    pub fn is_open(&self) -> bool {
        !self.iterator.get().is_undefined()
    }

    /// Lets go of the iterator if `result` says that it has ended or thrown.
    #[inline]
    fn track<T>(&self, result: Completion<Option<T>>) -> Completion<Option<T>> {
        if !matches!(result, Ok(Some(_))) {
            self.iterator.set(Value::UNDEFINED);
        }
        result
    }

    /// `IteratorStepValue`
    #[inline]
    pub fn step(&self, vm: &Vm) -> Completion<Option<Value>> {
        self.track(self.get().step(vm))
    }

    /// `IteratorStep` of an open iterator, which does not read the value. Says whether there was one.
    pub fn skip(&self, vm: &Vm) -> Completion<bool> {
        let result = vm.call(self.next.get(), self.iterator.get(), &[]);
        let done = result.and_then(|result| vm.require_iterator_result(result)?.get(vm, vm.names.done));
        self.track(done.map(|done| (!done.to_boolean()).then_some(()))).map(|more| more.is_some())
    }

    /// `IteratorClose`
    pub fn close(&self, vm: &Vm) -> Completion<()> {
        self.track(self.get().close(vm).map(|()| None::<()>)).map(drop)
    }
}

/// Closes `iteration` after something that went as `earlier` did, whose exception takes precedence.
pub fn close_after(vm: &Vm, earlier: Completion<()>, iteration: Iteration) -> Completion<()> {
    earlier.map_err(|thrown| iteration.close_after(vm, thrown)).and_then(|()| iteration.close(vm))
}
