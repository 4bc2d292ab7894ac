//! Lookups on an object or a shape that the optimising compiler knows.

use gbc_bytecode::Opcode;

use super::{CacheEntry, plan};
use crate::*;

impl Vm {
    /// The entry that the cache of an instruction would learn for `receiver`: a primitive, or a shape, of which
    /// `witness` may be an object.
    pub fn planned_entry(
        &self,
        opcode: Opcode,
        receiver: Value,
        witness: Option<Object>,
        key: Key,
    ) -> Option<CacheEntry> {
        let Some(shape) = receiver.as_cell().and_then(Gc::downcast::<ShapeData>) else {
            return plan::get(self, receiver, key).filter(|_| opcode == Opcode::GetProp);
        };
        let subject = || plan::Subject::of_shape(self, shape, witness, key);
        let entry = match opcode {
            Opcode::GetProp => plan::get_from(self, subject()?, key),
            Opcode::SetProp => plan::set_in(self, subject()?, key, Growth::Named),
            Opcode::DefineProp => plan::define(self, subject()?, key),
            Opcode::GetPrivate => plan::own_entry(shape, shape.find(key)?),
            Opcode::SetPrivate => plan::set_private(shape, shape.find(key)?),
            Opcode::DefinePrivate if shape.find(key).is_none() => plan::define_private(self, shape, key),
            _ => None,
        };
        entry.inspect(|entry| entry.remember(self))
    }
    /// Where `key` is found from `object`, for as long as the watch is intact. It watches the object, which
    /// makes a dictionary of it.
    pub fn watched_lookup(&self, object: Object, key: Key) -> Option<(Option<(Object, Slot)>, KeyWatch)> {
        let found = plan::search(self, Some(object), key).filter(|_| key.as_index().is_none())?;
        Some((found, self.key_watch(key)))
    }

    /// The prototype of `object`, for as long as the watch is intact.
    pub fn watched_prototype(&self, object: Object) -> Option<(Option<Object>, KeyWatch)> {
        // Changing the prototype of a watched object fires every watch, and nothing else fires this one.
        (!object.kind().is_fully_exotic()).then(|| {
            object.watch(self);
            (object.prototype(), self.key_watch(self.symbols.prototype_link))
        })
    }
}
