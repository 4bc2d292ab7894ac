//! Getting and setting properties: first from a cache, then by the specification.

use super::site::{find_shared, insert_shared};
use super::{Action, CacheEntry, PropertySite, plan};
use crate::*;

#[inline(always)]
fn get_with(vm: &Vm, entry: CacheEntry, receiver: Value) -> Option<Completion> {
    match entry.load(vm, receiver) {
        Some(value) => Some(Ok(value)),
        None => entry.accessor(vm, receiver, |pair| pair.getter).map(|getter| vm.call(getter, receiver, &[])),
    }
}

#[inline(always)]
fn set_with(vm: &Vm, entry: CacheEntry, receiver: Value, value: Value) -> Option<Completion<()>> {
    if entry.store(vm, receiver, value) {
        return Some(Ok(()));
    }
    entry
        .accessor(vm, receiver, |pair| pair.setter)
        .map(|setter| vm.call(setter, receiver, &[value]).map(drop))
}

impl Value {
    /// `GetV`
    #[inline(never)]
    pub fn get(self, vm: &Vm, key: Key) -> Completion {
        match key.as_index() {
            _ if self.is_nullish() => Err(self.refused_get(vm, key)),
            Some(index) => self.get_index(vm, index),
            None => self.get_named(vm, key),
        }
    }

    #[cold]
    #[inline(never)]
    fn refused_get(self, vm: &Vm, key: Key) -> Thrown {
        vm.type_error(crate::frame::no_properties(self, ("read", "reading"), format_args!("'{key}'")))
    }

    /// `GetV` for a key that is not an index. If `self` is undefined or null, it blames the current instruction.
    #[inline(always)]
    pub fn get_named(self, vm: &Vm, key: Key) -> Completion {
        self.get_shared(vm, key).map_or_else(|| self.get_named_slowly(vm, key), Ok)
    }

    /// What the shared cache can answer with no call, and so with no stack frame.
    #[inline(always)]
    pub(crate) fn get_shared(self, vm: &Vm, key: Key) -> Option<Value> {
        find_shared(&vm.shared_caches().gets, self.as_object()?.shape_id(), key)?.load(vm, self)
    }

    /// `HasProperty` of an object for a key that is not an index, if that can be cached.
    #[inline]
    pub(crate) fn has_shared(self, vm: &Vm, key: Key) -> Option<bool> {
        let cached = find_shared(&vm.shared_caches().gets, self.shape_id(), key);
        let entry = cached.filter(|entry| entry.shape_id() == self.shape_id() && entry.is_intact(vm));
        Some(entry.or_else(|| self.share_get(vm, key))?.action() != Action::Missing)
    }

    #[inline(never)]
    fn share_get(self, vm: &Vm, key: Key) -> Option<CacheEntry> {
        plan::get(vm, self, key).inspect(|&entry| insert_shared(vm, &vm.shared_caches().gets, key, entry))
    }

    #[inline(never)]
    fn get_named_slowly(self, vm: &Vm, key: Key) -> Completion {
        let exported = self.as_object().and_then(|object| object.exported_variable(key));
        if let Some(value) = exported.map(|(scope, slot)| scope.get(slot)).filter(|value| !value.is_unset()) {
            return Ok(value);
        }
        // A primitive's shape does not say which realm's prototype it has.
        if !self.is_object() && vm.realm() != vm.main_realm() {
            return self.get_uncached(vm, key);
        }
        let cached = find_shared(&vm.shared_caches().gets, self.shape_id(), key);
        cached.and_then(|entry| get_with(vm, entry, self)).unwrap_or_else(|| self.get_and_share(vm, key))
    }

    #[inline(never)]
    fn get_and_share(self, vm: &Vm, key: Key) -> Completion {
        let entry = self.share_get(vm, key);
        entry.and_then(|entry| get_with(vm, entry, self)).unwrap_or_else(|| self.get_uncached(vm, key))
    }

    pub(crate) fn get_uncached(self, vm: &Vm, key: Key) -> Completion {
        if let Some(string) = self.as_string() {
            if key == vm.names.length {
                return Ok(string.len().into());
            }
            if let Some(unit) = key.as_index().and_then(|index| string.chars().get(index as usize)) {
                return Ok(vm.unit_string(unit).into());
            }
        }
        match self.as_object().or_else(|| vm.primitive_prototype(self)) {
            Some(object) => object.get_with_receiver(vm, key, self),
            None => Err(vm.bad_base(self, ("read", "reading"), format_args!("'{key}'"))),
        }
    }

    /// `PutValue` of a property reference. A refusal throws only if `strict`.
    #[inline]
    pub fn set(self, vm: &Vm, key: Key, value: Value, strict: bool) -> Completion<()> {
        match key.as_index() {
            Some(index) => self.set_index(vm, index, value, strict),
            None => self.set_named(vm, key, value, strict, Growth::Keyed),
        }
    }

    #[inline(never)]
    fn set_named(self, vm: &Vm, key: Key, value: Value, strict: bool, growth: Growth) -> Completion<()> {
        let table = &vm.shared_caches().sets;
        if let Some(done) =
            find_shared(table, self.shape_id(), key).and_then(|entry| set_with(vm, entry, self, value))
        {
            return done;
        }
        let entry = self.as_object().and_then(|object| plan::set(vm, object, key, growth));
        let entry = entry.inspect(|&entry| insert_shared(vm, table, key, entry));
        entry
            .and_then(|entry| set_with(vm, entry, self, value))
            .unwrap_or_else(|| self.set_uncached(vm, key, value, strict))
    }

    pub(crate) fn set_uncached(self, vm: &Vm, key: Key, value: Value, strict: bool) -> Completion<()> {
        let object = match self.as_object() {
            Some(object) => object,
            None if self.is_nullish() => {
                return Err(vm.bad_base(self, ("set", "setting"), format_args!("'{key}'")));
            }
            None => self.to_object(vm)?,
        };
        if object.set_with_receiver(vm, key, value, self)? || !strict {
            Ok(())
        } else {
            Err(vm.refused_assignment(self, key))
        }
    }
}

impl Vm {
    #[cold]
    pub(crate) fn refused_assignment(&self, receiver: Value, key: Key) -> Thrown {
        let found = receiver
            .as_object()
            .map(|object| object.chain().find_map(|holder| holder.ordinary_get_own(self, key)));
        let target = receiver.describe();
        self.type_error(match found {
            None => format!("Cannot create property '{key}' on {target}"),
            Some(Some(property)) if property.value().is_none() => {
                format!("Cannot set property {key} of {target} which has only a getter")
            }
            Some(None) if receiver.as_object().is_some_and(|object| !object.shape().is_extensible()) => {
                format!("Cannot add property {key}, object is not extensible")
            }
            Some(_) => format!("Cannot assign to read only property '{key}' of object '{target}'"),
        })
    }
}

impl PropertySite {
    /// The `GetProp` instruction.
    #[inline(never)]
    pub fn get(&self, vm: &Vm, receiver: Value, key: Key) -> Completion {
        if self.is_megamorphic() {
            return receiver.get_named(vm, key);
        }
        let cached = self.find(vm, receiver.shape_id()).and_then(|entry| entry.load(vm, receiver));
        cached.map_or_else(|| self.get_missed(vm, receiver, key), Ok)
    }

    #[inline(never)]
    fn get_missed(&self, vm: &Vm, receiver: Value, key: Key) -> Completion {
        if let Some(result) =
            self.find(vm, receiver.shape_id()).and_then(|entry| get_with(vm, entry, receiver))
        {
            return result;
        }
        let entry = self.learn(vm, key, plan::get(vm, receiver, key));
        entry
            .and_then(|entry| get_with(vm, entry, receiver))
            .unwrap_or_else(|| receiver.get_uncached(vm, key))
    }

    /// Caches an entry, and gives it back if it may be used.
    fn learn(&self, vm: &Vm, key: Key, entry: Option<CacheEntry>) -> Option<CacheEntry> {
        if entry.is_none() {
            self.give_up();
        }
        entry.filter(|&entry| self.insert(vm, key, entry))
    }

    /// The `SetProp` instruction.
    #[inline(never)]
    pub fn set(&self, vm: &Vm, receiver: Value, key: Key, value: Value, strict: bool) -> Completion<()> {
        if self.is_megamorphic() {
            return receiver.set_named(vm, key, value, strict, Growth::Named);
        }
        if let Some(done) =
            self.find(vm, receiver.shape_id()).and_then(|entry| set_with(vm, entry, receiver, value))
        {
            return done;
        }
        let object = receiver.as_object();
        // The first store to a dictionary's slot must be reported; later ones can be cached.
        let is_first = |object: Object| {
            object.shape().find(key).is_some_and(|slot| {
                slot.attributes.contains(Attributes::WRITABLE)
                    && !plan::is_freely_writable(object.shape(), slot)
            })
        };
        let entry = match object.is_some_and(is_first) {
            true => None,
            false => self.learn(vm, key, object.and_then(|object| plan::set(vm, object, key, Growth::Named))),
        };
        entry
            .and_then(|entry| set_with(vm, entry, receiver, value))
            .unwrap_or_else(|| receiver.set_uncached(vm, key, value, strict))
    }

    /// Stores through the site's entry for `object`, or through a new one from `plan`.
    #[inline(always)]
    fn store(
        &self,
        vm: &Vm,
        object: Object,
        key: Key,
        value: Value,
        plan: impl Fn() -> Option<CacheEntry>,
    ) -> bool {
        let store = |entry: CacheEntry| entry.store(vm, object.into(), value);
        if self.is_megamorphic() {
            return plan().is_some_and(store);
        }
        (self.is_for(key) && self.find(vm, object.shape_id()).is_some_and(store))
            || self.learn(vm, key, plan()).is_some_and(store)
    }

    /// The `DefineProp` instruction.
    #[inline(never)]
    pub fn define(&self, vm: &Vm, receiver: Value, key: Key, value: Value) -> Completion<()> {
        let object = receiver.expect_object(vm)?;
        if self.store(vm, object, key, value, || plan::define(vm, plan::Subject::of(vm, object, key), key)) {
            Ok(())
        } else {
            object.define_field(vm, key, value)
        }
    }

    /// The `GetPrivate` instruction.
    #[inline(never)]
    pub fn get_private(&self, vm: &Vm, receiver: Value, key: Key) -> Completion {
        if let Some(value) = self
            .find(vm, receiver.shape_id())
            .filter(|_| self.is_for(key))
            .and_then(|entry| entry.load(vm, receiver))
        {
            return Ok(value);
        }
        let (object, slot) = private_slot(vm, receiver, key, "read")?;
        if !self.is_megamorphic() {
            self.learn(vm, key, plan::own_entry(object.shape(), slot));
        }
        Ok(object.slot(slot.index))
    }

    /// The `SetPrivate` instruction.
    #[inline(never)]
    pub fn set_private(&self, vm: &Vm, receiver: Value, key: Key, value: Value) -> Completion<()> {
        if self.is_for(key)
            && self.find(vm, receiver.shape_id()).is_some_and(|entry| entry.store(vm, receiver, value))
        {
            return Ok(());
        }
        let (object, slot) = private_slot(vm, receiver, key, "write")?;
        object.replace_named(vm, key, slot, value);
        if let Some(entry) = plan::set_private(object.shape(), slot) {
            self.learn(vm, key, Some(entry));
        }
        Ok(())
    }

    /// The `DefinePrivate` instruction.
    #[inline(never)]
    pub fn define_private(&self, vm: &Vm, receiver: Value, key: Key, value: Value) -> Completion<()> {
        let object = receiver.expect_object(vm)?;
        if object.shape().find(key).is_some() {
            return Err(vm.type_error(format_args!("Cannot initialize {key} twice on the same object")));
        }
        if !self.store(vm, object, key, value, || plan::define_private(vm, object.shape(), key)) {
            object.put_private(vm, key, value);
        }
        Ok(())
    }
}

fn private_slot(vm: &Vm, receiver: Value, key: Key, verb: &str) -> Completion<(Object, Slot)> {
    receiver.as_object().and_then(|object| Some((object, object.shape().find(key)?))).ok_or_else(|| {
        vm.type_error(format_args!(
            "Cannot {verb} private member {key} of an object whose class did not declare it"
        ))
    })
}
