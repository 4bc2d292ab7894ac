//! The objects that wrap primitives.

use super::ordinary::push_indexes;
use crate::*;

traced! {
    /// A Boolean, Number, String, Symbol or BigInt object.
    pub struct Wrapper {
        pub value: Value,
    }
}

impl ObjectData for Wrapper {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Vm {
    pub fn wrap(&self, value: Value, prototype: Option<Object>) -> Object {
        let Some(string) = value.as_string() else {
            return self.new_exotic(prototype, Kind::Data, Wrapper { value }).object();
        };
        let object = self.new_exotic(prototype, Kind::IndexExotic, Wrapper { value }).object();
        object.add_named(self, self.names.length, string.len().into(), Attributes::empty(), Growth::Named);
        object
    }

    /// The prototype through which a primitive finds its properties.
    #[inline]
    pub fn primitive_prototype(&self, value: Value) -> Option<Object> {
        Some(self.intrinsic(match value.unpack() {
            Unpacked::String(_) => Intrinsic::StringPrototype,
            Unpacked::Number(_) => Intrinsic::NumberPrototype,
            Unpacked::Boolean(_) => Intrinsic::BooleanPrototype,
            Unpacked::Symbol(_) => Intrinsic::SymbolPrototype,
            Unpacked::BigInt(_) => Intrinsic::BigIntPrototype,
            Unpacked::Undefined | Unpacked::Null | Unpacked::Object(_) => return None,
        }))
    }
}

impl Wrapper {
    fn character(&self, vm: &Vm, key: Key) -> Option<Property> {
        let unit = self.value.as_string()?.chars().get(key.as_index()? as usize)?;
        Some(Property::data(vm.unit_string(unit).into(), Attributes::ENUMERABLE))
    }
}

/// Only a String object is of an exotic kind.
impl Exotic for Wrapper {
    fn get_own_property(&self, vm: &Vm, object: Object, key: Key) -> Completion<Option<Property>> {
        Ok(self.character(vm, key).or_else(|| object.ordinary_get_own(vm, key)))
    }

    fn define_own_property(
        &self,
        vm: &Vm,
        object: Object,
        key: Key,
        descriptor: &Descriptor,
    ) -> Completion<bool> {
        match self.character(vm, key) {
            Some(character) => Ok(descriptor.apply(false, Some(character)).is_some()),
            None => object.ordinary_define(vm, key, descriptor),
        }
    }

    fn delete(&self, vm: &Vm, object: Object, key: Key) -> Completion<bool> {
        Ok(self.character(vm, key).is_none() && object.ordinary_delete(vm, key))
    }

    fn own_keys(&self, vm: &Vm, object: Object, keys: List<Key>) -> Completion<()> {
        let length = self.value.as_string().map_or(0, JsString::len);
        vm.reserve_elements(length as u64)?;
        push_indexes(vm, keys, 0..length as u32)?;
        object.ordinary_own_keys(vm, keys)
    }
}
