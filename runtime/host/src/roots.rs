//! Handles that keep values alive from outside the heap: in futures, and in the embedder's hands.

use std::cell::RefCell;
use std::rc::Rc;

use gbc_core::{GcRefCell, Trace, Tracer, Value, Vm};

/// An estimate of the timer, future or handle that holds a root.
const HOLDER_SIZE: usize = 96;

#[derive(Default)]
struct Table {
    values: GcRefCell<Vec<Value>>,
    released: Rc<RefCell<Vec<usize>>>,
    free: RefCell<Vec<usize>>,
}

impl Trace for Table {
    fn trace(&self, tracer: &mut Tracer) {
        self.values.trace(tracer);
        tracer.count_owned(HOLDER_SIZE * (self.values.borrow().len() - self.free.borrow().len()));
    }
}

impl Table {
    fn clear_released(&self) {
        for slot in self.released.borrow_mut().drain(..) {
            self.values.borrow_mut_removing()[slot] = Value::UNDEFINED;
            self.free.borrow_mut().push(slot);
        }
    }
}

/// Keeps a value alive. It may be dropped outside the engine or by the collector, so that only notes its
/// slot.
pub struct Root {
    slot: usize,
    released: Rc<RefCell<Vec<usize>>>,
}

impl Root {
    pub fn new(vm: &Vm, value: impl Into<Value>) -> Self {
        let (table, value) = (vm.extension::<Table>(), value.into());
        table.clear_released();
        let mut values = table.values.borrow_mut_adding([value]);
        let slot = table.free.borrow_mut().pop().unwrap_or(values.len());
        if slot == values.len() {
            values.push(value)
        } else {
            values[slot] = value
        }
        Self { slot, released: table.released.clone() }
    }

    /// `vm` must be the one that it was made in.
    pub fn get(&self, vm: &Vm) -> Value {
        vm.extension::<Table>().values.borrow()[self.slot]
    }

    /// Lets go of the values whose roots have been dropped.
    pub fn clear_released(vm: &Vm) {
        vm.extension::<Table>().clear_released();
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        self.released.borrow_mut().push(self.slot);
    }
}
