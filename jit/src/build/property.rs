//! Named and private properties, from the entries of their inline caches.

use gbc_bytecode::{PrivateKey, Src};
use gbc_core::cache::{Action, CacheEntry, CallSite, CallTarget, PropertySite, SharedEntry, find_shared};
use gbc_core::{Assumption, Attributes, Content, Item, Key, Kind, Location, Object, Slot, Value, layout};

use super::Builder;
use crate::helper;
use crate::ir::*;
use crate::machine::Helper;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Storing {
    Set,
    Define,
}

impl Builder<'_> {
    fn slot_address(&mut self, object: Node, location: Location) -> (Node, i32) {
        match location {
            Location::Inline(offset) => (object, offset as i32),
            Location::Outline(offset) => {
                (self.load(Region::Storage, Width::Raw, object, layout::OBJECT_SLOTS), offset as i32)
            }
        }
    }

    fn read_location(&mut self, object: Node, location: Location) -> Node {
        let (base, offset) = self.slot_address(object, location);
        self.load_value(Region::Slot, base, offset)
    }

    pub(super) fn write_location(&mut self, object: Node, location: Location, value: Node) {
        let (base, offset) = self.slot_address(object, location);
        self.store(Region::Slot, Width::Tagged, base, offset, value);
        self.barrier(object, value);
    }

    /// A data slot of a watched object, whose key's watch is assumed.
    pub(super) fn read_watched(&mut self, holder: Object, slot: Slot) -> Node {
        if !slot.attributes.contains(Attributes::REPLACED) {
            return self.constant(holder.slot(slot.index));
        }
        let object = self.constant(holder);
        self.read_location(object, Location::of(holder.shape(), slot.index))
    }

    /// `object.[[Get]](key, receiver)` for an object that is known, with no guard.
    pub(super) fn get_from_constant(&mut self, object: Object, key: Key, receiver: Node) -> Option<Node> {
        let (found, _) =
            self.vm.watched_lookup(object, key).filter(|found| self.assume(Assumption::Key(found.1)))?;
        Some(match found.map(|(holder, slot)| (holder, slot, Content::unpack(holder.slot(slot.index)))) {
            Some((holder, slot, Content::Data(_))) => self.read_watched(holder, slot),
            Some((.., Content::Accessor { getter: Some(getter), .. })) => {
                self.call_accessor(getter.into(), receiver, &[])
            }
            _ => self.undefined(),
        })
    }

    /// The value of a data property of a known object, if it is a constant.
    pub(super) fn constant_property(&mut self, object: Object, key: Key) -> Option<Value> {
        let (found, watch) = self.vm.watched_lookup(object, key)?;
        let (holder, slot) = found
            .filter(|(_, slot)| !slot.attributes.intersects(Attributes::ACCESSOR | Attributes::REPLACED))?;
        self.assume(Assumption::Key(watch)).then(|| holder.slot(slot.index))
    }

    pub(super) fn constant_prototype(&mut self, object: Node) -> Option<Node> {
        let (prototype, _) = self
            .vm
            .watched_prototype(self.known_object(object)?)
            .filter(|found| self.assume(Assumption::Key(found.1)))?;
        Some(self.constant(prototype.map_or(Value::NULL, Value::from)))
    }

    fn call_accessor(&mut self, function: Value, receiver: Node, args: &[Node]) -> Node {
        let function = self.constant(function);
        self.call(function, receiver, args, self.frame.frequency)
    }

    /// The entries that compiled code can use, unless the site is better left to its cache.
    fn usable_entries(
        &mut self,
        site: &PropertySite,
        object: Node,
        shared: Option<(&[SharedEntry], Key)>,
    ) -> Option<Vec<CacheEntry>> {
        let likely = self.likely_shapes.get(&object).filter(|_| self.failures() == 0).and_then(|shape| {
            let own = site.entries(self.vm).find(|entry| entry.shape_id() == shape.id());
            own.or_else(|| {
                shared
                    .and_then(|(table, key)| find_shared(table, shape.id(), key))
                    .filter(|entry| entry.shape_id() == shape.id())
            })
        });
        if likely.is_none() && (site.is_megamorphic() || self.failures() >= 3) {
            return None;
        }
        let entries: Vec<_> = likely.map_or_else(|| site.entries(self.vm).collect(), |entry| vec![entry]);
        if self.exit_if_unreached(!entries.is_empty()) {
            return None;
        }
        // A dictionary's shape is its own, and the next such object will have another.
        let is_one_off = |entry: &CacheEntry| {
            entry.shape(self.vm).is_some_and(|shape| shape.is_dictionary()) && self.failures() > 0
        };
        if entries.is_empty()
            || entries.iter().any(|entry| entry.action() == Action::OwnAccessor || is_one_off(entry))
        {
            return None;
        }
        entries
            .iter()
            .all(|entry| entry.watch(self.vm).is_none_or(|watch| self.assume(Assumption::Key(watch))))
            .then_some(entries)
    }

    /// Whether `object` has the shape of one of the entries, which are all for objects or are one for a
    /// primitive. It must be a cell, unless the entry is for numbers.
    fn matches(&mut self, object: Node, entries: &[CacheEntry]) -> Node {
        let ty = match entries[0].shape_id() {
            Kind::STRING_SHAPE => Type::STRING,
            Kind::SYMBOL_SHAPE => Type::SYMBOL,
            Kind::BIGINT_SHAPE => Type::BIGINT,
            Kind::NUMBER_SHAPE => Type::NUMBER,
            _ => {
                let (vm, actual) = (self.vm, self.shape_of(object));
                let mut ids: Args = entries
                    .iter()
                    .filter_map(|entry| entry.shape(vm))
                    .map(|shape| self.cell_id(shape))
                    .collect();
                if let [only] = ids[..] {
                    return self.compare_ints(Relation::Equal, actual, only);
                }
                ids.sort_unstable();
                ids.insert(0, actual);
                return self.test(Op::IsOneOf, &ids);
            }
        };
        self.is(object, ty)
    }

    /// Builds `apply` for the entry that `object` matches. Entries that do the same share their code.
    fn dispatch(
        &mut self,
        object: Node,
        mut entries: Vec<CacheEntry>,
        apply: impl Fn(&mut Self, CacheEntry) -> Node,
    ) -> Node {
        let (vm, mut done, mut has_cases) = (self.vm, self.new_join(), false);
        let effect = |entry: &CacheEntry| {
            (entry.action(), entry.offset(), entry.target(vm), entry.shape(vm).ok_or(entry.shape_id()).err())
        };
        entries.sort_by_key(|entry| entry.shape(vm).is_some());
        loop {
            let first = entries[0];
            let group: Vec<_> = entries.extract_if(.., |entry| effect(entry) == effect(&first)).collect();
            if first.shape(vm).is_some() {
                self.guard_type(object, Type::CELL);
            }
            let matches = self.matches(object, &group);
            if entries.is_empty() {
                self.guard(matches);
                return if has_cases {
                    self.otherwise(done, |this| apply(this, first))
                } else {
                    apply(self, first)
                };
            }
            self.case(&mut done, matches, |this| apply(this, first));
            has_cases = true;
        }
    }

    fn load_entry(&mut self, object: Node, entry: CacheEntry) -> Node {
        let target = entry.target(self.vm).unwrap_or_default();
        match entry.action() {
            Action::Inline | Action::Outline => self.read_location(object, entry.location()),
            Action::ArrayLength => {
                let length = self.array_length(object);
                self.unsigned(length, self.failures() > 1)
            }
            Action::StringLength => self.string_length(object),
            Action::HeldInline | Action::HeldOutline => {
                let holder = self.constant(target);
                self.read_location(holder, entry.location())
            }
            Action::Call => self.call_accessor(target, object, &[]),
            _ => self.constant(target),
        }
    }

    fn store_entry(&mut self, object: Node, entry: CacheEntry, value: Node) -> Node {
        let target = entry.target(self.vm).unwrap_or_default();
        if entry.action() == Action::Call {
            self.call_accessor(target, object, &[value]);
            return value;
        }
        if entry.action() == Action::AddOutline
            && Object::outline_capacity(entry.offset() / 8) == entry.offset() / 8
        {
            let used = self.int(entry.offset() as i32 / 8);
            let kind =
                CallKind { preserves: false, ..CallKind::RARE }.writing(Writes::region(Region::Storage));
            self.call_helper(helper!(grow_slots), kind, &[object, used], Type::empty());
        }
        self.write_location(object, entry.location(), value);
        if let Some(shape) = target.as_cell().and_then(|cell| cell.downcast::<gbc_core::ShapeData>()) {
            // The cache has made the shape old, so the object needs no barrier for it.
            let id = self.cell_id(shape);
            self.store(Region::Shape, Width::I32, object, layout::SHAPE, id);
            self.likely_shapes.entry(object).and_modify(|likely| *likely = shape);
        }
        value
    }

    pub(super) fn get_property(&mut self, site: &PropertySite, object: Node, key: Key) -> Node {
        let is_namespace = |known: &Object| known.shape().is_dictionary() || known.is_callable();
        if let Some(value) = self
            .known_object(object)
            .filter(is_namespace)
            .and_then(|known| self.get_from_constant(known, key, object))
        {
            return value;
        }
        if let Some(entries) = self.usable_entries(site, object, Some((&self.vm.shared_caches().gets, key))) {
            return self.dispatch(object, entries, |this, entry| this.load_entry(object, entry));
        }
        let (address, key) = self.site_operands(site, key);
        if site.is_megamorphic() {
            return self.generic(helper!(get_named), &[object, key], Type::ANY);
        }
        self.generic(helper!(get_property), &[address, object, key], Type::ANY)
    }

    pub(super) fn put_property(
        &mut self,
        site: &PropertySite,
        storing: Storing,
        object: Node,
        key: Key,
        value: Src,
    ) {
        let value = self.source(value);
        let shared = (storing == Storing::Set).then_some((&self.vm.shared_caches().sets[..], key));
        if let Some(entries) = self.usable_entries(site, object, shared) {
            self.dispatch(object, entries, |this, entry| this.store_entry(object, entry, value));
            return;
        }
        let ((site, key), strict) = (self.site_operands(site, key), self.strictness());
        let helper = if storing == Storing::Set { helper!(set_property) } else { helper!(define_property) };
        self.generic(helper, &[site, object, key, value, strict], Type::ANY);
    }

    /// The entries of a private site, after a guard that `key` is the one that they are for.
    fn private_entries(&mut self, site: &PropertySite, object: Node, key: Node) -> Option<Vec<CacheEntry>> {
        let entries = self.usable_entries(site, object, None)?;
        self.guard_value(key, site.key(self.vm)?.pack());
        Some(entries)
    }

    pub(super) fn get_private(&mut self, site: &PropertySite, object: Node, key: PrivateKey) -> Node {
        let key = self.get_variable(key.depth, key.slot);
        if let Some(entries) = self.private_entries(site, object, key) {
            return self.dispatch(object, entries, |this, entry| this.load_entry(object, entry));
        }
        let site = self.address_of(site);
        self.call_helper(helper!(get_private), CallKind::THROWING, &[site, object, key], Type::ANY)
    }

    pub(super) fn put_private(
        &mut self,
        site: &PropertySite,
        helper: Helper,
        object: Node,
        key: PrivateKey,
        value: Src,
    ) {
        let (key, value) = (self.get_variable(key.depth, key.slot), self.source(value));
        if let Some(entries) = self.private_entries(site, object, key) {
            self.dispatch(object, entries, |this, entry| this.store_entry(object, entry, value));
            return;
        }
        let site = self.address_of(site);
        self.generic(helper, &[site, object, key, value], Type::ANY);
    }

    pub(super) fn instance_of(&mut self, site: &CallSite, value: Node, target: Node) -> Node {
        let seen = if let CallTarget::One(seen) = site.target(self.vm) { Some(seen) } else { None };
        let constructor = self
            .known_object(target)
            .or(seen)
            .filter(|it| it.is_callable() && it.as_bound_function().is_none() && self.failures() < 2);
        let prototype = constructor.and_then(|constructor| {
            self.constant_property(constructor, self.vm.symbols.has_instance)?
                .as_object()
                .filter(|method| method.is_default_has_instance())?;
            self.constant_property(constructor, self.vm.names.prototype)?.as_object()
        });
        let Some((constructor, prototype)) = constructor.zip(prototype) else {
            return self.generic(helper!(instance_of), &[value, target], Type::BOOLEAN);
        };
        self.guard_value(target, constructor.into());
        let prototype = self.constant(prototype);
        self.speculate(Op::Inherits, &[value, prototype], Rep::Bool, Type::BOOLEAN)
    }
}
