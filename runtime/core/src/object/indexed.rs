//! Storage of properties whose keys are indexes: dense while they are plain and close together.

use std::collections::BTreeMap;

use super::ordinary::push_indexes;
use crate::*;

pub(crate) type Sparse = GcRefCell<BTreeMap<u32, (Value, Attributes)>>;

/// How far past its storage an index may lie and still be dense.
const ARRAY_GAP: u32 = 1 << 16;
const OBJECT_GAP: u32 = 1 << 10;
/// Dense storage grows across a gap only while one element in this many is present.
const MAX_SPREAD: u32 = 64;

impl Elements {
    /// The most elements that are stored densely.
    pub const MAX_DENSE: u32 = 1 << 28;

    fn dense_attributes(self) -> Attributes {
        match self.flags() {
            flags if flags.contains(ElementsFlags::FROZEN) => Attributes::ENUMERABLE,
            flags if flags.contains(ElementsFlags::SEALED) => Attributes::ENUMERABLE | Attributes::WRITABLE,
            _ => Attributes::PLAIN,
        }
    }

    #[inline]
    pub(super) fn property(self, index: u32) -> Option<Property> {
        if let Some(value) = self.get(index) {
            return Some(Property::data(value, self.dense_attributes()));
        }
        let (stored, attributes) = *self.sparse()?.borrow().get(&index)?;
        Some(Property::unpack(stored, attributes))
    }

    fn sparse_table(self, vm: &Vm) -> Gc<Managed<Sparse>> {
        self.sparse().unwrap_or_else(|| {
            let table = vm.manage(Sparse::default());
            let dense = (0..self.capacity())
                .filter_map(|index| Some((index, (self.get(index)?, self.dense_attributes()))));
            *table.borrow_mut(vm) = dense.collect();
            self.make_sparse(table);
            table
        })
    }

    fn define(self, vm: &Vm, index: u32, property: Property, gap: u32) -> Completion<()> {
        let (stored, attributes) = property.pack(vm);
        let is_near = index < self.capacity().saturating_mul(2).saturating_add(gap).min(Self::MAX_DENSE);
        // Without this, a few ever larger indexes would each double the storage.
        let is_filled = || {
            let present = (0..self.capacity()).filter(|&index| self.get(index).is_some()).count() as u32;
            index < present.saturating_mul(MAX_SPREAD).saturating_add(2 * gap)
        };
        let fits = is_near && (index <= self.capacity() || is_filled());
        if fits && attributes == self.dense_attributes() && self.sparse().is_none() {
            if index >= self.capacity() {
                vm.reserve_memory(index as usize * size_of::<Value>())?;
            }
            self.put(index, stored);
        } else {
            vm.charge(32);
            self.sparse_table(vm).borrow_mut_adding([stored]).insert(index, (stored, attributes));
            self.set_len(self.len().max(index + 1));
            vm.check_memory();
        }
        Ok(())
    }

    pub(super) fn remove(self, index: u32) {
        match self.sparse() {
            Some(table) => drop(table.borrow_mut_removing().remove(&index)),
            None => self.put(index, Value::HOLE),
        }
    }

    /// Deletes from the end down to `length`, stopping after an element that cannot be deleted.
    pub(super) fn truncate(self, length: u32) {
        let last_fixed = match self.sparse() {
            Some(table) => table
                .borrow()
                .range(length..)
                .rev()
                .find(|(_, entry)| !entry.1.contains(Attributes::CONFIGURABLE))
                .map(|(&index, _)| index),
            None if self.flags().contains(ElementsFlags::SEALED) => {
                (length..self.capacity()).rev().find(|&index| self.get(index).is_some())
            }
            None => None,
        };
        let length = last_fixed.map_or(length, |index| index + 1);
        self.sparse().into_iter().for_each(|table| drop(table.borrow_mut_removing().split_off(&length)));
        self.set_len(length);
    }

    pub(super) fn restrict(self, level: Integrity) {
        self.add_flags(match level {
            Integrity::NotExtensible => ElementsFlags::NOT_EXTENSIBLE,
            Integrity::Sealed => ElementsFlags::NOT_EXTENSIBLE | ElementsFlags::SEALED,
            Integrity::Frozen => {
                ElementsFlags::NOT_EXTENSIBLE
                    | ElementsFlags::SEALED
                    | ElementsFlags::FROZEN
                    | ElementsFlags::READ_ONLY_LENGTH
            }
        });
        if let Some(table) = self.sparse() {
            table.borrow_mut_removing().values_mut().for_each(|entry| entry.1 = entry.1.restricted(level));
        }
    }

    /// Appends the indexes that are present, ascending.
    pub(super) fn push_keys(self, vm: &Vm, keys: List<Key>) -> Completion<()> {
        match self.sparse() {
            Some(table) => push_indexes(vm, keys, table.borrow().keys().copied()),
            None => {
                let stored = 0..self.len().min(self.capacity());
                push_indexes(vm, keys, stored.filter(|&index| self.get(index).is_some()))
            }
        }
    }
}

impl Object {
    /// Where the object keeps its ordinary indexed properties, if it has had any.
    #[inline]
    pub fn elements(self, vm: &Vm) -> Option<Elements> {
        self.built_in_elements().or_else(|| {
            self.shape()
                .has_indexed_slot()
                .then(|| self.get_private(vm.symbols.elements))??
                .as_element_holder()
        })
    }

    /// Adds or replaces an indexed property, with no checks.
    pub(super) fn define_indexed(self, vm: &Vm, index: u32, property: Property) -> Completion<()> {
        let elements = self.elements(vm).unwrap_or_else(|| {
            let holder = Elements::allocate(vm, 0, Kind::Elements, &[], 0);
            self.put_private(vm, vm.symbols.elements, holder.pack());
            holder
        });
        if self.has_flag(Self::BUILT_IN) {
            vm.object_changed(self, Some(Key::index(index)));
        }
        elements.define(vm, index, property, if self.kind() == Kind::Array { ARRAY_GAP } else { OBJECT_GAP })
    }
}
