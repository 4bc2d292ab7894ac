//! Property access with a computed key.

use crate::*;

impl Value {
    /// The object that an instruction needs, which only hand-made bytecode fails to give it.
    #[inline]
    pub fn expect_object(self, vm: &Vm) -> Completion<Object> {
        self.as_object().ok_or_else(|| vm.type_error(format_args!("{} is not an object", self.describe())))
    }

    /// `GetV` for an array index.
    #[inline(never)]
    pub fn get_index(self, vm: &Vm, index: u32) -> Completion {
        if let Some(object) = self.as_object() {
            if let Some(array) = object.as_typed_array() {
                return Ok(array.get_element(vm, index as usize).unwrap_or_default());
            }
            if object.kind() <= Kind::Data
                && let Some(value) = object.elements(vm).and_then(|elements| elements.get(index))
            {
                return Ok(value);
            }
            if self.as_readable_array(vm).is_some() {
                return Ok(Value::UNDEFINED);
            }
        }
        self.get_uncached(vm, Key::index(index))
    }

    #[inline(never)]
    pub fn set_index(self, vm: &Vm, index: u32, value: Value, strict: bool) -> Completion<()> {
        if let Some(object) = self.as_object() {
            if let Some(array) = object.as_typed_array() {
                return array.set_element(vm, index as usize, value);
            }
            if object.kind() <= Kind::Data
                && object.elements(vm).is_some_and(|elements| elements.replace(index, value))
            {
                return Ok(());
            }
            if let Some(array) = self
                .as_plain_array(vm)
                .filter(|array| index <= array.capacity() && index < Elements::MAX_DENSE)
            {
                array.put(index, value);
                return Ok(());
            }
        }
        self.set_uncached(vm, Key::index(index), value, strict)
    }

    /// Converts the key of `self[key]`, having first thrown if `self` has no properties.
    #[inline(always)]
    pub(super) fn element_key(self, vm: &Vm, key: Value, verbs: (&str, &str)) -> Completion<Key> {
        if self.is_nullish() { self.refuse_element(vm, key, verbs) } else { key.to_key(vm) }
    }

    #[cold]
    #[inline(never)]
    fn refuse_element(self, vm: &Vm, key: Value, verbs: (&str, &str)) -> Completion<Key> {
        let key = if key.is_object() { "a computed key".into() } else { format!("'{}'", key.to_key(vm)?) };
        Err(vm.bad_base(self, verbs, key))
    }

    /// A dictionary that is used as a hash table, whose keys would only flood the shared cache.
    #[inline(always)]
    fn as_hash_table(self) -> Option<Object> {
        self.as_object().filter(|object| {
            object.kind() == Kind::Ordinary
                && object.shape().is_dictionary()
                && !object.has_flag(Object::BUILT_IN)
        })
    }

    /// The key that this value is already, for an object that the shared cache serves.
    #[inline(always)]
    fn as_shared_key(self, object: Value) -> Option<Key> {
        self.as_string()?
            .known_name()
            .filter(|_| object.as_object().is_some_and(|it| !it.shape().is_dictionary()))
    }

    /// The `GetElem` instruction.
    #[inline(always)]
    pub fn get_element(self, vm: &Vm, key: Value) -> Completion {
        let cached = key.as_shared_key(self).and_then(|key| self.get_shared(vm, key));
        cached.map_or_else(|| self.get_element_slowly(vm, key), Ok)
    }

    #[inline(never)]
    fn get_element_slowly(self, vm: &Vm, key: Value) -> Completion {
        let key = self.element_key(vm, key, ("read", "reading"))?;
        match self.as_hash_table().filter(|_| key.as_index().is_none()) {
            Some(table) => match table.shape().find(key) {
                Some(slot) => {
                    Property::unpack(table.slot(slot.index), slot.attributes).content.read(vm, self)
                }
                None => table
                    .prototype()
                    .map_or(Ok(Value::UNDEFINED), |parent| parent.get_with_receiver(vm, key, self)),
            },
            None => self.get(vm, key),
        }
    }

    /// The `SetElem` instruction.
    #[inline(never)]
    pub fn set_element(self, vm: &Vm, key: Value, value: Value, strict: bool) -> Completion<()> {
        let key = self.element_key(vm, key, ("set", "setting"))?;
        let Some(table) = self.as_hash_table().filter(|_| key.as_index().is_none()) else {
            return self.set(vm, key, value, strict);
        };
        let lacks = |object: Object| object.kind() == Kind::Ordinary && object.shape().find(key).is_none();
        match table.shape().find(key) {
            Some(slot) if slot.attributes.contains(Attributes::WRITABLE) => {
                table.replace_named(vm, key, slot, value)
            }
            None if table.shape().is_extensible() && table.chain().skip(1).all(lacks) => {
                table.add_named(vm, key, value, Attributes::PLAIN, Growth::Keyed)
            }
            _ => return self.set_uncached(vm, key, value, strict),
        }
        Ok(())
    }

    /// The `HasProperty` instruction.
    pub fn has_element(self, vm: &Vm, key: Value) -> Completion<bool> {
        let cached = key.as_shared_key(self).and_then(|key| self.has_shared(vm, key));
        cached.map_or_else(|| self.right_of_in(vm, key)?.has_property(vm, key.to_key(vm)?), Ok)
    }

    /// The `HasPrivate` instruction.
    pub fn has_private(self, vm: &Vm, key: Key) -> Completion<bool> {
        Ok(self.right_of_in(vm, key.to_value(vm))?.shape().find(key).is_some())
    }

    fn right_of_in(self, vm: &Vm, key: Value) -> Completion<Object> {
        self.as_object().ok_or_else(|| {
            vm.type_error(format_args!(
                "Cannot use 'in' operator to search for {} in {}",
                key.describe(),
                self.describe()
            ))
        })
    }
}
