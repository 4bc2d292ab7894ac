//! Lookups on an object that the optimising compiler knows.

use super::plan;
use crate::*;

impl Vm {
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
