//! Storage of properties whose keys are not indexes.

use super::shape::ShapeFlags;
use super::table::Table;
use crate::*;

/// Where a new key comes from, which says how soon its object should become a dictionary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    /// The program's text, so there are only so many.
    Named,
    /// Data, perhaps for an object that is used as a hash table.
    Keyed,
}

impl Vm {
    /// `{}`
    #[inline]
    pub fn new_object(&self) -> Object {
        Object::with_shape(self, self.known_shape(KnownShape::EmptyObject), &[])
    }

    /// `OrdinaryObjectCreate`
    pub fn new_object_with(&self, prototype: Option<Object>) -> Object {
        Object::with_shape(self, self.root_shape(prototype, Kind::Ordinary, 4), &[])
    }

    /// An ordinary object with the internal slots `data`.
    #[inline]
    pub fn new_data<T: ObjectData>(&self, prototype: Object, data: T) -> Data<T> {
        self.new_exotic(Some(prototype), Kind::Data, data)
    }

    /// An object of the kind `Data`, `IndexExotic`, `Exotic` or `CallableExotic`. Data that owns a
    /// `Vec<Value>` or the like should be filled only afterwards.
    #[inline]
    pub fn new_exotic<T: ObjectData>(&self, prototype: Option<Object>, kind: Kind, data: T) -> Data<T> {
        Data::with_shape(self, self.root_shape(prototype, kind, 0), data)
    }
}

impl Object {
    /// The prototype, without asking a proxy.
    #[inline(always)]
    pub fn prototype(self) -> Option<Object> {
        self.shape().prototype
    }

    /// The slot of an own property that is not an index or the `length` of an array.
    #[inline]
    pub fn own_slot(self, vm: &Vm, key: Key) -> Option<Slot> {
        if self.shape().will_gain(vm, key) {
            self.materialize_function(vm);
        }
        let slot = self.shape().find(key)?;
        Some(if slot.attributes.contains(Attributes::LAZY) {
            self.materialize_member(vm, slot)
        } else {
            slot
        })
    }

    #[cold]
    fn materialize_member(self, vm: &Vm, slot: Slot) -> Slot {
        let (realm, blueprint) = self.family(vm).origin().expect("only a built-in has lazy members");
        self.set_slot(slot.index, vm.in_realm(realm, || blueprint.materialize(vm, self.slot(slot.index))));
        self.mark_slot(Slot { attributes: slot.attributes - Attributes::LAZY, ..slot })
    }

    /// Changes bookkeeping bits of a dictionary's slot.
    fn mark_slot(self, slot: Slot) -> Slot {
        self.shape().table.borrow_mut_removing().entries[slot.index as usize].1 = slot.attributes;
        slot
    }

    /// Stores a new value in the slot of the data property `key`.
    #[inline]
    pub fn replace_named(self, vm: &Vm, key: Key, slot: Slot, value: Value) {
        if self.shape().is_dictionary() && !slot.attributes.contains(Attributes::REPLACED) {
            // Giving a declared variable its first value leaves it a constant.
            if !self.slot(slot.index).is_unset() || value.is_unset() {
                self.mark_slot(Slot { attributes: slot.attributes | Attributes::REPLACED, ..slot });
            }
            vm.object_changed(self, Some(key));
        }
        self.set_slot(slot.index, value);
    }

    /// Adds a property that the object lacks, even if it is not extensible. `key` is not an index.
    #[inline]
    pub fn add_named(self, vm: &Vm, key: Key, stored: Value, attributes: Attributes, growth: Growth) {
        self.materialize_function(vm);
        let (shape, step) = (self.shape(), Step::Add(key, attributes));
        match shape.child(step) {
            Some(child) => self.append_slot(child, stored),
            None => self.add_without_transition(vm, key, stored, attributes, growth),
        }
    }

    #[inline(never)]
    fn add_without_transition(
        self,
        vm: &Vm,
        key: Key,
        stored: Value,
        attributes: Attributes,
        growth: Growth,
    ) {
        let shape = self.shape();
        if shape.may_grow(key, attributes, growth) {
            return self.append_slot(vm.shape_adding(shape, key, attributes), stored);
        }
        let shape = self.make_dictionary(vm);
        self.append_slot(shape, stored);
        shape.push_entry(vm, key, attributes);
        vm.object_changed(self, Some(key));
    }

    /// `CreateDataProperty` of a key that is not an index, if the object is plain and the step a known one.
    #[inline]
    pub(super) fn define_plainly(self, key: Key, value: Value) -> bool {
        let shape = self.shape();
        if !shape.is_plain() || !shape.is_extensible() {
            return false;
        }
        match shape.child(Step::Add(key, Attributes::PLAIN)) {
            Some(child) => self.append_slot(child, value),
            None => return shape.find(key).map(|slot| self.set_slot(slot.index, value)).is_some(),
        }
        true
    }

    /// `CopyDataProperties` between plain objects, if other objects have had these keys added in this order, or
    /// from a dictionary of plain properties to an empty object.
    pub fn copy_plainly(self, vm: &Vm, source: Self) -> bool {
        let (shape, from) = (self.shape(), source.shape());
        if !shape.is_plain()
            || !shape.is_extensible()
            || from.kind != Kind::Ordinary
            || from.has(ShapeFlags::IRREGULAR)
        {
            return false;
        }
        if from.is_dictionary() {
            // The copy of a small one should have a shape that caches can share.
            let is_cloned = shape.slot_count() == 0
                && !source.has_flag(Self::BUILT_IN)
                && from.slot_count() - from.table.borrow().deleted > 32;
            if is_cloned {
                let table = from.table.borrow().clone();
                let own = ShapeData {
                    table: vm.manage(GcRefCell::new(table)),
                    slot_count: from.slot_count.clone(),
                    ..shape.detached()
                };
                own.flags.set(own.flags.get() | ShapeFlags::DICTIONARY | ShapeFlags::ENUMERABLE);
                self.append_slots_of(vm.manage(own), source);
            }
            return is_cloned;
        }
        let add = |shape: Shape, key| shape.child(Step::Add(key, Attributes::PLAIN));
        let extended = from.enumerable_keys(vm).iter().try_fold(shape, add);
        extended.map(|extended| self.append_slots_of(extended, source)).is_some()
    }

    /// Replaces both the content and the attributes of a property.
    pub(super) fn redefine_named(self, vm: &Vm, key: Key, slot: Slot, stored: Value, attributes: Attributes) {
        if slot.attributes - Attributes::REPLACED != attributes {
            self.change_shape(vm, Step::Reconfigure(slot.index, attributes));
        } else if !attributes.contains(Attributes::ACCESSOR) {
            return self.replace_named(vm, key, slot, stored);
        }
        self.set_slot(slot.index, stored);
        vm.object_changed(self, Some(key));
    }

    pub(super) fn change_shape(self, vm: &Vm, step: Step) {
        self.materialize_function(vm);
        if self.shape().is_dictionary() {
            self.renew_shape(vm).change(step);
        } else {
            self.reshape(vm.shape_after(self.shape(), step));
        }
    }

    pub(super) fn remove_named(self, vm: &Vm, key: Key, slot: Slot) {
        let shape = self.shape();
        self.set_slot(slot.index, Value::UNDEFINED);
        if let (Step::Add(last, _), Some(parent)) = (shape.step, shape.parent)
            && last == key
        {
            return self.reshape(parent);
        }
        self.make_dictionary(vm);
        let shape = self.renew_shape(vm);
        shape.table.borrow_mut_removing().remove(slot.index);
        vm.object_changed(self, Some(key));
        if shape.table.borrow().deleted > (shape.slot_count() / 2).max(8) {
            self.compact(vm);
        }
    }

    /// Closes the gaps that deletions have left in a dictionary.
    fn compact(self, vm: &Vm) {
        let shape = self.shape();
        let live: Vec<_> = (0..shape.slot_count())
            .map(|slot| (slot, shape.entry(slot)))
            .filter(|(_, entry)| entry.0.is_some())
            .collect();
        for (to, &(from, (key, _))) in (0..).zip(&live) {
            self.set_slot(to, self.slot(from));
            vm.object_changed(self, key);
        }
        (live.len() as u32..shape.slot_count()).for_each(|slot| self.set_slot(slot, Value::UNDEFINED));
        shape.slot_count.set(live.len() as u32);
        shape.flags.set(shape.flags.get() - ShapeFlags::PROTOTYPE_SLOT);
        *shape.table.borrow_mut_removing() =
            Table::from_entries(live.into_iter().map(|(_, entry)| entry).collect());
    }

    /// Gives a dictionary a shape that no cache holds.
    fn renew_shape(self, vm: &Vm) -> Shape {
        if self.shape().has(ShapeFlags::CACHED) {
            self.reshape(vm.manage(self.shape().detached()));
        }
        self.shape()
    }

    fn make_dictionary(self, vm: &Vm) -> Shape {
        if !self.shape().is_dictionary() {
            self.materialize_function(vm);
            let shared = self.shape();
            let own = vm.manage(ShapeData { table: shared.copy_table(vm), ..shared.detached() });
            own.flags.set(own.flags.get() | ShapeFlags::DICTIONARY);
            self.reshape(own);
        }
        self.shape()
    }

    /// Has every later change to the object fire the watch of its key. It becomes a dictionary, so that no
    /// cache that adds or stores can bypass that.
    pub(crate) fn watch(self, vm: &Vm) {
        self.make_dictionary(vm);
        self.add_flag(Self::WATCHED);
    }

    /// Readies the object to be a prototype.
    #[inline]
    pub(crate) fn family(self, vm: &Vm) -> Gc<Managed<Family>> {
        self.shape().family.get().unwrap_or_else(|| self.new_family(vm))
    }

    #[inline(never)]
    fn new_family(self, vm: &Vm) -> Gc<Managed<Family>> {
        let family = vm.manage(Family::default());
        self.make_dictionary(vm).family.set(Some(family));
        self.built_in_elements()
            .into_iter()
            .for_each(|elements| elements.add_flags(ElementsFlags::UNUSUAL_PROTOTYPE));
        family
    }

    /// Which built-in it is, in whichever realm.
    pub fn intrinsic(self) -> Option<Intrinsic> {
        self.shape().family.get()?.origin()?.1.intrinsic
    }

    /// Changes the prototype, with no checks.
    pub(crate) fn replace_prototype(self, vm: &Vm, prototype: Option<Object>) {
        self.materialize_function(vm);
        let root = vm.root_shape(prototype, self.kind(), self.shape().inline_capacity());
        let old = self.shape();
        let shape = if old.is_dictionary() {
            vm.manage(ShapeData { prototype, ..old.detached() })
        } else {
            // The old shape keeps the keys of these steps alive.
            let steps: Vec<_> =
                std::iter::successors(Some(old), |shape| shape.parent).map(|shape| shape.step).collect();
            steps.into_iter().rev().skip(1).fold(root, |shape, step| vm.shape_after(shape, step))
        };
        self.reshape(shape);
        self.built_in_elements()
            .into_iter()
            .for_each(|elements| elements.add_flags(ElementsFlags::UNUSUAL_PROTOTYPE));
        vm.object_changed(self, None);
    }

    /// Reads a hidden slot or a private field.
    #[inline]
    pub fn get_private(self, key: Key) -> Option<Value> {
        self.shape().find(key).map(|slot| self.slot(slot.index))
    }

    /// Adds or replaces a hidden slot, whatever kind of object this is.
    pub fn put_private(self, vm: &Vm, key: Key, value: Value) {
        match self.shape().find(key) {
            Some(slot) => self.replace_named(vm, key, slot, value),
            None => self.add_named(vm, key, value, Attributes::WRITABLE, Growth::Named),
        }
    }
}
