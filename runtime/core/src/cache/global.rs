//! Reading and writing global names.

use super::{PropertySite, plan};
use crate::*;

impl Vm {
    /// The object that has the global `key` as an own data property, with that property's slot. From now on
    /// the key's watch covers the answer.
    pub fn global_slot(&self, key: Key) -> Option<(Object, Slot, KeyWatch)> {
        let (holder, slot) = [self.global_lexicals(), self.global()].into_iter().find_map(|holder| {
            holder.watch(self);
            Some((holder, holder.own_slot(self, key)?))
        })?;
        let is_usable = !slot.attributes.contains(Attributes::ACCESSOR)
            && holder.slot(slot.index) != Value::UNINITIALIZED;
        is_usable.then(|| (holder, slot, self.key_watch(key)))
    }

    /// The slot of a script's top-level `let`, `const` or `class`. Throws while it is uninitialised.
    fn lexical_slot(&self, key: Key) -> Completion<Option<Slot>> {
        let slot = self.global_lexicals().own_slot(self, key);
        if slot.is_some_and(|slot| self.global_lexicals().slot(slot.index) == Value::UNINITIALIZED) {
            return Err(self.uninitialized(key));
        }
        Ok(slot)
    }

    #[cold]
    pub fn uninitialized(&self, name: Key) -> Thrown {
        self.reference_error(format_args!("Cannot access '{name}' before initialization"))
    }

    #[cold]
    pub(crate) fn not_defined(&self, name: Key) -> Thrown {
        self.reference_error(format_args!("{name} is not defined"))
    }
}

impl PropertySite {
    #[inline(always)]
    pub fn cached_global(&self, vm: &Vm) -> Option<Value> {
        self.first().load_held(vm)
    }

    #[inline(always)]
    pub fn store_cached_global(&self, vm: &Vm, value: Value) -> bool {
        self.first().store_held(vm, value)
    }

    fn cache_global(&self, vm: &Vm, key: Key, is_cacheable: impl Fn(Object, Slot) -> bool) {
        if let Some((holder, slot, _)) =
            vm.global_slot(key).filter(|&(holder, slot, _)| is_cacheable(holder, slot))
        {
            plan::held_entry(vm, Kind::NO_SHAPE, holder, slot, key)
                .into_iter()
                .for_each(|entry| self.first.set(entry));
        }
    }

    /// The `GetGlobal` instruction.
    #[inline(never)]
    pub fn get_global(&self, vm: &Vm, key: Key, or_undefined: bool) -> Completion {
        if let Some(value) = self.cached_global(vm) {
            return Ok(value);
        }
        self.cache_global(vm, key, |_, _| true);
        match vm.lexical_slot(key)? {
            Some(slot) => Ok(vm.global_lexicals().slot(slot.index)),
            None if vm.global().has_property(vm, key)? => vm.global().get(vm, key),
            None if or_undefined => Ok(Value::UNDEFINED),
            None => Err(vm.not_defined(key)),
        }
    }

    /// The `SetGlobal` instruction.
    #[inline(never)]
    pub fn set_global(&self, vm: &Vm, key: Key, value: Value, strict: bool) -> Completion<()> {
        if self.store_cached_global(vm, value) {
            return Ok(());
        }
        match vm.lexical_slot(key)? {
            Some(slot) if slot.attributes.contains(Attributes::WRITABLE) => {
                vm.global_lexicals().replace_named(vm, key, slot, value)
            }
            Some(_) => return Err(vm.type_error("Assignment to constant variable.")),
            None if strict && !vm.global().has_property(vm, key)? => return Err(vm.not_defined(key)),
            None => Value::from(vm.global()).set_uncached(vm, key, value, strict)?,
        }
        self.cache_global(vm, key, |holder, slot| plan::is_freely_writable(holder.shape(), slot));
        Ok(())
    }
}
