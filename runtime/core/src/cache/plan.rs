//! Works out cache entries. Nothing here runs script or changes what a script can see.

use super::{Action, CacheEntry};
use crate::*;

/// The objects that an entry is for: all that have one shape.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    shape: Shape,
    /// One of them. Without it, nothing that a dictionary lacks can be cached.
    object: Option<Object>,
    own: Option<Slot>,
}

impl Subject {
    #[inline]
    pub fn of(vm: &Vm, object: Object, key: Key) -> Self {
        let own = object.own_slot(vm, key);
        Self { shape: object.shape(), object: Some(object), own }
    }

    /// `None` if looking for the key would first make the property.
    pub fn of_shape(vm: &Vm, shape: Shape, object: Option<Object>, key: Key) -> Option<Self> {
        let own = shape.find(key);
        let is_pending =
            shape.will_gain(vm, key) || own.is_some_and(|own| own.attributes.contains(Attributes::LAZY));
        (!is_pending).then_some(Self { shape, object: object.filter(|object| object.shape() == shape), own })
    }

    /// Where the search for a key that the subject lacks starts, if it keeps lacking it for as long as it has
    /// its shape and the key's watch is intact. That is at a dictionary itself, so that it is watched.
    fn inherits_from(self) -> Option<Option<Object>> {
        if !self.shape.is_dictionary() {
            return Some(self.shape.prototype);
        }
        self.object.filter(|it| it.has_flag(Object::WATCHED | Object::BUILT_IN) || it.is_callable()).map(Some)
    }
}

fn by_location(shape: Shape, slot: u32, inline: Action, outline: Action) -> (Action, u32) {
    match Location::of(shape, slot) {
        Location::Inline(offset) => (inline, offset),
        Location::Outline(offset) => (outline, offset),
    }
}

fn is_special(vm: &Vm, kind: Kind, key: Key) -> bool {
    kind.intercepts(vm, key) || (kind == Kind::Array && key == vm.names.length)
}

/// Finds `key` in a prototype chain, and watches each object on the way. The outer `None` is for a chain
/// that cannot be cached.
pub(super) fn search(vm: &Vm, start: Option<Object>, key: Key) -> Option<Option<(Object, Slot)>> {
    for object in start.into_iter().flat_map(Object::chain) {
        if is_special(vm, object.kind(), key) {
            return None;
        }
        object.watch(vm);
        if let Some(slot) = object.own_slot(vm, key) {
            return Some(Some((object, slot)));
        }
    }
    Some(None)
}

pub(super) fn own_entry(shape: Shape, slot: Slot) -> Option<CacheEntry> {
    let (action, offset) = match slot.attributes.contains(Attributes::ACCESSOR) {
        true => (Action::OwnAccessor, slot.index),
        false => by_location(shape, slot.index, Action::Inline, Action::Outline),
    };
    CacheEntry::own(shape.id(), action, offset)
}

/// An entry for a data slot of `holder`, which is watched.
pub(super) fn held_entry(vm: &Vm, shape: u32, holder: Object, slot: Slot, key: Key) -> Option<CacheEntry> {
    let (action, offset) = by_location(holder.shape(), slot.index, Action::HeldInline, Action::HeldOutline);
    CacheEntry::watched(shape, action, offset, holder.into(), vm.key_watch(key))
}

pub(super) fn get(vm: &Vm, receiver: Value, key: Key) -> Option<CacheEntry> {
    match receiver.as_object() {
        Some(object) => get_from(vm, Subject::of(vm, object, key), key),
        None if receiver.is_string() && key == vm.names.length => {
            CacheEntry::own(Kind::STRING_SHAPE, Action::StringLength, 0)
        }
        None if receiver.shape_id() == 0 => None,
        None => inherited(vm, receiver.shape_id(), vm.primitive_prototype(receiver), key),
    }
}

pub(super) fn get_from(vm: &Vm, subject: Subject, key: Key) -> Option<CacheEntry> {
    let shape = subject.shape;
    match subject.own {
        _ if shape.kind == Kind::Array && key == vm.names.length => {
            CacheEntry::own(shape.id(), Action::ArrayLength, 0)
        }
        _ if is_special(vm, shape.kind, key) => None,
        Some(slot) => own_entry(shape, slot),
        None => inherited(vm, shape.id(), subject.inherits_from()?, key),
    }
}

fn inherited(vm: &Vm, shape: u32, start: Option<Object>, key: Key) -> Option<CacheEntry> {
    let (found, watch) = (search(vm, start, key)?, vm.key_watch(key));
    let Some((holder, slot)) = found else {
        return CacheEntry::watched(shape, Action::Missing, 0, Value::UNDEFINED, watch);
    };
    match Content::unpack(holder.slot(slot.index)) {
        Content::Accessor { getter, .. } => {
            CacheEntry::watched(shape, Action::Call, 0, getter?.into(), watch)
        }
        Content::Data(value)
            if value.as_cell().is_some() && !slot.attributes.contains(Attributes::REPLACED) =>
        {
            CacheEntry::watched(shape, Action::Constant, 0, value, watch)
        }
        Content::Data(_) => held_entry(vm, shape, holder, slot, key),
    }
}

/// Whether a store to a data slot may skip [`Object::replace_named`].
pub(super) fn is_freely_writable(shape: Shape, slot: Slot) -> bool {
    slot.attributes.contains(Attributes::WRITABLE)
        && (!shape.is_dictionary() || slot.attributes.contains(Attributes::REPLACED))
}

/// An entry that adds `key` to an object that lacks it, while `watch` is intact.
fn add(
    vm: &Vm,
    shape: Shape,
    key: Key,
    attributes: Attributes,
    growth: Growth,
    watch: KeyWatch,
) -> Option<CacheEntry> {
    if shape.is_lazy_function() || !shape.may_grow(key, attributes, growth) {
        return None;
    }
    let (action, offset) = by_location(shape, shape.slot_count(), Action::AddInline, Action::AddOutline);
    CacheEntry::watched(shape.id(), action, offset, vm.shape_adding(shape, key, attributes).pack(), watch)
}

pub(super) fn set(vm: &Vm, object: Object, key: Key, growth: Growth) -> Option<CacheEntry> {
    object.materialize_function(vm);
    set_in(vm, Subject::of(vm, object, key), key, growth)
}

pub(super) fn set_in(
    vm: &Vm,
    Subject { shape, own, .. }: Subject,
    key: Key,
    growth: Growth,
) -> Option<CacheEntry> {
    if is_special(vm, shape.kind, key) {
        return None;
    }
    if let Some(slot) = own {
        let cacheable = slot.attributes.contains(Attributes::ACCESSOR) || is_freely_writable(shape, slot);
        return own_entry(shape, slot).filter(|_| cacheable);
    }
    if shape.is_dictionary() {
        return None;
    }
    let inherited = search(vm, shape.prototype, key)?
        .map(|(holder, slot)| Property::unpack(holder.slot(slot.index), slot.attributes));
    match inherited {
        Some(Property { content: Content::Accessor { setter, .. }, .. }) => {
            CacheEntry::watched(shape.id(), Action::Call, 0, setter?.into(), vm.key_watch(key))
        }
        _ if !inherited.is_none_or(Property::is_writable) || !shape.is_extensible() => None,
        _ => add(vm, shape, key, Attributes::PLAIN, growth, vm.key_watch(key)),
    }
}

pub(super) fn define(vm: &Vm, Subject { shape, own, .. }: Subject, key: Key) -> Option<CacheEntry> {
    match own {
        _ if is_special(vm, shape.kind, key) => None,
        Some(slot) => own_entry(shape, slot)
            .filter(|_| slot.attributes == Attributes::PLAIN && is_freely_writable(shape, slot)),
        None if shape.is_extensible() => {
            add(vm, shape, key, Attributes::PLAIN, Growth::Named, vm.permanent_watch())
        }
        None => None,
    }
}

pub(super) fn set_private(shape: Shape, slot: Slot) -> Option<CacheEntry> {
    own_entry(shape, slot).filter(|_| is_freely_writable(shape, slot))
}

/// For a shape that lacks the key.
pub(super) fn define_private(vm: &Vm, shape: Shape, key: Key) -> Option<CacheEntry> {
    add(vm, shape, key, Attributes::WRITABLE, Growth::Named, vm.permanent_watch())
}
