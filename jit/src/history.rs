//! What has gone wrong with compiled code, so that it is not tried the same way again.

use std::cell::{Cell, RefCell};

use gbc_core::Code;
use gbc_core::code::{Compiled, Position};
use rustc_hash::{FxHashMap, FxHashSet};

/// Entries are keyed by cell id and never traced. One that outlives its function costs only speed, and all
/// are dropped when there are this many.
const MAX_ENTRIES: usize = 1 << 16;

#[derive(Default)]
pub struct History {
    /// How many times a guard has failed at an instruction, and the serial number at the last time.
    failures: RefCell<FxHashMap<(u32, Position), (u8, u32)>>,
    declined: RefCell<FxHashSet<u32>>,
    serial: Cell<u32>,
}
gbc_core::untraced!(History);

impl History {
    /// Numbers compiled code in the order in which it is built.
    pub fn next_serial(&self) -> u32 {
        self.serial.update(|serial| serial.wrapping_add(1));
        self.serial.get()
    }

    pub fn failures(&self, code: Code, position: Position) -> u8 {
        self.failures.borrow().get(&(code.id(), position)).map_or(0, |entry| entry.0)
    }

    /// Counts a failure only in code that was built knowing of the earlier ones: an inlined instruction
    /// fails in each of its copies, for one cause.
    pub fn note_failure(&self, code: Code, position: Position, compiled: Compiled) {
        let mut failures = self.failures.borrow_mut();
        if failures.len() >= MAX_ENTRIES {
            failures.clear();
        }
        let (count, last) = failures.entry((code.id(), position)).or_default();
        if compiled.serial > *last {
            (*count, *last) = (count.saturating_add(1), self.serial.get());
        }
    }

    pub fn is_declined(&self, code: Code) -> bool {
        self.declined.borrow().contains(&code.id())
    }

    pub fn decline(&self, code: Code) {
        let mut declined = self.declined.borrow_mut();
        if declined.len() >= MAX_ENTRIES {
            declined.clear();
        }
        declined.insert(code.id());
    }
}
