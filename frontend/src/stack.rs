//! Native stack for the recursive passes.

use std::cell::Cell;

thread_local! {
    static KNOWN_ROOM: Cell<usize> = const { Cell::new(0) };
}

/// Saves `compile` a stack of its own if `room` bytes will do. That many of the current one must be free.
pub fn with_stack_room<R>(room: usize, compile: impl FnOnce() -> R) -> R {
    KNOWN_ROOM.set(room);
    let result = compile();
    KNOWN_ROOM.set(0);
    result
}

pub(crate) fn ensure<R>(size: usize, passes: impl FnOnce() -> R) -> std::io::Result<R> {
    if KNOWN_ROOM.take() >= size { Ok(passes()) } else { gbc_heap::on_new_stack(size, passes) }
}
