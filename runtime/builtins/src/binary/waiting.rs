//! `Atomics.wait`, `Atomics.waitAsync` and `Atomics.notify`, within one VM.

use std::cell::Cell;
use std::time::{Duration, Instant};

use gbc_core::*;

use super::atomics::Access;
use super::typed_array::View;

/// How often a blocked thread looks for an interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(5);

traced! {
    struct Waiter {
        buffer: Data<ArrayBuffer>,
        offset: usize,
        promise: Data<Promise>,
        deadline: Cell<Option<Instant>>,
    }
}

traced! {
    #[derive(Default)]
    struct Waiters {
        list: GcRefCell<Vec<Waiter>>,
    }
}

/// Resolves up to `limit` of the waiters that are `chosen` with `outcome`, oldest first, and counts them.
fn wake(vm: &Vm, outcome: &str, limit: usize, chosen: impl Fn(&Waiter) -> bool) -> usize {
    let waiters = vm.extension::<Waiters>();
    let mut count = 0;
    for waiter in waiters.list.borrow().iter().filter(|waiter| chosen(waiter)).take(limit) {
        waiter.promise.settle(vm, Ok(vm.string(outcome).into()));
        count += 1;
    }
    waiters.list.borrow_mut_removing().retain(|waiter| waiter.promise.state() == PromiseState::Pending);
    count
}

/// Resolves the `Atomics.waitAsync` promises whose time is up, and says when the next one's will be. The host's
/// event loop calls it.
pub fn expire_waiters(vm: &Vm) -> Option<Instant> {
    let now = Instant::now();
    wake(vm, "timed-out", usize::MAX, |waiter| waiter.deadline.get().is_some_and(|deadline| deadline <= now));
    vm.extension::<Waiters>().list.borrow().iter().filter_map(|waiter| waiter.deadline.get()).min()
}

fn waitable(vm: &Vm, array: Value) -> Completion<View> {
    let view = Some(View::of(vm, array)?)
        .filter(|view| matches!(view.kind(), Kind::Int32Array | Kind::BigInt64Array));
    view.ok_or_else(|| vm.type_error("Only an Int32Array or a BigInt64Array can be waited on"))
}

enum Wait {
    Over(&'static str),
    Until(Access, Option<Instant>),
}

/// The checks of <https://tc39.es/ecma262/#sec-dowait>.
fn begin(vm: &Vm, args: Args) -> Completion<Wait> {
    let view = waitable(vm, args.get(0))?;
    if !view.array.buffer.is_shared {
        return Err(vm.type_error("Only a view of a SharedArrayBuffer can be waited on"));
    }
    let access = Access::new(vm, view, args.get(1))?;
    let (expected, milliseconds) = (access.encode(vm, args.get(2))?, args.get(3).to_number(vm)?);
    Ok(if view.refreshed(vm)?.load(access.index) != expected {
        Wait::Over("not-equal")
    } else if milliseconds <= 0.0 {
        Wait::Over("timed-out")
    } else {
        let timeout = Duration::try_from_secs_f64(milliseconds / 1000.0).ok();
        Wait::Until(access, timeout.and_then(|timeout| Instant::now().checked_add(timeout)))
    })
}

/// <https://tc39.es/ecma262/#sec-atomics.wait>
pub(super) fn wait(vm: &Vm, _: Value, args: Args) -> Completion {
    let deadline = match begin(vm, args)? {
        Wait::Over(outcome) => return Ok(vm.string(outcome).into()),
        Wait::Until(_, deadline) => deadline,
    };
    while let Some(left) =
        deadline.map_or(Some(POLL_INTERVAL), |deadline| deadline.checked_duration_since(Instant::now()))
    {
        vm.poll()?;
        std::thread::sleep(left.min(POLL_INTERVAL));
    }
    Ok(vm.string("timed-out").into())
}

/// <https://tc39.es/ecma262/#sec-atomics.waitasync>
pub(super) fn wait_async(vm: &Vm, _: Value, args: Args) -> Completion {
    let value: Value = match begin(vm, args)? {
        Wait::Over(outcome) => vm.string(outcome).into(),
        Wait::Until(Access { view, index }, deadline) => {
            let promise = vm.new_promise();
            let waiter = Waiter {
                buffer: view.array.buffer,
                offset: view.offset(index),
                promise,
                deadline: deadline.into(),
            };
            vm.extension::<Waiters>().list.borrow_mut(vm).push(waiter);
            promise.into()
        }
    };
    let shape = vm.literal_shape([vm.key("async"), vm.names.value], 0);
    Ok(Object::with_shape(vm, shape, &[value.is_object().into(), value]).into())
}

/// <https://tc39.es/ecma262/#sec-atomics.notify>
pub(super) fn notify(vm: &Vm, _: Value, args: Args) -> Completion {
    let Access { view, index } = Access::new(vm, waitable(vm, args.get(0))?, args.get(1))?;
    let limit = if args.get(2).is_undefined() { usize::MAX } else { args.get(2).to_number(vm)? as usize };
    expire_waiters(vm);
    Ok(wake(vm, "ok", limit, |waiter| {
        waiter.buffer == view.array.buffer && waiter.offset == view.offset(index)
    })
    .into())
}
