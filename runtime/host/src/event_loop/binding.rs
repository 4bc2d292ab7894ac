//! `native:loop`

use std::time::{Duration, Instant};

use gbc_core::members::*;
use gbc_core::*;

use super::EventLoop;
use super::checkpoint::{State, queue_tick};
use super::schedule::{Id, Job};
use crate::Root;
use crate::errors::coded;

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("schedule", 3, schedule),
    method("cancel", 1, cancel),
    method("setHeld", 2, set_held),
    method("nextTick", 1, next_tick),
    method("getContext", 0, |vm, _, _| Ok(vm.async_context.get())),
    method("setContext", 1, |vm, _, args| Ok(vm.async_context.replace(args.get(0)))),
    method("listen", 1, listen),
    method("exit", 1, exit),
]]);

/// `(callback, receiver, milliseconds)`, which gives an id. With no delay it is an immediate.
fn schedule(vm: &Vm, _: Value, args: Args) -> Completion {
    let event_loop = EventLoop::of(vm);
    event_loop.runtime(vm)?;
    let delay = args.get(2).as_number().map(|delay| Duration::from_millis((delay as u32).into()));
    let job = Job { callback: Root::new(vm, args.get(0)), receiver: Root::new(vm, args.get(1)) };
    let id = event_loop.schedule.borrow_mut().add(job, delay.map(|delay| Instant::now() + delay));
    event_loop.wake();
    Ok(Value::number(id as f64))
}

fn id(args: Args) -> Id {
    args.get(0).as_number().unwrap_or_default() as Id
}

fn cancel(vm: &Vm, _: Value, args: Args) -> Completion {
    let event_loop = EventLoop::of(vm);
    event_loop.schedule.borrow_mut().remove(id(args));
    event_loop.wake();
    Ok(Value::UNDEFINED)
}

fn set_held(vm: &Vm, _: Value, args: Args) -> Completion {
    let event_loop = EventLoop::of(vm);
    event_loop.schedule.borrow_mut().set_held(id(args), args.get(1).to_boolean());
    event_loop.wake();
    Ok(Value::UNDEFINED)
}

fn next_tick(vm: &Vm, _: Value, args: Args) -> Completion {
    let Some(callback) = args.get(0).as_object().filter(|callback| callback.is_callable()) else {
        let received = args.get(0).describe();
        let message = format!("The \"callback\" argument must be of type function. Received {received}");
        return Err(coded(vm, ErrorKind::Type, "ERR_INVALID_ARG_TYPE", message));
    };
    queue_tick(vm, callback, args.rest(1));
    Ok(Value::UNDEFINED)
}

fn listen(vm: &Vm, _: Value, args: Args) -> Completion {
    vm.extension::<State>().listener.set(args.get(0).as_object());
    Ok(Value::UNDEFINED)
}

fn exit(vm: &Vm, _: Value, args: Args) -> Completion {
    EventLoop::of(vm).exit.set(Some(args.get(0).to_int32(vm)?));
    Err(vm.terminate(Termination::Stopped))
}
