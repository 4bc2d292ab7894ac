//! The `Object` constructor.

pub mod descriptor;
pub mod prototype;

use gbc_core::members::*;
use gbc_core::*;

use self::descriptor::{describe_own, to_descriptor};
use self::prototype::OBJECT_PROTOTYPE;
use crate::collections::{for_each_entry, group_by};
use crate::support::pace::{PIECE, in_pieces};
use crate::support::{require_object, subclass};

pub static OBJECT: Blueprint = Blueprint::constructor(
    "Object",
    1,
    construct,
    &[&[
        prototype(&OBJECT_PROTOTYPE),
        method("assign", 2, assign),
        method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
        method("getOwnPropertyDescriptors", 1, get_own_property_descriptors),
        method("getOwnPropertyNames", 1, get_own_property_names),
        method("getOwnPropertySymbols", 1, get_own_property_symbols),
        method("hasOwn", 2, has_own),
        method("is", 2, is),
        method("preventExtensions", 1, prevent_extensions),
        method("seal", 1, seal),
        method("create", 2, create),
        method("defineProperties", 2, define_properties),
        method("defineProperty", 3, define_property),
        method("freeze", 1, freeze),
        method("getPrototypeOf", 1, get_prototype_of),
        method("setPrototypeOf", 2, set_prototype_of),
        method("isExtensible", 1, is_extensible),
        method("isFrozen", 1, is_frozen),
        method("isSealed", 1, is_sealed),
        method("keys", 1, keys),
        method("entries", 1, entries),
        method("fromEntries", 1, from_entries),
        method("values", 1, values),
        method("groupBy", 2, group_by_key),
    ]],
)
.known_as(Intrinsic::Object);

/// <https://tc39.es/ecma262/#sec-object-value>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let object = match subclass(args) {
        Some(new_target) => vm.new_object_with(Some(vm.prototype_from(new_target, &OBJECT_PROTOTYPE)?)),
        None if args.get(0).is_nullish() => vm.new_object(),
        None => args.get(0).to_object(vm)?,
    };
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.assign>
fn assign(vm: &Vm, _: Value, args: Args) -> Completion {
    let target = args.get(0).to_object(vm)?;
    for source in args.rest(1).iter().filter(|source| !source.is_nullish()) {
        let source = source.to_object(vm)?;
        if !(sets_as_it_defines(target, source) && target.copy_plainly(vm, source)) {
            source.for_each_enumerable(
                vm,
                |_| true,
                |key, value| {
                    vm.poll()?;
                    target.set(vm, key, value)
                },
            )?;
        }
    }
    Ok(target.into())
}

/// Whether `source` has many keys, and `target` inherits no setter or read-only property for any of them.
fn sets_as_it_defines(target: Object, source: Object) -> bool {
    const MANY: u32 = 16;
    let source = source.shape();
    let is_harmless = |(key, attributes): (Option<Key>, Attributes)| {
        let is_writable =
            attributes.contains(Attributes::WRITABLE) && !attributes.contains(Attributes::ACCESSOR);
        is_writable || key.is_none_or(|key| source.find(key).is_none())
    };
    source.slot_count() >= MANY
        && target.chain().skip(1).map(Object::shape).all(|shape| {
            shape.kind == Kind::Ordinary
                && shape.slot_count() <= source.slot_count()
                && (0..shape.slot_count()).map(|slot| shape.entry(slot)).all(is_harmless)
        })
}

/// An object or null.
pub fn to_prototype(vm: &Vm, value: Value) -> Completion<Option<Object>> {
    if value.is_null() || value.is_object() {
        return Ok(value.as_object());
    }
    Err(vm.type_error(format_args!("Object prototype may only be an Object or null: {}", value.describe())))
}

/// <https://tc39.es/ecma262/#sec-object.create>
fn create(vm: &Vm, _: Value, args: Args) -> Completion {
    let object = vm.new_object_with(to_prototype(vm, args.get(0))?);
    if args.get(1).is_undefined() { Ok(object.into()) } else { define_all(vm, object, args.get(1)) }
}

/// <https://tc39.es/ecma262/#sec-object.defineproperties>
fn define_properties(vm: &Vm, _: Value, args: Args) -> Completion {
    define_all(vm, require_object(vm, args.get(0), "The target of Object.defineProperties")?, args.get(1))
}

/// <https://tc39.es/ecma262/#sec-objectdefineproperties>
fn define_all(vm: &Vm, object: Object, properties: Value) -> Completion {
    let mut descriptors = Vec::new();
    // Holds whatever the vector refers to.
    let held = List::new(vm);
    properties.to_object(vm)?.for_each_enumerable(
        vm,
        |_| true,
        |key, value| {
            let descriptor = to_descriptor(vm, value)?;
            let functions = [descriptor.get, descriptor.set].into_iter().flatten().flatten().map(Value::from);
            functions.chain(descriptor.value).chain([key.pack()]).for_each(|value| held.push(value));
            descriptors.push((key, descriptor));
            vm.poll()
        },
    )?;
    for (key, descriptor) in &descriptors {
        vm.poll()?;
        object.define_or_throw(vm, *key, descriptor)?;
    }
    std::hint::black_box(held);
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.defineproperty>
fn define_property(vm: &Vm, _: Value, args: Args) -> Completion {
    let object = require_object(vm, args.get(0), "The target of Object.defineProperty")?;
    object.define_or_throw(vm, args.get(1).to_key(vm)?, &to_descriptor(vm, args.get(2))?)?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-enumerableownproperties>
#[inline]
fn collect_enumerable(vm: &Vm, source: Value, item: impl Fn(Key, Value) -> Value) -> Completion {
    let object = source.to_object(vm)?;
    let array = vm.new_array_with_room(&[], object.shape().slot_count());
    let visit = |key, value| {
        array.push(item(key, value));
        vm.poll()
    };
    object.for_each_enumerable(vm, |key| !key.is_symbol(), visit)?;
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-object.entries>
fn entries(vm: &Vm, _: Value, args: Args) -> Completion {
    collect_enumerable(vm, args.get(0), |key, value| vm.new_array(&[key.to_value(vm), value]).into())
}

/// <https://tc39.es/ecma262/#sec-object.values>
fn values(vm: &Vm, _: Value, args: Args) -> Completion {
    collect_enumerable(vm, args.get(0), |_, value| value)
}

/// An array of those `keys` that are `wanted`.
#[inline]
pub fn key_array(vm: &Vm, keys: List<Key>, wanted: impl Fn(Key) -> bool) -> Completion {
    let array = vm.new_array_with_room(&[], keys.len() as u32);
    in_pieces(vm, 0..keys.len(), |piece| {
        piece
            .map(|index| keys.at(index))
            .filter(|&key| wanted(key))
            .for_each(|key| array.push(key.to_value(vm)));
    })?;
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-object.keys>
fn keys(vm: &Vm, _: Value, args: Args) -> Completion {
    let keys = args.get(0).to_object(vm)?.enumerable_own_keys(vm)?;
    if keys.len() <= PIECE { Ok(vm.array_of_keys(keys).into()) } else { key_array(vm, keys, |_| true) }
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertynames>
fn get_own_property_names(vm: &Vm, _: Value, args: Args) -> Completion {
    let object = args.get(0).to_object(vm)?;
    if object.shape().is_plain() {
        return Ok(vm.array_of_keys(object.shape().enumerable_keys(vm)).into());
    }
    key_array(vm, object.own_keys(vm)?, |key| !key.is_symbol())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertysymbols>
fn get_own_property_symbols(vm: &Vm, _: Value, args: Args) -> Completion {
    let object = args.get(0).to_object(vm)?;
    Ok(if object.shape().is_plain() {
        vm.new_array(&[]).into()
    } else {
        key_array(vm, object.own_keys(vm)?, Key::is_symbol)?
    })
}

/// <https://tc39.es/ecma262/#sec-object.fromentries>
fn from_entries(vm: &Vm, _: Value, args: Args) -> Completion {
    let object = vm.new_object();
    for_each_entry(vm, args.get(0), |key, value| object.define_field(vm, key.to_key(vm)?, value))?;
    Ok(object.into())
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptor>
fn get_own_property_descriptor(vm: &Vm, _: Value, args: Args) -> Completion {
    describe_own(vm, args.get(0).to_object(vm)?, args.get(1).to_key(vm)?)
}

/// <https://tc39.es/ecma262/#sec-object.getownpropertydescriptors>
fn get_own_property_descriptors(vm: &Vm, _: Value, args: Args) -> Completion {
    let (object, descriptors) = (args.get(0).to_object(vm)?, vm.new_object());
    for key in object.own_keys(vm)?.iter() {
        vm.poll()?;
        let descriptor = describe_own(vm, object, key)?;
        if !descriptor.is_undefined() {
            descriptors.define_field(vm, key, descriptor)?;
        }
    }
    Ok(descriptors.into())
}

/// `[[GetPrototypeOf]]` as a value.
pub fn prototype_value(vm: &Vm, object: Object) -> Completion {
    Ok(object.get_prototype_of(vm)?.map_or(Value::NULL, Value::from))
}

/// <https://tc39.es/ecma262/#sec-object.getprototypeof>
fn get_prototype_of(vm: &Vm, _: Value, args: Args) -> Completion {
    prototype_value(vm, args.get(0).to_object(vm)?)
}

/// <https://tc39.es/ecma262/#sec-object.setprototypeof>
fn set_prototype_of(vm: &Vm, _: Value, args: Args) -> Completion {
    change_prototype(vm, args.get(0), args.get(1))
}

fn change_prototype(vm: &Vm, target: Value, prototype: Value) -> Completion {
    if target.is_nullish() {
        return Err(vm.type_error(format_args!("Cannot set the prototype of {}", target.describe())));
    }
    let prototype = to_prototype(vm, prototype)?;
    match target.as_object() {
        Some(object) if !object.set_prototype_of(vm, prototype)? => {
            let reason = match object.shape().is_extensible() {
                false => "it is not extensible",
                true if prototype.is_some_and(|start| start.chain().any(|link| link == object)) => {
                    "that would make a cycle"
                }
                true => "it refused",
            };
            Err(vm.type_error(format_args!("Cannot set the prototype of {}: {reason}", target.describe())))
        }
        _ => Ok(target),
    }
}

/// <https://tc39.es/ecma262/#sec-object.groupby>
fn group_by_key(vm: &Vm, _: Value, args: Args) -> Completion {
    let groups = vm.new_object_with(None);
    group_by(vm, args, |key| {
        let key = key.to_key(vm)?;
        if let Some(group) =
            groups.ordinary_get_own(vm, key).and_then(|property| property.value()?.as_array())
        {
            return Ok(group);
        }
        let group = vm.new_array(&[]);
        groups.define_field(vm, key, group).map(|()| group)
    })?;
    Ok(groups.into())
}

/// <https://tc39.es/ecma262/#sec-object.hasown>
fn has_own(vm: &Vm, _: Value, args: Args) -> Completion {
    args.get(0).to_object(vm)?.has_own_property(vm, args.get(1).to_key(vm)?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.is>
fn is(_: &Vm, _: Value, args: Args) -> Completion {
    Ok(args.get(0).same_value(args.get(1)).into())
}

fn restrict(vm: &Vm, target: Value, level: Integrity, verb: &str) -> Completion {
    match target.as_object() {
        Some(object) if !object.restrict(vm, level)? => {
            Err(vm.type_error(format_args!("Cannot {verb} {}", target.describe())))
        }
        _ => Ok(target),
    }
}

/// <https://tc39.es/ecma262/#sec-object.preventextensions>
fn prevent_extensions(vm: &Vm, _: Value, args: Args) -> Completion {
    restrict(vm, args.get(0), Integrity::NotExtensible, "prevent extensions of")
}

/// <https://tc39.es/ecma262/#sec-object.seal>
fn seal(vm: &Vm, _: Value, args: Args) -> Completion {
    restrict(vm, args.get(0), Integrity::Sealed, "seal")
}

/// <https://tc39.es/ecma262/#sec-object.freeze>
fn freeze(vm: &Vm, _: Value, args: Args) -> Completion {
    restrict(vm, args.get(0), Integrity::Frozen, "freeze")
}

/// <https://tc39.es/ecma262/#sec-object.isextensible>
fn is_extensible(vm: &Vm, _: Value, args: Args) -> Completion {
    args.get(0).as_object().map_or(Ok(false), |object| object.is_extensible(vm)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-testintegritylevel>
fn lacks_everywhere(vm: &Vm, target: Value, forbidden: Attributes) -> Completion<bool> {
    let Some(object) = target.as_object() else { return Ok(true) };
    if object.is_extensible(vm)? {
        return Ok(false);
    }
    let shape = object.shape();
    let is_frozen_array =
        target.as_array().is_some_and(|array| array.flags().contains(ElementsFlags::FROZEN));
    if is_frozen_array || (object.kind() == Kind::Ordinary && !shape.has_indexed_slot()) {
        let mut entries = (0..shape.slot_count()).map(|slot| shape.entry(slot));
        return Ok(entries
            .all(|(key, attributes)| !attributes.intersects(forbidden) || key.is_none_or(Key::is_private)));
    }
    for key in object.own_keys(vm)?.iter() {
        vm.poll()?;
        if object.get_own_property(vm, key)?.is_some_and(|property| property.attributes.intersects(forbidden))
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// <https://tc39.es/ecma262/#sec-object.issealed>
fn is_sealed(vm: &Vm, _: Value, args: Args) -> Completion {
    lacks_everywhere(vm, args.get(0), Attributes::CONFIGURABLE).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.isfrozen>
fn is_frozen(vm: &Vm, _: Value, args: Args) -> Completion {
    lacks_everywhere(vm, args.get(0), Attributes::CONFIGURABLE | Attributes::WRITABLE).map(Value::from)
}
