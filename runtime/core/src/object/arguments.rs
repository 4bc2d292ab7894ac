//! `arguments` objects.

use std::cell::Cell;

use crate::*;

traced! {
    /// An `arguments` object whose elements alias parameters.
    pub struct MappedArguments {
        scope: Option<Scope>,
        /// The scope slot of each element that is still an alias.
        slots: Box<[Cell<Option<u32>>]>,
    }
}

impl ObjectData for MappedArguments {
    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl Vm {
    /// `CreateUnmappedArgumentsObject`. With a `callee`, it is a sloppy function's.
    #[inline]
    pub fn new_arguments(&self, values: &[Value], callee: Option<Closure>) -> Object {
        let (shape, callee) = match callee {
            Some(callee) => (self.known_shape(KnownShape::SloppyArguments), callee.into()),
            None => (self.known_shape(KnownShape::StrictArguments), self.thrower()),
        };
        let named = [values.len().into(), callee, self.intrinsic(Intrinsic::ArrayValues).into()];
        let object =
            Elements::allocate(self, shape.id(), Kind::Arguments, values, values.len() as u32).object();
        (0..).zip(named).for_each(|(slot, value)| object.set_slot(slot, value));
        object
    }

    /// `CreateMappedArgumentsObject`. An element whose slot is `u32::MAX` aliases nothing.
    pub fn new_mapped_arguments(
        &self,
        values: &[Value],
        callee: Closure,
        scope: Option<Scope>,
        slots: &[u32],
    ) -> Completion<Object> {
        let data = MappedArguments {
            scope,
            slots: slots
                .iter()
                .take(values.len())
                .map(|&slot| Cell::new((slot != u32::MAX).then_some(slot)))
                .collect(),
        };
        let object = self
            .new_exotic(Some(self.intrinsic(Intrinsic::ObjectPrototype)), Kind::IndexExotic, data)
            .object();
        let named = [
            (self.names.length, values.len().into()),
            (self.names.callee, callee.into()),
            (self.symbols.iterator, self.intrinsic(Intrinsic::ArrayValues).into()),
        ];
        named
            .into_iter()
            .for_each(|(key, value)| object.add_named(self, key, value, Attributes::HIDDEN, Growth::Named));
        (0..).zip(values).try_for_each(|(index, &value)| {
            object.define_indexed(self, index, Property::data(value, Attributes::PLAIN))
        })?;
        Ok(object)
    }
}

impl MappedArguments {
    fn alias(&self, key: Key) -> Option<(Scope, u32)> {
        self.scope.zip(self.slots.get(key.as_index()? as usize)?.get())
    }

    fn unmap(&self, key: Key) {
        key.as_index()
            .and_then(|index| self.slots.get(index as usize))
            .into_iter()
            .for_each(|slot| slot.set(None));
    }
}

impl Exotic for MappedArguments {
    fn get_own_property(&self, vm: &Vm, object: Object, key: Key) -> Completion<Option<Property>> {
        Ok(object.ordinary_get_own(vm, key).map(|own| match self.alias(key) {
            Some((scope, slot)) => Property::data(scope.get(slot), own.attributes),
            None => own,
        }))
    }

    fn define_own_property(
        &self,
        vm: &Vm,
        object: Object,
        key: Key,
        descriptor: &Descriptor,
    ) -> Completion<bool> {
        let Some((scope, slot)) = self.alias(key) else { return object.ordinary_define(vm, key, descriptor) };
        let value = descriptor.value.or((!descriptor.is_accessor()).then(|| scope.get(slot)));
        if !object.ordinary_define(vm, key, &Descriptor { value, ..*descriptor })? {
            return Ok(false);
        }
        descriptor.value.into_iter().for_each(|value| scope.set(vm, slot, value));
        if descriptor.is_accessor() || descriptor.writable == Some(false) {
            self.unmap(key);
        }
        Ok(true)
    }

    fn delete(&self, vm: &Vm, object: Object, key: Key) -> Completion<bool> {
        let deleted = object.ordinary_delete(vm, key);
        if deleted {
            self.unmap(key);
        }
        Ok(deleted)
    }
}
