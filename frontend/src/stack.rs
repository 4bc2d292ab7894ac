//! Native stack for the recursive passes.

use std::cell::Cell;

thread_local! {
    static FOREIGN_ROOM: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Lets `compile` run on a stack other than the thread's own, whose bounds only the caller knows. At least `room`
/// bytes of it must be free.
pub fn on_foreign_stack<R>(room: usize, compile: impl FnOnce() -> R) -> R {
    FOREIGN_ROOM.set(Some(room));
    let result = compile();
    FOREIGN_ROOM.set(None);
    result
}

pub(crate) fn ensure<R>(size: usize, passes: impl FnOnce() -> R) -> R {
    let room = FOREIGN_ROOM.take().or_else(stacker::remaining_stack);
    if room.is_some_and(|room| room >= size) { passes() } else { stacker::grow(size, passes) }
}
