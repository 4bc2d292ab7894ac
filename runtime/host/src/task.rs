//! Work that finishes later, and the promises for it.
//!
//! A future lives outside the heap, so it must hold no value: use a [`Root`].

use gbc_core::*;

use crate::Root;
use crate::event_loop::EventLoop;

/// Runs `future` on the engine's thread, and then settles the promise with what `settle` gives or throws. The
/// program stays alive meanwhile.
pub fn spawn<T: 'static>(
    vm: &Vm,
    future: impl Future<Output = T> + 'static,
    settle: impl FnOnce(&Vm, T) -> Completion + 'static,
) -> Completion {
    let (promise, event_loop) = (vm.new_promise(), EventLoop::of(vm));
    let (root, hold) = (Root::new(vm, promise), event_loop.hold());
    event_loop.clone().spawn(vm, async move {
        let output = future.await;
        event_loop.resumed().await;
        event_loop.call(|vm| {
            let promise = root.get(vm).data::<Promise>().expect("the root is of the promise");
            Capability::Direct { promise }.complete(vm, vm.outcome(settle(vm, output))?)
        });
        drop(hold);
    })?;
    Ok(promise.into())
}

/// [`spawn`] for work that blocks, which runs on a pool of threads.
pub fn spawn_blocking<T: Send + 'static>(
    vm: &Vm,
    work: impl FnOnce() -> T + Send + 'static,
    settle: impl FnOnce(&Vm, T) -> Completion + 'static,
) -> Completion {
    let running = EventLoop::of(vm).runtime(vm)?.spawn_blocking(work);
    spawn(vm, running, |vm, result| settle(vm, result.map_err(|error| vm.error(ErrorKind::Error, &error))?))
}
