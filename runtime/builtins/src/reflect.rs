//! `Reflect`.

use gbc_core::members::*;
use gbc_core::*;

use crate::object::descriptor::{describe_own, to_descriptor};
use crate::object::{key_array, prototype_value, to_prototype};
use crate::support::require_object;

pub static REFLECT: Blueprint = Blueprint::object(&[&[
    method("defineProperty", 3, define_property),
    method("deleteProperty", 2, delete_property),
    method("apply", 3, apply),
    method("construct", 2, construct),
    method("get", 2, get),
    method("getOwnPropertyDescriptor", 2, get_own_property_descriptor),
    method("getPrototypeOf", 1, get_prototype_of),
    method("has", 2, has),
    method("isExtensible", 1, is_extensible),
    method("ownKeys", 1, own_keys),
    method("preventExtensions", 1, prevent_extensions),
    method("set", 3, set),
    method("setPrototypeOf", 2, set_prototype_of),
    tag("Reflect"),
]]);

#[inline]
fn target(vm: &Vm, args: Args) -> Completion<Object> {
    require_object(vm, args.get(0), "The target of a Reflect function")
}

/// <https://tc39.es/ecma262/#sec-reflect.apply>
fn apply(vm: &Vm, _: Value, args: Args) -> Completion {
    let function = args.get(0).to_callable(vm)?;
    args.get(2).with_arguments(vm, |values| vm.call(function, args.get(1), values))
}

/// <https://tc39.es/ecma262/#sec-reflect.construct>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let to_constructor = |value: Value| value.as_constructor().ok_or_else(|| vm.not_a("constructor", value));
    let constructor = to_constructor(args.get(0))?;
    let new_target = if args.len() > 2 { to_constructor(args.get(2))? } else { constructor };
    args.get(1).with_arguments(vm, |values| vm.construct(constructor, values, new_target)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.defineproperty>
fn define_property(vm: &Vm, _: Value, args: Args) -> Completion {
    target(vm, args)?
        .define_own_property(vm, args.get(1).to_key(vm)?, &to_descriptor(vm, args.get(2))?)
        .map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.deleteproperty>
fn delete_property(vm: &Vm, _: Value, args: Args) -> Completion {
    target(vm, args)?.delete(vm, args.get(1).to_key(vm)?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.get>
fn get(vm: &Vm, _: Value, args: Args) -> Completion {
    let (target, key) = (target(vm, args)?, args.get(1).to_key(vm)?);
    if args.len() > 2 { target.get_with_receiver(vm, key, args.get(2)) } else { target.get(vm, key) }
}

/// <https://tc39.es/ecma262/#sec-reflect.getownpropertydescriptor>
fn get_own_property_descriptor(vm: &Vm, _: Value, args: Args) -> Completion {
    describe_own(vm, target(vm, args)?, args.get(1).to_key(vm)?)
}

/// <https://tc39.es/ecma262/#sec-reflect.getprototypeof>
fn get_prototype_of(vm: &Vm, _: Value, args: Args) -> Completion {
    prototype_value(vm, target(vm, args)?)
}

/// <https://tc39.es/ecma262/#sec-reflect.has>
fn has(vm: &Vm, _: Value, args: Args) -> Completion {
    target(vm, args)?.has_property(vm, args.get(1).to_key(vm)?).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.isextensible>
fn is_extensible(vm: &Vm, _: Value, args: Args) -> Completion {
    target(vm, args)?.is_extensible(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.ownkeys>
fn own_keys(vm: &Vm, _: Value, args: Args) -> Completion {
    key_array(vm, target(vm, args)?.own_keys(vm)?, |_| true)
}

/// <https://tc39.es/ecma262/#sec-reflect.preventextensions>
fn prevent_extensions(vm: &Vm, _: Value, args: Args) -> Completion {
    target(vm, args)?.restrict(vm, Integrity::NotExtensible).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.set>
fn set(vm: &Vm, _: Value, args: Args) -> Completion {
    let receiver = args.get(if args.len() > 3 { 3 } else { 0 });
    target(vm, args)?.set_with_receiver(vm, args.get(1).to_key(vm)?, args.get(2), receiver).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-reflect.setprototypeof>
fn set_prototype_of(vm: &Vm, _: Value, args: Args) -> Completion {
    target(vm, args)?.set_prototype_of(vm, to_prototype(vm, args.get(1))?).map(Value::from)
}
