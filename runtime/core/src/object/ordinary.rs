//! The ordinary internal methods, which include what is special about arrays.

use crate::*;

/// `OrdinarySetWithOwnDescriptor`, once the property has been found or the prototype chain has ended.
pub fn set_found(
    vm: &Vm,
    found: Option<Property>,
    key: Key,
    value: Value,
    receiver: Value,
) -> Completion<bool> {
    match found {
        Some(Property { content: Content::Accessor { setter, .. }, .. }) => {
            return setter.map_or(Ok(false), |setter| vm.call(setter, receiver, &[value]).map(|_| true));
        }
        Some(property) if !property.is_writable() => return Ok(false),
        _ => {}
    }
    let Some(receiver) = receiver.as_object() else { return Ok(false) };
    match receiver.get_own_property(vm, key)? {
        Some(own) if own.is_writable() => {
            receiver.define_own_property(vm, key, &Descriptor { value: Some(value), ..Descriptor::default() })
        }
        Some(_) => Ok(false),
        None => receiver.create_data_property(vm, key, value),
    }
}

pub(super) fn push_indexes(
    vm: &Vm,
    keys: List<Key>,
    mut indexes: impl Iterator<Item = u32>,
) -> Completion<()> {
    indexes.try_for_each(|index| vm.poll().map(|()| keys.push(Key::index(index))))
}

impl Object {
    #[inline]
    fn array_with_length(self, vm: &Vm, key: Key) -> Option<Elements> {
        Value::from(self).as_array().filter(|_| key == vm.names.length)
    }

    /// `OrdinaryGetOwnProperty`
    #[inline]
    pub fn ordinary_get_own(self, vm: &Vm, key: Key) -> Option<Property> {
        if let Some(index) = key.as_index() {
            return self.elements(vm)?.property(index);
        }
        if let Some(array) = self.array_with_length(vm, key) {
            return Some(array.length_property());
        }
        self.own_slot(vm, key).map(|slot| Property::unpack(self.slot(slot.index), slot.attributes))
    }

    /// `OrdinaryDefineOwnProperty`, or `[[DefineOwnProperty]]` of an array.
    pub fn ordinary_define(self, vm: &Vm, key: Key, descriptor: &Descriptor) -> Completion<bool> {
        if let Some(array) = self.array_with_length(vm, key) {
            return array.define_length(vm, descriptor);
        }
        let extensible = self.shape().is_extensible();
        if let Some(index) = key.as_index() {
            let past_fixed_length = |array: Elements| {
                index >= array.len() && array.flags().contains(ElementsFlags::READ_ONLY_LENGTH)
            };
            let extensible = extensible && !Value::from(self).as_array().is_some_and(past_fixed_length);
            let Some(property) = descriptor.apply(extensible, self.ordinary_get_own(vm, key)) else {
                return Ok(false);
            };
            return self.define_indexed(vm, index, property).map(|()| true);
        }
        let slot = self.own_slot(vm, key);
        let current = slot.map(|slot| Property::unpack(self.slot(slot.index), slot.attributes));
        let Some(property) = descriptor.apply(extensible, current) else { return Ok(false) };
        let (stored, attributes) = property.pack(vm);
        match slot {
            Some(slot) => self.redefine_named(vm, key, slot, stored, attributes),
            None => self.add_named(vm, key, stored, attributes, Growth::Keyed),
        }
        Ok(true)
    }

    /// `OrdinaryDelete`
    pub fn ordinary_delete(self, vm: &Vm, key: Key) -> bool {
        let Some(property) = self.ordinary_get_own(vm, key) else { return true };
        if property.is_configurable() {
            match key.as_index() {
                Some(index) => self.elements(vm).into_iter().for_each(|elements| elements.remove(index)),
                None => self.own_slot(vm, key).into_iter().for_each(|slot| self.remove_named(vm, key, slot)),
            }
        }
        property.is_configurable()
    }

    /// `OrdinaryOwnPropertyKeys`, appended to `keys`.
    pub fn ordinary_own_keys(self, vm: &Vm, keys: List<Key>) -> Completion<()> {
        self.materialize_function(vm);
        if let Some(elements) = self.elements(vm) {
            elements.push_keys(vm, keys)?;
        }
        if self.kind() == Kind::Array {
            keys.push(vm.names.length);
        }
        let shape = self.shape();
        let named = (0..shape.slot_count()).filter_map(|slot| shape.entry(slot).0);
        named.clone().filter(|key| !key.is_symbol()).for_each(|key| keys.push(key));
        named.filter(|key| key.is_symbol() && !key.is_private()).for_each(|key| keys.push(key));
        Ok(())
    }

    /// `OrdinarySetPrototypeOf`, which `Object.prototype` refuses.
    pub fn ordinary_set_prototype(self, vm: &Vm, prototype: Option<Object>) -> bool {
        if prototype == self.prototype() {
            return true;
        }
        // Only an object that has been a prototype can lie further up, so building a long chain is linear.
        let reach = if self.shape().family.get().is_some() { usize::MAX } else { 1 };
        let mut chain = std::iter::successors(prototype, |object| object.prototype()).take(reach);
        let allowed = self.shape().is_extensible()
            && self.intrinsic() != Some(Intrinsic::ObjectPrototype)
            && !chain.any(|object| object == self);
        if allowed {
            self.replace_prototype(vm, prototype);
        }
        allowed
    }

    /// Restricts the ordinary properties all at once.
    pub fn ordinary_restrict(self, vm: &Vm, level: Integrity) {
        self.change_shape(vm, Step::Restrict(level));
        self.elements(vm).into_iter().for_each(|elements| elements.restrict(level));
        if level == Integrity::Frozen && self.has_flag(Self::WATCHED) {
            // Caches that add a property assume that no prototype has a read-only one of that name.
            let shape = self.shape();
            (0..shape.slot_count()).filter_map(|slot| shape.entry(slot).0).for_each(|key| vm.fire_key(key));
        }
    }
}
