//! Access to the elements of any object that has a length, direct where they are dense.

use std::ops::Range;

use gbc_core::*;

/// An object, and the length that it had when it was last asked.
#[derive(Clone, Copy)]
pub struct ArrayLike {
    pub object: Object,
    pub length: u64,
}

impl From<Elements> for ArrayLike {
    #[inline(always)]
    fn from(array: Elements) -> Self {
        Self { object: array.object(), length: array.len().into() }
    }
}

impl From<ArrayLike> for Value {
    #[inline(always)]
    fn from(array: ArrayLike) -> Self {
        array.object.into()
    }
}

impl ArrayLike {
    /// `ToObject`, then `LengthOfArrayLike`.
    #[inline(always)]
    pub fn of(vm: &Vm, value: Value) -> Completion<Self> {
        let object = value.to_object(vm)?;
        Ok(Self { object, length: object.length_of_array_like(vm)? })
    }

    /// The storage, if it may be changed directly and the length is still the same.
    #[inline(always)]
    pub fn plain(self, vm: &Vm) -> Option<Elements> {
        Value::from(self).as_plain_array(vm).filter(|array| u64::from(array.len()) == self.length)
    }

    /// The storage, if it may be read directly and the length is still the same.
    #[inline(always)]
    pub fn readable(self, vm: &Vm) -> Option<Elements> {
        Value::from(self).as_readable_array(vm).filter(|array| u64::from(array.len()) == self.length)
    }

    #[inline(always)]
    fn dense(self, index: u64) -> Option<Value> {
        self.object.built_in_elements()?.get(u32::try_from(index).ok()?)
    }

    /// `Get`
    #[inline(always)]
    pub fn get(self, vm: &Vm, index: u64) -> Completion {
        self.dense(index).map_or_else(|| self.get_slowly(vm, index), Ok)
    }

    #[inline(never)]
    fn get_slowly(self, vm: &Vm, index: u64) -> Completion {
        vm.poll()?;
        self.object.get(vm, vm.integer_key(index))
    }

    /// `Get`, unless `HasProperty` is false.
    #[inline(always)]
    pub fn find(self, vm: &Vm, index: u64) -> Completion<Option<Value>> {
        match self.dense(index) {
            None if index <= Key::MAX_INDEX.into() && Value::from(self).as_readable_array(vm).is_some() => {
                vm.poll().map(|()| None)
            }
            None => self.find_slowly(vm, index),
            present => Ok(present),
        }
    }

    #[inline(never)]
    fn find_slowly(self, vm: &Vm, index: u64) -> Completion<Option<Value>> {
        vm.poll()?;
        let key = vm.integer_key(index);
        self.object.has_property(vm, key)?.then(|| self.object.get(vm, key)).transpose()
    }

    /// `Set`, which throws if it is refused.
    #[inline]
    pub fn set(self, vm: &Vm, index: u64, value: Value) -> Completion<()> {
        let dense = self.object.built_in_elements().zip(u32::try_from(index).ok());
        if dense.is_some_and(|(elements, index)| elements.replace(index, value)) {
            return Ok(());
        }
        vm.poll()?;
        self.object.set(vm, vm.integer_key(index), value)
    }

    /// `Set`, or `DeletePropertyOrThrow` for `None`.
    pub fn set_or_delete(self, vm: &Vm, index: u64, value: Option<Value>) -> Completion<()> {
        match value {
            Some(value) => self.set(vm, index, value),
            None => vm.poll().and_then(|()| self.object.delete_or_throw(vm, vm.integer_key(index))),
        }
    }

    /// `CreateDataPropertyOrThrow`
    #[inline]
    pub fn define(self, vm: &Vm, index: u64, value: Value) -> Completion<()> {
        self.object.define_field(vm, vm.integer_key(index), value)
    }

    #[inline]
    pub fn set_length(self, vm: &Vm, length: u64) -> Completion<()> {
        let is_unchanged = Self { length, ..self }.plain(vm).is_some();
        if is_unchanged { Ok(()) } else { self.object.set(vm, vm.names.length, length) }
    }

    /// Defines the elements of `source` in `range` from index `to` on. Holes stay holes.
    pub fn define_from(self, vm: &Vm, to: u64, source: Self, range: Range<u64>) -> Completion<()> {
        let end = to + (range.end - range.start);
        if let (Some(target), Some(from)) = (Value::from(self).as_plain_array(vm), source.readable(vm))
            && u64::from(target.len()) == to
            && end <= Elements::MAX_DENSE.into()
            && range.clone().next_back().is_some_and(|last| source.dense(last).is_some())
        {
            vm.reserve_elements(end - to)?;
            target.extend_from(from, range.start as u32..range.end as u32);
            return Ok(());
        }
        for (to, from) in (to..).zip(range) {
            source.find(vm, from)?.map_or(Ok(()), |value| self.define(vm, to, value))?;
        }
        Ok(())
    }

    /// Whether the species of this array is known to be the current realm's `Array`.
    #[inline(always)]
    pub fn has_default_species(self, vm: &Vm) -> bool {
        let shape = self.object.shape();
        let inherits = || {
            shape.kind == Kind::Array
                && shape.prototype == Some(vm.intrinsic(Intrinsic::ArrayPrototype))
                && shape.find(vm.names.constructor).is_none()
        };
        vm.is_intact(Protector::ArraySpecies) && (shape == vm.known_shape(KnownShape::Array) || inherits())
    }

    /// <https://tc39.es/ecma262/#sec-arrayspeciescreate>
    #[inline]
    pub fn species_create(self, vm: &Vm, length: u64) -> Completion<Self> {
        let constructor = if self.has_default_species(vm) { None } else { self.species(vm)? };
        let object = match constructor {
            Some(constructor) => vm.construct(constructor, &[length.into()], constructor)?,
            None => vm.array_create(length, None)?.object(),
        };
        Ok(Self { object, length })
    }

    #[inline(never)]
    fn species(self, vm: &Vm) -> Completion<Option<Value>> {
        if !Value::from(self).is_array(vm)? {
            return Ok(None);
        }
        let constructor = self.object.get(vm, vm.names.constructor)?;
        let species = match constructor.as_object() {
            Some(object)
                if object.intrinsic() == Some(Intrinsic::Array)
                    && object != vm.intrinsic(Intrinsic::Array) =>
            {
                return Ok(None);
            }
            Some(object) => Some(object.get(vm, vm.symbols.species)?).filter(|species| !species.is_null()),
            None => Some(constructor),
        };
        Ok(species.filter(|species| !species.is_undefined()))
    }

    /// A new array of the species, with the elements in `range`.
    #[inline]
    pub fn species_slice(self, vm: &Vm, range: Range<u64>) -> Completion<Self> {
        let count = range.end - range.start;
        if let Some(source) = self.readable(vm).filter(|_| self.has_default_species(vm)) {
            return copy_of(vm, source, range.start as u32..range.end as u32).map(Self::from);
        }
        let result = self.species_create(vm, count)?;
        result.define_from(vm, 0, self, range)?;
        result.set_length(vm, count).map(|()| result)
    }
}

/// A new array with the elements and holes of a readable one in `range`.
#[inline]
pub fn copy_of(vm: &Vm, source: Elements, range: Range<u32>) -> Completion<Elements> {
    vm.reserve_elements(range.len() as u64)?;
    Ok(source.to_array(vm, range))
}

/// What iterating over a readable array gives: a copy, with undefined for holes.
pub fn unpacked(vm: &Vm, source: Elements) -> Completion<Elements> {
    let (array, mut start) = (copy_of(vm, source, 0..source.len())?, 0);
    let hole = Value::HOLE.bits();
    while let Some(index) = array.position(start, |bits| bits == hole) {
        start = (index..array.len()).find(|&index| array.get(index).is_some()).unwrap_or(array.len());
        (index..start).for_each(|index| array.put(index, Value::UNDEFINED));
    }
    Ok(array)
}

/// An empty array with room for `count` elements.
#[inline]
pub fn with_room(vm: &Vm, count: u64) -> Completion<Elements> {
    vm.reserve_elements(count)?;
    Ok(vm.new_array_with_room(&[], (count as u32).max(2)))
}

/// Makes room for `count` more elements in a plain array.
#[inline(always)]
pub fn make_room(vm: &Vm, array: Elements, count: usize) -> Completion<()> {
    let needed = u64::from(array.len()) + count as u64;
    if needed > array.capacity().into() {
        vm.reserve_elements(needed)?;
        array.reserve(needed as u32);
    }
    Ok(())
}

/// Appends to a plain array whose length a script chooses.
#[inline(always)]
pub fn append(vm: &Vm, array: Elements, value: Value) -> Completion<()> {
    make_room(vm, array, 1).map(|()| array.push(value))
}

/// Throws if an array-like object cannot be this long.
#[inline]
pub fn check_length(vm: &Vm, length: u64) -> Completion<u64> {
    if length <= Value::MAX_SAFE_INTEGER {
        Ok(length)
    } else {
        Err(vm.type_error("The length would exceed 2 ** 53 - 1"))
    }
}

/// <https://tc39.es/ecma262/#sec-iteratortolist>
pub fn iterable_to_array(vm: &Vm, iteration: Iteration) -> Completion<Elements> {
    let array = vm.new_array(&[]);
    iteration.append_to(vm, array).map(|()| array)
}
