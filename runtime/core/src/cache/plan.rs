//! Works out cache entries. Nothing here runs script or changes what a script can see.

use super::{Action, CacheEntry};
use crate::*;

fn by_location(object: Object, slot: u32, inline: Action, outline: Action) -> (Action, u32) {
    match Location::of(object.shape(), slot) {
        Location::Inline(offset) => (inline, offset),
        Location::Outline(offset) => (outline, offset),
    }
}

fn is_special(vm: &Vm, object: Object, key: Key) -> bool {
    object.kind().intercepts(vm, key) || (object.kind() == Kind::Array && key == vm.names.length)
}

/// Whether an object that lacks a key keeps lacking it for as long as it has its shape and the key's watch
/// is intact.
fn absence_is_stable(object: Object) -> bool {
    !object.shape().is_dictionary()
        || object.has_flag(Object::WATCHED | Object::BUILT_IN)
        || object.is_callable()
}

/// Finds `key` in a prototype chain, and watches each object on the way. The outer `None` is for a chain
/// that cannot be cached.
pub(super) fn search(vm: &Vm, start: Option<Object>, key: Key) -> Option<Option<(Object, Slot)>> {
    for object in start.into_iter().flat_map(Object::chain) {
        if is_special(vm, object, key) {
            return None;
        }
        object.watch(vm);
        if let Some(slot) = object.own_slot(vm, key) {
            return Some(Some((object, slot)));
        }
    }
    Some(None)
}

/// Where the search for an inherited property starts: at a dictionary itself, so that it is watched.
fn inherited_from(object: Object) -> Option<Object> {
    if object.shape().is_dictionary() { Some(object) } else { object.prototype() }
}

pub(super) fn own_entry(object: Object, slot: Slot) -> Option<CacheEntry> {
    let (action, offset) = match slot.attributes.contains(Attributes::ACCESSOR) {
        true => (Action::OwnAccessor, slot.index),
        false => by_location(object, slot.index, Action::Inline, Action::Outline),
    };
    CacheEntry::own(object.shape_id(), action, offset)
}

/// An entry for a data slot of `holder`, which is watched.
pub(super) fn held_entry(vm: &Vm, shape: u32, holder: Object, slot: Slot, key: Key) -> Option<CacheEntry> {
    let (action, offset) = by_location(holder, slot.index, Action::HeldInline, Action::HeldOutline);
    CacheEntry::watched(shape, action, offset, holder.into(), vm.key_watch(key))
}

pub(super) fn get(vm: &Vm, receiver: Value, key: Key) -> Option<CacheEntry> {
    let start = match receiver.as_object() {
        Some(object) if object.kind() == Kind::Array && key == vm.names.length => {
            return CacheEntry::own(object.shape_id(), Action::ArrayLength, 0);
        }
        Some(object) if is_special(vm, object, key) => return None,
        Some(object) => match object.own_slot(vm, key) {
            Some(slot) => return own_entry(object, slot),
            None => absence_is_stable(object).then(|| inherited_from(object))?,
        },
        None if receiver.is_string() && key == vm.names.length => {
            return CacheEntry::own(Kind::STRING_SHAPE, Action::StringLength, 0);
        }
        None if receiver.shape_id() == 0 => return None,
        None => vm.primitive_prototype(receiver),
    };
    let found = search(vm, start, key)?;
    let (shape, watch) = (receiver.shape_id(), vm.key_watch(key));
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
pub(super) fn is_freely_writable(object: Object, slot: Slot) -> bool {
    slot.attributes.contains(Attributes::WRITABLE)
        && (!object.shape().is_dictionary() || slot.attributes.contains(Attributes::REPLACED))
}

/// An entry that adds `key` to an object that lacks it, while `watch` is intact.
pub(super) fn add(
    vm: &Vm,
    object: Object,
    key: Key,
    attributes: Attributes,
    growth: Growth,
    watch: KeyWatch,
) -> Option<CacheEntry> {
    let shape = object.shape();
    if shape.is_lazy_function() || !shape.may_grow(key, attributes, growth) {
        return None;
    }
    let (action, offset) = by_location(object, shape.slot_count(), Action::AddInline, Action::AddOutline);
    CacheEntry::watched(shape.id(), action, offset, vm.shape_adding(shape, key, attributes).pack(), watch)
}

pub(super) fn set(vm: &Vm, object: Object, key: Key, growth: Growth) -> Option<CacheEntry> {
    if is_special(vm, object, key) {
        return None;
    }
    if let Some(slot) = object.own_slot(vm, key) {
        let cacheable = slot.attributes.contains(Attributes::ACCESSOR) || is_freely_writable(object, slot);
        return own_entry(object, slot).filter(|_| cacheable);
    }
    if object.shape().is_dictionary() {
        return None;
    }
    object.materialize_function(vm);
    let inherited = search(vm, object.prototype(), key)?
        .map(|(holder, slot)| Property::unpack(holder.slot(slot.index), slot.attributes));
    match inherited {
        Some(Property { content: Content::Accessor { setter, .. }, .. }) => {
            CacheEntry::watched(object.shape_id(), Action::Call, 0, setter?.into(), vm.key_watch(key))
        }
        _ if !inherited.is_none_or(Property::is_writable) || !object.shape().is_extensible() => None,
        _ => add(vm, object, key, Attributes::PLAIN, growth, vm.key_watch(key)),
    }
}

pub(super) fn define(vm: &Vm, object: Object, key: Key) -> Option<CacheEntry> {
    if is_special(vm, object, key) {
        return None;
    }
    match object.own_slot(vm, key) {
        Some(slot) => own_entry(object, slot)
            .filter(|_| slot.attributes == Attributes::PLAIN && is_freely_writable(object, slot)),
        None if object.shape().is_extensible() => {
            add(vm, object, key, Attributes::PLAIN, Growth::Named, vm.permanent_watch())
        }
        None => None,
    }
}
