//! Internal methods that a class of objects overrides.

use crate::*;

/// Each method gets the object whose data `self` is, and defaults to the ordinary behaviour. The object's
/// [`Kind`] says for which keys the methods are asked; private keys never reach them.
pub trait Exotic {
    fn get_prototype_of(&self, _vm: &Vm, object: Object) -> Completion<Option<Object>> {
        Ok(object.prototype())
    }

    fn set_prototype_of(&self, vm: &Vm, object: Object, prototype: Option<Object>) -> Completion<bool> {
        Ok(object.ordinary_set_prototype(vm, prototype))
    }

    fn is_extensible(&self, _vm: &Vm, object: Object) -> Completion<bool> {
        Ok(object.shape().is_extensible())
    }

    fn prevent_extensions(&self, vm: &Vm, object: Object) -> Completion<bool> {
        object.ordinary_restrict(vm, Integrity::NotExtensible);
        Ok(true)
    }

    fn get_own_property(&self, vm: &Vm, object: Object, key: Key) -> Completion<Option<Property>> {
        Ok(object.ordinary_get_own(vm, key))
    }

    fn define_own_property(
        &self,
        vm: &Vm,
        object: Object,
        key: Key,
        descriptor: &Descriptor,
    ) -> Completion<bool> {
        object.ordinary_define(vm, key, descriptor)
    }

    fn has_property(&self, vm: &Vm, object: Object, key: Key) -> Completion<bool> {
        match (self.get_own_property(vm, object, key)?, object.prototype()) {
            (None, Some(parent)) => parent.has_property(vm, key),
            (own, _) => Ok(own.is_some()),
        }
    }

    fn get(&self, vm: &Vm, object: Object, key: Key, receiver: Value) -> Completion {
        match (self.get_own_property(vm, object, key)?, object.prototype()) {
            (Some(own), _) => own.content.read(vm, receiver),
            (None, Some(parent)) => parent.get_with_receiver(vm, key, receiver),
            (None, None) => Ok(Value::UNDEFINED),
        }
    }

    fn set(&self, vm: &Vm, object: Object, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        match (self.get_own_property(vm, object, key)?, object.prototype()) {
            (None, Some(parent)) => parent.set_with_receiver(vm, key, value, receiver),
            (own, _) => set_found(vm, own, key, value, receiver),
        }
    }

    fn delete(&self, vm: &Vm, object: Object, key: Key) -> Completion<bool> {
        Ok(object.ordinary_delete(vm, key))
    }

    /// Appends the own keys to `keys`, which is empty.
    fn own_keys(&self, vm: &Vm, object: Object, keys: List<Key>) -> Completion<()> {
        object.ordinary_own_keys(vm, keys)
    }

    /// For a `CallableExotic` object.
    fn call(&self, vm: &Vm, object: Object, _this: Value, _args: &[Value]) -> Completion {
        Err(vm.not_a("function", object.into()))
    }

    fn is_constructor(&self) -> bool {
        false
    }

    fn construct(&self, vm: &Vm, object: Object, _args: &[Value], _new_target: Object) -> Completion<Object> {
        Err(vm.not_a("constructor", object.into()))
    }

    /// The target of a proxy. Throws if it has been revoked.
    fn proxy_target(&self, _vm: &Vm) -> Completion<Option<Object>> {
        Ok(None)
    }

    /// The scope and slot that `key` of a module namespace will always read, if that is settled.
    fn variable(&self, _key: Key) -> Option<(Scope, u32)> {
        None
    }
}

impl Object {
    /// The variable that a property of a module namespace stands for.
    #[inline]
    pub fn exported_variable(self, key: Key) -> Option<(Scope, u32)> {
        (self.kind() == Kind::Exotic).then(|| self.exotic()?.variable(key))?
    }

    #[inline]
    pub(crate) fn exotic(&self) -> Option<&dyn Exotic> {
        (Kind::IndexExotic..=Kind::CallableExotic)
            .contains(&self.kind())
            .then(|| self.dynamic_data()?.exotic())?
    }

    /// The methods that handle `key`, unless that is an ordinary property.
    #[inline]
    pub(crate) fn exotic_for(&self, vm: &Vm, key: Key) -> Option<&dyn Exotic> {
        self.exotic().filter(|_| self.kind().intercepts(vm, key))
    }

    /// The target of a proxy. Throws if it has been revoked.
    pub fn proxy_target(self, vm: &Vm) -> Completion<Option<Object>> {
        self.exotic().map_or(Ok(None), |exotic| exotic.proxy_target(vm))
    }
}

impl Kind {
    /// Whether objects of this kind may treat `key` in a way that their shape does not tell.
    #[inline]
    pub fn intercepts(self, vm: &Vm, key: Key) -> bool {
        match self {
            Kind::Exotic | Kind::CallableExotic => !key.is_private(),
            Kind::IndexExotic => key.as_index().is_some(),
            _ => self.is_typed_array() && super::typed_array::is_numeric_key(vm, key),
        }
    }
}
