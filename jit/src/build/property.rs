//! Named and private properties, from the entries of their inline caches.

use gbc_bytecode::{Instruction, Opcode, PrivateKey, Src};
use gbc_core::cache::{Action, CacheEntry, CallSite, CallTarget, PropertySite, SharedEntry, find_shared};
use gbc_core::{Item, Key, Kind, Location, Object, Value, layout};

use super::{Builder, Mode};
use crate::ir::*;
use crate::machine::Helper;
use crate::question::{Answer, Known, NOTHING, Question};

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

    /// `object.[[Get]](key, receiver)` for an object that is known, with no guard.
    pub(super) fn get_from_constant(&mut self, object: Object, key: Value, receiver: Node) -> Option<Node> {
        let answer = self.ask_with_key(Question::Property, object.into(), key)?;
        Some(self.load_answer(receiver, answer))
    }

    /// The object in a data property of a known object, if that is a constant.
    pub(super) fn constant_property(&mut self, object: Object, key: Known) -> Option<Object> {
        let key = self.well_known(key);
        let answer = self.ask_with_key(Question::Property, object.into(), key)?;
        answer.value.as_object().filter(|_| answer.action == Action::Constant)
    }

    pub(super) fn constant_prototype(&mut self, object: Node) -> Option<Node> {
        let answer = self.ask(Question::Prototype, self.known_object(object)?)?;
        Some(self.constant(answer.value))
    }

    fn opcode(&self) -> Opcode {
        self.frame.analysis.instructions[self.frame.index as usize].opcode()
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
        key: Key,
        shared: Option<&[SharedEntry]>,
    ) -> Option<Vec<CacheEntry>> {
        let likely = self.likely_shapes.get(&object).filter(|_| self.failures() == 0).and_then(|shape| {
            let own = site.entries(self.vm).find(|entry| entry.shape_id() == shape.id());
            own.or_else(|| {
                shared
                    .and_then(|table| find_shared(table, shape.id(), key))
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
        let rely_on = |&entry: &CacheEntry| {
            let (question, subject) = match entry.shape(self.vm) {
                Some(shape) => (Question::Entry(self.opcode() as u8), shape.pack()),
                None => (Question::PrimitiveEntry(entry.shape_id()), NOTHING),
            };
            self.rely_on(question, [subject, key.pack()], Answer::from_entry(self.vm, entry))
        };
        entries.iter().all(rely_on).then_some(entries)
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
        apply: impl Fn(&mut Self, Answer) -> Node,
    ) -> Node {
        let (vm, mut done, mut has_cases) = (self.vm, self.new_join(), false);
        let effect = |entry: &CacheEntry| {
            (entry.action(), entry.offset(), entry.target(vm), entry.shape(vm).ok_or(entry.shape_id()).err())
        };
        entries.sort_by_key(|entry| entry.shape(vm).is_some());
        let mut is_bound = !self.is_portable();
        loop {
            let (first, apply) =
                (entries[0], |this: &mut Self, entry| apply(this, Answer::from_entry(vm, entry)));
            if first.shape(vm).is_some() {
                self.guard_type(object, Type::CELL);
                if !std::mem::replace(&mut is_bound, true) {
                    let matches_any = self.matches(object, &entries);
                    self.bind(
                        matches_any,
                        object,
                        entries.iter().filter_map(|it| it.shape(vm)).map(Item::pack),
                    );
                }
            }
            let group: Vec<_> = entries.extract_if(.., |entry| effect(entry) == effect(&first)).collect();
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

    pub(super) fn load_answer(&mut self, object: Node, entry: Answer) -> Node {
        let target = entry.value;
        match entry.action {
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

    fn store_entry(&mut self, object: Node, entry: Answer, value: Node) -> Node {
        let target = entry.value;
        if entry.action == Action::Call {
            self.call_accessor(target, object, &[value]);
            return value;
        }
        if entry.action == Action::AddOutline
            && Object::outline_capacity(entry.offset / 8) == entry.offset / 8
        {
            let used = self.int(entry.offset as i32 / 8);
            let kind =
                CallKind { preserves: false, ..CallKind::RARE }.writing(Writes::region(Region::Storage));
            self.call_helper(Helper::grow_slots, kind, &[object, used], Type::empty());
        }
        self.write_location(object, entry.location(), value);
        if let Some(shape) = entry.cell::<gbc_core::ShapeData>() {
            // The cache has made the shape old, so the object needs no barrier for it.
            let id = self.cell_id(shape);
            self.store(Region::Shape, Width::I32, object, layout::SHAPE, id);
            self.likely_shapes.entry(object).and_modify(|likely| *likely = shape);
        }
        value
    }

    pub(super) fn get_property(&mut self, site: &PropertySite, object: Node) -> Node {
        let key = self.name();
        if let Some(value) = self.get_export(object, key.pack()) {
            return value;
        }
        let is_namespace = |known: &Object| known.shape().is_dictionary() || known.is_callable();
        if let Some(value) = self
            .known_object(object)
            .filter(is_namespace)
            .and_then(|known| self.get_from_constant(known, key.pack(), object))
        {
            return value;
        }
        if let Some(entries) = self.usable_entries(site, object, key, Some(&self.vm.shared_caches().gets)) {
            return self.dispatch(object, entries, |this, entry| this.load_answer(object, entry));
        }
        let (address, key) = self.site_operands(site, key);
        if site.is_megamorphic() {
            return self.generic(Helper::get_named, &[object, key], Type::ANY);
        }
        let generic =
            |this: &mut Self| this.generic(Helper::get_property, &[address, object, key], Type::ANY);
        if self.mode == Mode::Generic {
            return self.cached_get_or(address, object, self.is_loading_method(), generic);
        }
        generic(self)
    }

    /// Whether the current instruction looks like the first half of `object.name(…)`.
    fn is_loading_method(&self) -> bool {
        let [Instruction::GetProp { dst, object, .. }, rest @ ..] =
            &self.frame.analysis.instructions[self.frame.index as usize..]
        else {
            return false;
        };
        let this = Src::Register(object.0);
        rest.iter().take(12).any(|it| matches!(it, Instruction::Call { callee, this: own, .. } if callee.0 == dst.0 && *own == this))
    }

    /// `SetProp` or `DefineProp`.
    pub(super) fn put_property(&mut self, site: &PropertySite, object: Node, value: Src) {
        let (key, value, is_set) = (self.name(), self.source(value), self.opcode() == Opcode::SetProp);
        let shared = is_set.then_some(&self.vm.shared_caches().sets[..]);
        if let Some(entries) = self.usable_entries(site, object, key, shared) {
            self.dispatch(object, entries, |this, entry| this.store_entry(object, entry, value));
            return;
        }
        let ((site, key), strict) = (self.site_operands(site, key), self.strictness());
        let helper = if is_set { Helper::set_property } else { Helper::define_property };
        let generic = |this: &mut Self| this.generic(helper, &[site, object, key, value, strict], Type::ANY);
        if self.mode == Mode::Generic && is_set {
            return self.cached_set_or(site, object, value, generic);
        }
        generic(self);
    }

    /// The entries of a private site, after a guard that `key` is the one that they are for.
    fn private_entries(&mut self, site: &PropertySite, object: Node, key: Node) -> Option<Vec<CacheEntry>> {
        let Some(expected) = site.key(self.vm) else {
            self.exit_if_unreached(site.is_megamorphic());
            return None;
        };
        let entries = self.usable_entries(site, object, expected, None)?;
        self.guard_value(key, expected.pack());
        Some(entries)
    }

    pub(super) fn get_private(&mut self, site: &PropertySite, object: Node, key: PrivateKey) -> Node {
        let key = self.get_variable(key.depth, key.slot);
        if let Some(entries) = self.private_entries(site, object, key) {
            return self.dispatch(object, entries, |this, entry| this.load_answer(object, entry));
        }
        let site = self.address_of(site);
        self.call_helper(Helper::get_private, CallKind::THROWING, &[site, object, key], Type::ANY)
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
            self.constant_property(constructor, Known::HasInstanceKey)
                .filter(|method| method.is_default_has_instance())?;
            self.constant_property(constructor, Known::PrototypeKey)
        });
        let Some((constructor, prototype)) = constructor.zip(prototype) else {
            return self.generic(Helper::instance_of, &[value, target], Type::BOOLEAN);
        };
        self.guard_value(target, constructor.into());
        let prototype = self.constant(prototype);
        self.speculate(Op::Inherits, &[value, prototype], Rep::Bool, Type::BOOLEAN)
    }
}
