//! The internal methods of any object, and the operations of the specification that are built on them.

use crate::*;

impl Object {
    /// The exotic methods for `key`. Chains of exotic objects recurse, so this checks the stack.
    #[inline]
    fn handler(&self, vm: &Vm, key: Option<Key>) -> Completion<Option<&dyn Exotic>> {
        let exotic = key.map_or_else(|| self.exotic(), |key| self.exotic_for(vm, key));
        exotic.map(|exotic| vm.poll().map(|()| exotic)).transpose()
    }

    /// `[[GetPrototypeOf]]`
    #[inline]
    pub fn get_prototype_of(self, vm: &Vm) -> Completion<Option<Object>> {
        self.handler(vm, None)?.map_or(Ok(self.prototype()), |exotic| exotic.get_prototype_of(vm, self))
    }

    /// `[[SetPrototypeOf]]`
    pub fn set_prototype_of(self, vm: &Vm, prototype: Option<Object>) -> Completion<bool> {
        match self.handler(vm, None)? {
            Some(exotic) => exotic.set_prototype_of(vm, self, prototype),
            None => Ok(self.ordinary_set_prototype(vm, prototype)),
        }
    }

    /// `[[IsExtensible]]`
    pub fn is_extensible(self, vm: &Vm) -> Completion<bool> {
        self.handler(vm, None)?
            .map_or(Ok(self.shape().is_extensible()), |exotic| exotic.is_extensible(vm, self))
    }

    /// `[[PreventExtensions]]`, or `SetIntegrityLevel`.
    pub fn restrict(self, vm: &Vm, level: Integrity) -> Completion<bool> {
        let Some(exotic) = self.handler(vm, None)? else {
            self.ordinary_restrict(vm, level);
            return Ok(true);
        };
        let prevented = exotic.prevent_extensions(vm, self)?;
        if !prevented || level == Integrity::NotExtensible {
            return Ok(prevented);
        }
        for key in self.own_keys(vm)?.iter() {
            let mut descriptor = Descriptor { configurable: Some(false), ..Descriptor::default() };
            if level == Integrity::Frozen {
                let Some(property) = self.get_own_property(vm, key)? else { continue };
                descriptor.writable = property.value().map(|_| false);
            }
            self.define_or_throw(vm, key, &descriptor)?;
        }
        Ok(true)
    }

    /// `[[GetOwnProperty]]`
    #[inline]
    pub fn get_own_property(self, vm: &Vm, key: Key) -> Completion<Option<Property>> {
        match self.handler(vm, Some(key))? {
            Some(exotic) => exotic.get_own_property(vm, self, key),
            None => Ok(self.ordinary_get_own(vm, key)),
        }
    }

    /// `HasOwnProperty`
    #[inline]
    pub fn has_own_property(self, vm: &Vm, key: Key) -> Completion<bool> {
        if self.kind() == Kind::Ordinary && key.as_index().is_none() {
            return Ok(self.shape().find(key).is_some());
        }
        Ok(self.get_own_property(vm, key)?.is_some())
    }

    /// `[[DefineOwnProperty]]`
    pub fn define_own_property(self, vm: &Vm, key: Key, descriptor: &Descriptor) -> Completion<bool> {
        match self.handler(vm, Some(key))? {
            Some(exotic) => exotic.define_own_property(vm, self, key, descriptor),
            None => self.ordinary_define(vm, key, descriptor),
        }
    }

    /// `DefinePropertyOrThrow`
    pub fn define_or_throw(self, vm: &Vm, key: Key, descriptor: &Descriptor) -> Completion<()> {
        if self.define_own_property(vm, key, descriptor)? {
            Ok(())
        } else {
            Err(self.refused_definition(vm, key))
        }
    }

    #[cold]
    fn refused_definition(self, vm: &Vm, key: Key) -> Thrown {
        if self.shape().is_extensible() || self.ordinary_get_own(vm, key).is_some() {
            vm.type_error(format_args!("Cannot redefine property: {key}"))
        } else {
            vm.type_error(format_args!("Cannot define property {key}, object is not extensible"))
        }
    }

    /// `CreateDataProperty`
    #[inline]
    pub fn create_data_property(self, vm: &Vm, key: Key, value: Value) -> Completion<bool> {
        if let (Some(index), Some(array)) = (key.as_index(), Value::from(self).as_plain_array(vm))
            && index <= array.len()
            && index < Elements::MAX_DENSE
        {
            array.put(index, value);
            return Ok(true);
        }
        if key.as_index().is_none() && self.define_plainly(key, value) {
            return Ok(true);
        }
        self.define_own_property(vm, key, &Descriptor::data(value, Attributes::PLAIN))
    }

    /// `CreateDataPropertyOrThrow`
    #[inline]
    pub fn define_field(self, vm: &Vm, key: Key, value: impl Into<Value>) -> Completion<()> {
        if self.create_data_property(vm, key, value.into())? {
            Ok(())
        } else {
            Err(self.refused_definition(vm, key))
        }
    }

    /// `[[HasProperty]]`
    pub fn has_property(self, vm: &Vm, key: Key) -> Completion<bool> {
        for object in self.chain() {
            if let Some(exotic) = object.handler(vm, Some(key))? {
                return exotic.has_property(vm, object, key);
            }
            if object.ordinary_get_own(vm, key).is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The object and its prototypes, as far as the first proxy.
    #[inline]
    pub fn chain(self) -> impl Iterator<Item = Object> {
        std::iter::successors(Some(self), |object| object.prototype())
    }

    /// `Get`, through the shared cache.
    #[inline]
    pub fn get(self, vm: &Vm, key: Key) -> Completion {
        Value::from(self).get(vm, key)
    }

    /// `[[Get]]`
    pub fn get_with_receiver(self, vm: &Vm, key: Key, receiver: Value) -> Completion {
        for object in self.chain() {
            if let Some(exotic) = object.handler(vm, Some(key))? {
                return exotic.get(vm, object, key, receiver);
            }
            if let Some(property) = object.ordinary_get_own(vm, key) {
                return property.content.read(vm, receiver);
            }
        }
        Ok(Value::UNDEFINED)
    }

    /// `Set(object, key, value, true)`, through the shared cache.
    #[inline]
    pub fn set(self, vm: &Vm, key: Key, value: impl Into<Value>) -> Completion<()> {
        Value::from(self).set(vm, key, value.into(), true)
    }

    /// `[[Set]]`
    pub fn set_with_receiver(self, vm: &Vm, key: Key, value: Value, receiver: Value) -> Completion<bool> {
        for object in self.chain() {
            if let Some(exotic) = object.handler(vm, Some(key))? {
                return exotic.set(vm, object, key, value, receiver);
            }
            if let Some(property) = object.ordinary_get_own(vm, key) {
                return set_found(vm, Some(property), key, value, receiver);
            }
        }
        set_found(vm, None, key, value, receiver)
    }

    /// `[[Delete]]`
    pub fn delete(self, vm: &Vm, key: Key) -> Completion<bool> {
        match self.handler(vm, Some(key))? {
            Some(exotic) => exotic.delete(vm, self, key),
            None => Ok(self.ordinary_delete(vm, key)),
        }
    }

    /// `DeletePropertyOrThrow`
    pub fn delete_or_throw(self, vm: &Vm, key: Key) -> Completion<()> {
        if self.delete(vm, key)? {
            return Ok(());
        }
        Err(vm.type_error(format_args!("Cannot delete property '{key}' of {}", Value::from(self).describe())))
    }

    /// `[[OwnPropertyKeys]]`
    pub fn own_keys(self, vm: &Vm) -> Completion<List<Key>> {
        let keys = List::with_capacity(vm, self.shape().slot_count() as usize + 2);
        match self.handler(vm, None)? {
            Some(exotic) => exotic.own_keys(vm, self, keys)?,
            None => self.ordinary_own_keys(vm, keys)?,
        }
        Ok(keys)
    }

    /// The keys of `Object.keys`. The list must not be changed.
    #[inline]
    pub fn enumerable_own_keys(self, vm: &Vm) -> Completion<List<Key>> {
        if self.kind() == Kind::Ordinary && !self.shape().has_indexed_slot() {
            return Ok(self.shape().enumerable_keys(vm));
        }
        self.filter_own_keys(vm)
    }

    fn filter_own_keys(self, vm: &Vm) -> Completion<List<Key>> {
        let keys = List::new(vm);
        for key in self.own_keys(vm)?.iter().filter(|key| !key.is_symbol()) {
            vm.poll()?;
            if self.get_own_property(vm, key)?.is_some_and(Property::is_enumerable) {
                keys.push(key);
            }
        }
        Ok(keys)
    }

    /// Visits the key and value of each own enumerable property, as `CopyDataProperties` and
    /// `Object.assign` do. Keys that are not `wanted` are not looked at.
    pub fn for_each_enumerable(
        self,
        vm: &Vm,
        wanted: impl Fn(Key) -> bool,
        mut visit: impl FnMut(Key, Value) -> Completion<()>,
    ) -> Completion<()> {
        let shape = self.shape();
        let keys = if shape.is_plain() { shape.enumerable_keys(vm) } else { self.own_keys(vm)? };
        for (slot, key) in (0..).zip(keys.iter()).filter(|&(_, key)| wanted(key)) {
            if shape.is_plain() && self.shape() == shape {
                visit(key, self.slot(slot))?;
            } else if self.get_own_property(vm, key)?.is_some_and(Property::is_enumerable) {
                vm.poll()?;
                visit(key, self.get(vm, key)?)?;
            }
        }
        Ok(())
    }

    /// `LengthOfArrayLike`
    #[inline]
    pub fn length_of_array_like(self, vm: &Vm) -> Completion<u64> {
        match Value::from(self).as_array() {
            Some(array) => Ok(array.len().into()),
            None => self.get(vm, vm.names.length)?.to_length(vm),
        }
    }

    /// `SpeciesConstructor`. `None` stands for the default.
    pub fn species_constructor(self, vm: &Vm) -> Completion<Option<Object>> {
        let constructor = self.get(vm, vm.names.constructor)?;
        if constructor.is_undefined() {
            return Ok(None);
        }
        let constructor = constructor
            .as_object()
            .ok_or_else(|| vm.type_error("The .constructor property is not an object"))?;
        let species = constructor.get(vm, vm.symbols.species)?;
        if species.is_nullish() {
            return Ok(None);
        }
        species
            .as_constructor()
            .map(Some)
            .ok_or_else(|| vm.type_error("constructor[Symbol.species] is not a constructor"))
    }
}

impl Value {
    /// `GetMethod`
    #[inline]
    pub fn get_method(self, vm: &Vm, key: Key) -> Completion<Option<Object>> {
        let method = self.get(vm, key)?;
        if method.is_nullish() { Ok(None) } else { method.to_callable(vm).map(Some) }
    }

    /// Lends the result of `CreateListFromArrayLike`, as the arguments of a call.
    pub fn with_arguments<R>(self, vm: &Vm, body: impl FnOnce(&[Value]) -> Completion<R>) -> Completion<R> {
        let object = self.as_object().ok_or_else(|| vm.type_error("The argument list must be an object"))?;
        let length = object.length_of_array_like(vm)?;
        if length > Vm::MAX_ARGUMENTS as u64 {
            return Err(vm.range_error(format_args!(
                "Too many arguments in function call (only {} allowed)",
                Vm::MAX_ARGUMENTS
            )));
        }
        let is_complete = |elements: &Elements| {
            u64::from(elements.len()) == length
                && (0..elements.len()).all(|index| elements.get(index).is_some())
        };
        if let Some(elements) = object.built_in_elements().filter(is_complete) {
            return elements.with_snapshot(body);
        }
        let list = List::with_capacity(vm, length as usize);
        for index in 0..length as u32 {
            list.push(object.get(vm, Key::index(index))?);
        }
        list.with_slice(body)
    }
}
