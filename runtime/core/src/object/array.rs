//! Arrays: creation, `length`, and the tests that fast paths make.

use crate::*;

impl Vm {
    /// `[values]`
    #[inline]
    pub fn new_array(&self, values: &[Value]) -> Elements {
        self.new_array_with_room(values, if values.is_empty() { 4 } else { values.len() as u32 })
    }

    /// `[values]`, with room for `capacity` elements. Ask [`Vm::reserve_elements`] first if a script chose it.
    #[inline]
    pub fn new_array_with_room(&self, values: &[Value], capacity: u32) -> Elements {
        Elements::allocate(self, self.known_shape(KnownShape::Array).id(), Kind::Array, values, capacity)
    }

    /// An empty array whose prototype is not `Array.prototype`.
    pub fn new_array_inheriting(&self, prototype: Option<Object>, capacity: u32) -> Elements {
        let shape = self.root_shape(prototype, Kind::Array, 0);
        let array = Elements::allocate(self, shape.id(), Kind::Array, &[], capacity);
        // The header holds only its id, which the scan of the stack does not recognise.
        shape.keep_alive();
        array.add_flags(ElementsFlags::UNUSUAL_PROTOTYPE);
        array
    }

    /// `CreateArrayFromList`
    pub fn array_from(&self, list: List) -> Elements {
        list.elements().to_array(self, 0..list.len() as u32)
    }

    /// An array of keys, with indexes as strings.
    #[inline]
    pub fn array_of_keys(&self, keys: List<Key>) -> Elements {
        let array = keys.elements().to_array(self, 0..keys.len() as u32);
        for (index, key) in (0..).zip(keys.iter()).filter(|(_, key)| key.as_index().is_some()) {
            array.put(index, key.to_value(self));
        }
        array
    }

    /// Throws unless `count` elements may be stored densely.
    #[inline]
    pub fn reserve_elements(&self, count: u64) -> Completion<()> {
        if count > Elements::MAX_DENSE.into() {
            return Err(self.invalid_array_length());
        }
        self.reserve_memory(count as usize * size_of::<Value>())
    }

    #[cold]
    pub fn invalid_array_length(&self) -> Thrown {
        self.range_error("Invalid array length")
    }

    /// `ArrayCreate`. The capacity covers the length unless that is very large.
    pub fn array_create(&self, length: u64, prototype: Option<Object>) -> Completion<Elements> {
        const MAX_PREALLOCATED: u32 = 1 << 25;
        let length = u32::try_from(length).map_err(|_| self.invalid_array_length())?;
        let capacity = match length {
            0 => 4,
            1..=MAX_PREALLOCATED => length,
            _ => 0,
        };
        self.reserve_elements(capacity.into())?;
        let array =
            match prototype.filter(|prototype| *prototype != self.intrinsic(Intrinsic::ArrayPrototype)) {
                None => self.new_array_with_room(&[], capacity),
                prototype => self.new_array_inheriting(prototype, capacity),
            };
        array.set_len(length);
        Ok(array)
    }
}

impl From<Elements> for Value {
    #[inline(always)]
    fn from(array: Elements) -> Self {
        array.object().into()
    }
}

impl Value {
    /// An array that may be read and changed directly: extensible, with plain elements, a writable length
    /// within its capacity, and holes that no prototype fills. Running any script can end that.
    #[inline(always)]
    pub fn as_plain_array(self, vm: &Vm) -> Option<Elements> {
        self.as_array().filter(|array| {
            array.flags().is_empty() && array.len() <= array.capacity() && vm.is_intact(Protector::Holes)
        })
    }

    /// Like [`Value::as_plain_array`], but only for reading, so it may be frozen.
    #[inline(always)]
    pub fn as_readable_array(self, vm: &Vm) -> Option<Elements> {
        let unusual = ElementsFlags::SPARSE | ElementsFlags::UNUSUAL_PROTOTYPE;
        self.as_array().filter(|array| {
            !array.flags().intersects(unusual)
                && array.len() <= array.capacity()
                && vm.is_intact(Protector::Holes)
        })
    }

    /// A readable array whose iterator is the built-in one.
    #[inline]
    pub fn as_iterable_array(self, vm: &Vm) -> Option<Elements> {
        let inherits = |shape: Shape| shape.slot_count() == 0 || shape.find(vm.symbols.iterator).is_none();
        self.as_readable_array(vm)
            .filter(|array| vm.is_intact(Protector::ArrayIteration) && inherits(array.object().shape()))
    }

    /// `IsArray`
    pub fn is_array(self, vm: &Vm) -> Completion<bool> {
        let mut next = self.as_object();
        while let Some(object) = next {
            if object.kind() == Kind::Array {
                return Ok(true);
            }
            next = object.proxy_target(vm)?;
        }
        Ok(false)
    }
}

impl Elements {
    pub(super) fn length_property(self) -> Property {
        let writable = !self.flags().contains(ElementsFlags::READ_ONLY_LENGTH);
        Property::data(self.len().into(), if writable { Attributes::WRITABLE } else { Attributes::empty() })
    }

    /// `ArraySetLength`
    pub(super) fn define_length(self, vm: &Vm, descriptor: &Descriptor) -> Completion<bool> {
        let mut length = None;
        if let Some(value) = descriptor.value {
            let whole = value.to_uint32(vm)?;
            if f64::from(whole) != value.to_number(vm)? {
                return Err(vm.invalid_array_length());
            }
            length = Some(whole);
        }
        let descriptor = Descriptor { value: length.map(Value::from), ..*descriptor };
        let Some(property) = descriptor.apply(true, Some(self.length_property())) else { return Ok(false) };
        length.into_iter().for_each(|length| self.truncate(length));
        if !property.is_writable() {
            self.add_flags(ElementsFlags::READ_ONLY_LENGTH);
        }
        Ok(length.is_none_or(|length| length == self.len()))
    }
}
