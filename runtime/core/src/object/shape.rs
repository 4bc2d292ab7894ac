//! Shapes: an object's kind, prototype and named properties.
//!
//! Objects that were built alike share a shape, through a tree of transitions. A dictionary has a shape of
//! its own, which keeps its identity when a property is added and is renewed on any other change.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::table::Table;
use crate::*;

pub type Shape = Gc<Managed<ShapeData>>;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct ShapeFlags: u8 {
        const DICTIONARY = 1 << 0;
        const NOT_EXTENSIBLE = 1 << 1;
        /// A function that has yet to be given `length`, `name` and `prototype`.
        const LAZY_FUNCTION = 1 << 2;
        /// Some slot has had attributes other than `PLAIN`, or a symbol for a key.
        const IRREGULAR = 1 << 3;
        /// A closure whose third slot is its `prototype`, a data property that cannot be deleted.
        const PROTOTYPE_SLOT = 1 << 4;
        /// It has the hidden slot that holds indexed properties.
        const INDEXED = 1 << 5;
        /// A cache may hold this dictionary shape.
        const CACHED = 1 << 6;
        /// Some slot has been enumerable.
        const ENUMERABLE = 1 << 7;
    }
}

/// How a shape differs from its parent.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Root,
    Materialize,
    Add(Key, Attributes),
    Reconfigure(u32, Attributes),
    Restrict(Integrity),
}

pub struct ShapeData {
    pub prototype: Option<Object>,
    pub kind: Kind,
    pub(super) flags: Cell<ShapeFlags>,
    pub(super) inline_capacity: Cell<u16>,
    pub(super) slot_count: Cell<u32>,
    pub(super) table: Gc<Managed<GcRefCell<Table>>>,
    pub(crate) parent: Option<Shape>,
    pub(super) step: Step,
    /// Children are held weakly.
    pub(super) first_child: Field<Option<Shape>>,
    pub(super) other_children: Field<Option<Gc<Managed<Children>>>>,
    pub(super) family: Field<Option<Gc<Managed<Family>>>>,
    pub(super) enumerable_keys: Field<Option<List<Key>>>,
}

impl Trace for ShapeData {
    fn trace(&self, tracer: &mut Tracer) {
        (self.prototype, self.table, self.parent).trace(tracer);
        (self.other_children.get(), self.family.get(), self.enumerable_keys.get()).trace(tracer);
        match tracer.collection() {
            Collection::Minor => self.first_child.trace(tracer),
            Collection::Full => tracer.visit_weak(self),
        }
    }
}

impl Weak for ShapeData {
    fn forget_dead(&self, tracer: &Tracer) {
        if self.first_child.get().is_some_and(|child| !tracer.is_marked(child)) {
            self.first_child.set(None);
        }
    }
}

#[derive(Default)]
pub(super) struct Children(GcRefCell<FxHashMap<Step, Shape>>);

impl Trace for Children {
    fn trace(&self, tracer: &mut Tracer) {
        match tracer.collection() {
            Collection::Minor => self.0.borrow().values().for_each(|child| child.trace(tracer)),
            Collection::Full => tracer.visit_weak(self),
        }
    }
}

impl Weak for Children {
    fn forget_dead(&self, tracer: &Tracer) {
        self.0.borrow_mut_removing().retain(|_, child| tracer.is_marked(*child));
    }
}

traced! {
    /// What a prototype or built-in has besides its properties.
    #[derive(Default)]
    pub(crate) struct Family {
        /// The empty shapes of objects that inherit from it.
        roots: Field<Option<List<Shape>>>,
        /// The empty shape of those that `new` makes.
        instances: Field<Option<Shape>>,
        instances_made: Cell<u8>,
        realm: Field<Option<Realm>>,
        blueprint: Cell<Option<&'static Blueprint>>,
    }
}

impl Family {
    pub fn set_origin(&self, realm: Realm, blueprint: &'static Blueprint) {
        self.realm.set(Some(realm));
        self.blueprint.set(Some(blueprint));
    }

    pub fn origin(&self) -> Option<(Realm, &'static Blueprint)> {
        self.realm.get().zip(self.blueprint.get())
    }
}

impl ShapeData {
    /// An object with more properties than this is a dictionary.
    pub const MAX_SLOTS: u32 = 128;
    pub const MAX_INLINE: u32 = 64;

    #[inline(always)]
    pub fn slot_count(&self) -> u32 {
        self.slot_count.get()
    }

    #[inline(always)]
    pub fn inline_capacity(&self) -> u32 {
        self.inline_capacity.get().into()
    }

    #[inline(always)]
    pub(super) fn has(&self, flags: ShapeFlags) -> bool {
        self.flags.get().intersects(flags)
    }

    #[inline(always)]
    pub fn is_dictionary(&self) -> bool {
        self.has(ShapeFlags::DICTIONARY)
    }

    #[inline(always)]
    pub fn is_extensible(&self) -> bool {
        !self.has(ShapeFlags::NOT_EXTENSIBLE)
    }

    #[inline(always)]
    pub fn is_lazy_function(&self) -> bool {
        self.has(ShapeFlags::LAZY_FUNCTION)
    }

    /// Whether `key` is one of the properties that a function of this shape has yet to be given.
    #[inline]
    pub(crate) fn will_gain(&self, vm: &Vm, key: Key) -> bool {
        self.is_lazy_function() && [vm.names.length, vm.names.name, vm.names.prototype].contains(&key)
    }

    #[inline(always)]
    pub fn has_prototype_slot(&self) -> bool {
        self.has(ShapeFlags::PROTOTYPE_SLOT)
    }

    /// Whether objects of this shape have indexed properties in a hidden slot.
    #[inline(always)]
    pub fn has_indexed_slot(&self) -> bool {
        self.has(ShapeFlags::INDEXED)
    }

    /// Whether it is a shared shape of an ordinary object whose own properties are exactly its slots, all
    /// with string keys and `PLAIN` attributes. Slot `n` then belongs to `enumerable_keys().at(n)`.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.kind == Kind::Ordinary && !self.has(ShapeFlags::DICTIONARY | ShapeFlags::IRREGULAR)
    }

    #[inline]
    pub fn may_have_enumerable_slots(&self) -> bool {
        self.has(ShapeFlags::ENUMERABLE)
    }

    /// Whether another key from this source may have a transition, rather than make a dictionary.
    pub(crate) fn may_grow(&self, key: Key, attributes: Attributes, growth: Growth) -> bool {
        !self.is_dictionary()
            && match growth {
                _ if growth == Growth::Named || key.is_symbol() => self.slot_count() < Self::MAX_SLOTS,
                _ => {
                    (self.slot_count() < 48 && self.child_count() < 512)
                        || self.child(Step::Add(key, attributes)).is_some()
                }
            }
    }

    pub(crate) fn note_cached(&self) {
        self.flags.set(self.flags.get() | ShapeFlags::CACHED);
    }

    #[inline]
    pub fn find(&self, key: Key) -> Option<Slot> {
        self.table.borrow().find(key).filter(|slot| slot.index < self.slot_count())
    }

    /// The key and attributes of a slot. A deleted slot has no key.
    #[inline]
    pub fn entry(&self, slot: u32) -> (Option<Key>, Attributes) {
        self.table.borrow().entries[slot as usize]
    }

    /// The enumerable string keys, in order. The list must not be changed.
    #[inline]
    pub fn enumerable_keys(&self, vm: &Vm) -> List<Key> {
        self.enumerable_keys.get().unwrap_or_else(|| {
            let entries = (0..self.slot_count()).map(|slot| self.entry(slot));
            let enumerable = entries
                .filter_map(|(key, attributes)| key.filter(|_| attributes.contains(Attributes::ENUMERABLE)));
            let keys = List::collect(vm, enumerable.filter(|key| !key.is_symbol()));
            if !self.is_dictionary() {
                self.enumerable_keys.set(Some(keys));
            }
            keys
        })
    }

    #[inline]
    pub(super) fn child(&self, step: Step) -> Option<Shape> {
        let first = self.first_child.get().filter(|child| child.step == step);
        first.or_else(|| self.other_children.get()?.0.borrow().get(&step).copied())
    }

    pub(super) fn child_count(&self) -> usize {
        self.other_children.get().map_or(0, |children| children.0.borrow().len())
    }

    pub(super) fn copy_table(&self, vm: &Vm) -> Gc<Managed<GcRefCell<Table>>> {
        let entries = self.table.borrow().entries[..self.slot_count() as usize].to_vec();
        vm.manage(GcRefCell::new(Table::from_entries(entries)))
    }

    /// A shape like this one that is in no tree.
    pub(super) fn detached(&self) -> Self {
        Self {
            flags: Cell::new(self.flags.get() - ShapeFlags::CACHED),
            inline_capacity: self.inline_capacity.clone(),
            slot_count: self.slot_count.clone(),
            parent: None,
            step: Step::Root,
            first_child: Field::default(),
            other_children: Field::default(),
            family: Field::new(self.family.get()),
            enumerable_keys: Field::default(),
            ..*self
        }
    }

    /// Appends an entry to a table whose end this shape owns.
    pub(super) fn push_entry(&self, vm: &Vm, key: Key, attributes: Attributes) {
        let mut flags = self.flags.get();
        if attributes != Attributes::PLAIN || key.is_symbol() {
            flags |= ShapeFlags::IRREGULAR;
        }
        if attributes.contains(Attributes::ENUMERABLE) {
            flags |= ShapeFlags::ENUMERABLE;
        }
        if key == vm.symbols.elements {
            flags |= ShapeFlags::INDEXED;
        }
        let is_fixed_data = !attributes.intersects(Attributes::CONFIGURABLE | Attributes::ACCESSOR);
        if self.kind == Kind::Closure && self.slot_count() == 2 && key == vm.names.prototype && is_fixed_data
        {
            flags |= ShapeFlags::PROTOTYPE_SLOT;
        }
        self.flags.set(flags);
        self.table.borrow_mut_adding([key]).push(key, attributes);
        self.slot_count.set(self.slot_count() + 1);
    }

    /// Applies a change to a table that this shape does not share.
    pub(super) fn change(&self, step: Step) {
        let mut table = self.table.borrow_mut_removing();
        let mut flags = self.flags.get();
        match step {
            Step::Reconfigure(slot, attributes) => {
                table.entries[slot as usize].1 = attributes;
                flags |= ShapeFlags::IRREGULAR;
                if attributes.contains(Attributes::ENUMERABLE) {
                    flags |= ShapeFlags::ENUMERABLE;
                }
            }
            Step::Restrict(level) => {
                let public = table.entries.iter_mut().filter(|entry| !entry.0.is_some_and(Key::is_private));
                public.for_each(|entry| entry.1 = entry.1.restricted(level));
                flags |= ShapeFlags::NOT_EXTENSIBLE;
                if level > Integrity::NotExtensible {
                    flags |= ShapeFlags::IRREGULAR;
                }
            }
            Step::Materialize => flags -= ShapeFlags::LAZY_FUNCTION,
            Step::Root | Step::Add(..) => {}
        }
        self.flags.set(flags);
    }
}

impl Vm {
    fn new_root(&self, prototype: Option<Object>, kind: Kind, inline_capacity: u32) -> Shape {
        assert!(kind >= Kind::Ordinary && inline_capacity <= ShapeData::MAX_INLINE);
        assert!(
            kind <= Kind::Error
                || inline_capacity == if kind == Kind::Arguments { Elements::ARGUMENTS_SLOTS } else { 0 }
        );
        let table = self.manage(GcRefCell::default());
        self.manage(ShapeData {
            prototype,
            kind,
            flags: Cell::new(if kind >= Kind::Native {
                ShapeFlags::LAZY_FUNCTION
            } else {
                ShapeFlags::empty()
            }),
            inline_capacity: Cell::new(inline_capacity as u16),
            slot_count: Cell::new(0),
            table,
            parent: None,
            step: Step::Root,
            first_child: Field::default(),
            other_children: Field::default(),
            family: Field::default(),
            enumerable_keys: Field::default(),
        })
    }

    /// The shape with no properties. Only ordinary objects and errors have room for inline slots.
    pub fn root_shape(&self, prototype: Option<Object>, kind: Kind, inline_capacity: u32) -> Shape {
        let family = prototype.map_or(self.orphan_roots, |prototype| prototype.family(self));
        let roots = family.roots.get().unwrap_or_else(|| List::with_capacity(self, 2));
        roots
            .iter()
            .find(|root| root.kind == kind && root.inline_capacity() == inline_capacity)
            .unwrap_or_else(|| {
                let root = self.new_root(prototype, kind, inline_capacity);
                roots.push(root);
                family.roots.set(Some(roots));
                root
            })
    }

    /// The shape of an object literal with these distinct keys, none an index, and room for `spare` more.
    pub fn literal_shape(
        &self,
        keys: impl IntoIterator<Item = Key, IntoIter: ExactSizeIterator>,
        spare: u32,
    ) -> Shape {
        let keys = keys.into_iter();
        let wanted = (keys.len() as u32).saturating_add(spare).min(ShapeData::MAX_INLINE);
        let capacity = if wanted == 0 { 4 } else { wanted.next_multiple_of(2) };
        let root =
            self.root_shape(Some(self.intrinsic(Intrinsic::ObjectPrototype)), Kind::Ordinary, capacity);
        keys.fold(root, |shape, key| self.shape_adding(shape, key, Attributes::PLAIN))
    }

    /// The child of a shared shape with one more property, which must be new and not an index.
    #[inline]
    pub fn shape_adding(&self, shape: Shape, key: Key, attributes: Attributes) -> Shape {
        self.shape_after(shape, Step::Add(key, attributes))
    }

    #[inline]
    pub(crate) fn shape_after(&self, shape: Shape, step: Step) -> Shape {
        shape.child(step).unwrap_or_else(|| self.new_child(shape, step))
    }

    #[inline(never)]
    fn new_child(&self, parent: Shape, step: Step) -> Shape {
        assert!(!parent.is_dictionary());
        let owns_end = parent.table.borrow().entries.len() == parent.slot_count() as usize;
        // In a shared table, a private key would be kept alive by shapes that do not have it.
        let shares = matches!(step, Step::Add(key, _) if owns_end && !key.is_private());
        let table = if shares { parent.table } else { parent.copy_table(self) };
        let child = self.manage(ShapeData { table, parent: Some(parent), step, ..parent.detached() });
        match step {
            Step::Add(key, attributes) => child.push_entry(self, key, attributes),
            _ => child.change(step),
        }
        if parent.first_child.get().is_none() {
            parent.first_child.set(Some(child));
        } else {
            let children = parent.other_children.get().unwrap_or_else(|| self.manage(Children::default()));
            parent.other_children.set(Some(children));
            children.0.borrow_mut_adding([child]).insert(step, child);
        }
        child
    }

    /// The shape for `new` to start with. The first objects get plenty of inline slots, and later ones as
    /// many as those turned out to need.
    #[inline]
    pub fn instance_shape(&self, prototype: Object) -> Shape {
        const SAMPLE: u8 = 8;
        let family = prototype.family(self);
        let root = family.instances.get().unwrap_or_else(|| {
            let root = self.new_root(Some(prototype), Kind::Ordinary, 46);
            family.instances.set(Some(root));
            root
        });
        match family.instances_made.get() {
            u8::MAX => root,
            SAMPLE => self.settled_instance_shape(prototype, 0),
            made => {
                family.instances_made.set(made + 1);
                root
            }
        }
    }

    /// [`Vm::instance_shape`], with its number of inline slots fixed from now on. If that happens now, it has
    /// at least `wanted`.
    #[inline(never)]
    pub fn settled_instance_shape(&self, prototype: Object, wanted: u32) -> Shape {
        let family = prototype.family(self);
        let root = family.instances.get().unwrap_or_else(|| self.instance_shape(prototype));
        if family.instances_made.replace(u8::MAX) != u8::MAX {
            let (mut tree, mut next) = (vec![root], 0);
            while let Some(&shape) = tree.get(next) {
                tree.extend(shape.first_child.get());
                shape
                    .other_children
                    .get()
                    .into_iter()
                    .for_each(|children| tree.extend(children.0.borrow().values()));
                next += 1;
            }
            let needed = tree.iter().map(|shape| shape.slot_count()).max().unwrap_or(0);
            let capacity = needed.max(wanted).max(2).next_multiple_of(2).min(root.inline_capacity());
            tree.iter().for_each(|shape| shape.inline_capacity.set(capacity as u16));
        }
        root
    }
}
