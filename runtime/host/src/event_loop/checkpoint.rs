//! What follows each callback: ticks, microtasks, and the errors that nothing caught.

use std::collections::VecDeque;

use gbc_core::*;

traced! {
    struct Tick {
        callback: Object,
        arguments: Option<List>,
        context: Value,
    }
}

traced! {
    #[derive(Default)]
    pub(super) struct State {
        ticks: GcRefCell<VecDeque<Tick>>,
        /// The object through which `process` hears of errors and of the end. Absent until that is loaded.
        pub listener: Field<Option<Object>>,
    }
}

pub(super) fn queue_tick(vm: &Vm, callback: Object, arguments: &[Value]) {
    let arguments = (!arguments.is_empty()).then(|| List::collect(vm, arguments.iter().copied()));
    let (context, state) = (vm.async_context.get(), vm.extension::<State>());
    let added = [callback.cell(), arguments.cell(), context.cell()];
    let (count, room) = {
        let mut ticks = state.ticks.borrow_mut_adding(added);
        ticks.push_back(Tick { callback, arguments, context });
        (ticks.len(), ticks.capacity())
    };
    if count == room {
        vm.charge(count * size_of::<Tick>());
        vm.check_memory();
    }
}

/// Calls a method of the listener. It gives undefined if there is none.
pub fn notify(vm: &Vm, event: &str, arguments: &[Value]) -> Completion {
    let listener = vm.extension::<State>().listener.get();
    listener.map_or(Ok(Value::UNDEFINED), |listener| vm.invoke(listener, vm.key(event), arguments))
}

/// Offers an uncaught exception to the program, and throws it again if that does not take it.
pub fn report(vm: &Vm, thrown: Thrown) -> Completion<()> {
    let error = vm.catch(thrown)?;
    if notify(vm, "uncaught", &[error])?.to_boolean() { Ok(()) } else { Err(vm.throw(error)) }
}

/// Runs ticks and microtasks until there are none. It stops at a rejection that nothing handles, and gives
/// the reason.
pub fn checkpoint(vm: &Vm) -> Completion<Option<Value>> {
    drain(vm, Vm::take_unhandled_rejection)
}

/// [`checkpoint`] for a caller that may yet handle the rejections.
pub fn run_ticks_and_jobs(vm: &Vm) -> Completion<()> {
    drain(vm, |_| None).map(drop)
}

fn drain(vm: &Vm, next_rejection: fn(&Vm) -> Option<Data<Promise>>) -> Completion<Option<Value>> {
    let state = vm.extension::<State>();
    loop {
        let tick = state.ticks.borrow_mut_removing().pop_front();
        let result = match tick {
            Some(Tick { callback, arguments, context }) => {
                vm.async_context.set(context);
                let call = |arguments: &[Value]| vm.call(callback, Value::UNDEFINED, arguments).map(drop);
                vm.poll().and_then(|()| arguments.map_or_else(|| call(&[]), |list| list.with_slice(call)))
            }
            None => match vm.run_jobs() {
                Ok(()) if state.ticks.borrow().is_empty() => {
                    let Some(promise) = next_rejection(vm) else { return Ok(None) };
                    match notify(vm, "rejected", &[promise.result(), promise.into()]) {
                        Ok(is_handled) if !is_handled.to_boolean() => return Ok(Some(promise.result())),
                        result => result.map(drop),
                    }
                }
                result => result,
            },
        };
        result.or_else(|thrown| report(vm, thrown))?;
    }
}
