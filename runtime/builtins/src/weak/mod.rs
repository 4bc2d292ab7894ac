//! The objects that refer to others without keeping them alive. They let go only in a full collection.

pub mod map;
pub mod reference;
pub mod registry;
pub mod set;

use std::hash::Hash;

use gbc_core::*;
use rustc_hash::FxHashMap;

/// <https://tc39.es/ecma262/#sec-canbeheldweakly>. `what` names the value in the TypeError.
#[inline]
fn require_holdable(vm: &Vm, value: Value, what: &str) -> Completion {
    if value.is_object() || value.as_symbol().is_some_and(|symbol| !symbol.is_registered()) {
        return Ok(value);
    }
    Err(vm.type_error(format_args!("Invalid value used as {what}: {}", value.describe())))
}

pub(crate) fn survives(tracer: &Tracer, value: Value) -> bool {
    value.as_cell().is_none_or(|cell| tracer.is_marked(cell))
}

/// Also gives back the room that the dead entries took.
pub(crate) fn retain_live<K: Eq + Hash, V>(table: &mut FxHashMap<K, V>, is_live: impl Fn(&K, &V) -> bool) {
    table.retain(|key, value| is_live(key, value));
    table.shrink_to(table.len() * 4);
}

/// A table whose values live only as long as their keys.
#[derive(Default)]
struct Ephemerons(GcRefCell<FxHashMap<Value, Value>>);

impl Ephemerons {
    #[inline]
    fn get(&self, key: Value) -> Option<Value> {
        self.0.borrow().get(&key).copied()
    }

    #[inline]
    fn insert(&self, vm: &Vm, key: Value, value: Value) {
        if self.0.borrow_mut_adding([key, value]).insert(key, value).is_none() {
            vm.charge(2 * size_of::<(Value, Value)>());
            vm.check_memory();
        }
    }

    fn remove(&self, key: Value) -> bool {
        self.0.borrow_mut_removing().remove(&key).is_some()
    }
}

impl Trace for Ephemerons {
    fn trace(&self, tracer: &mut Tracer) {
        match tracer.collection() {
            Collection::Minor => self.0.trace(tracer),
            Collection::Full => tracer.visit_weak(self),
        }
    }
}

impl Weak for Ephemerons {
    fn trace_ephemerons(&self, tracer: &mut Tracer) {
        tracer.count_entries::<(Value, Value)>(self.0.borrow().len());
        for (key, value) in
            self.0.borrow().iter().filter_map(|(key, value)| key.as_cell().zip(value.as_cell()))
        {
            tracer.visit_ephemeron(key, value);
        }
    }

    fn forget_dead(&self, tracer: &Tracer) {
        retain_live(&mut self.0.borrow_mut_removing(), |&key, _| survives(tracer, key));
    }
}
