//! The table through which handles keep their values alive.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use gbc_core::{GcRefCell, Value, Vm, traced};

traced! {
    #[derive(Default)]
    struct Table {
        values: GcRefCell<Vec<Value>>,
    }
}

/// Tells one thrown value from every other in the process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Token(u64);

impl Token {
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A handle may be dropped outside the engine or by the collector, so it only notes its slot in `released`.
pub(crate) struct Root {
    slot: usize,
    released: Rc<RefCell<Vec<usize>>>,
}

impl Root {
    /// `vm` must be the one that it was made in.
    pub fn get(&self, vm: &Vm) -> Value {
        vm.extension::<Table>().values.borrow()[self.slot]
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        self.released.borrow_mut().push(self.slot);
    }
}

#[derive(Default)]
pub(super) struct Roots {
    released: Rc<RefCell<Vec<usize>>>,
    free: RefCell<Vec<usize>>,
}

impl Roots {
    pub fn add(&self, vm: &Vm, value: Value) -> Root {
        self.clear_released(vm);
        let table = vm.extension::<Table>();
        let mut values = table.values.borrow_mut_adding([value]);
        let slot = self.free.borrow_mut().pop().unwrap_or(values.len());
        if slot == values.len() {
            values.push(value)
        } else {
            values[slot] = value
        }
        Root { slot, released: self.released.clone() }
    }

    pub fn clear_released(&self, vm: &Vm) {
        if self.released.borrow().is_empty() {
            return;
        }
        let table = vm.extension::<Table>();
        for slot in self.released.borrow_mut().drain(..) {
            table.values.borrow_mut_removing()[slot] = Value::UNDEFINED;
            self.free.borrow_mut().push(slot);
        }
    }
}
