//! `Object.prototype`.

use gbc_core::members::*;
use gbc_core::*;

use super::{OBJECT, change_prototype, prototype_value};
use crate::support::unwrapped;
use crate::{date, regexp};

pub static OBJECT_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &OBJECT),
    method("__defineGetter__", 2, define_getter),
    method("__defineSetter__", 2, define_setter),
    method("hasOwnProperty", 1, has_own_property),
    method("__lookupGetter__", 1, lookup_getter),
    method("__lookupSetter__", 1, lookup_setter),
    method("isPrototypeOf", 1, is_prototype_of),
    method("propertyIsEnumerable", 1, property_is_enumerable),
    method("toString", 0, |vm, this, _| to_string(vm, this)),
    method("valueOf", 0, value_of),
    accessor("__proto__", get_proto, set_proto),
    method("toLocaleString", 0, to_locale_string),
]])
.without_prototype()
.known_as(Intrinsic::ObjectPrototype);

/// <https://tc39.es/ecma262/#sec-object.prototype.hasownproperty>
fn has_own_property(vm: &Vm, this: Value, args: Args) -> Completion {
    let key = args.get(0).to_key(vm)?;
    this.to_object(vm)?.has_own_property(vm, key).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.isprototypeof>
fn is_prototype_of(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok((args.get(0).is_object() && args.get(0).inherits_from(vm, this.to_object(vm)?)?).into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.propertyisenumerable>
fn property_is_enumerable(vm: &Vm, this: Value, args: Args) -> Completion {
    let key = args.get(0).to_key(vm)?;
    Ok(this.to_object(vm)?.get_own_property(vm, key)?.is_some_and(Property::is_enumerable).into())
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tolocalestring>
fn to_locale_string(vm: &Vm, this: Value, _: Args) -> Completion {
    vm.invoke(this, vm.names.to_string, &[])
}

/// The result of `toString` for a value that has no `Symbol.toStringTag`.
/// It is interned, because it is nearly always compared with a literal.
fn builtin_description(vm: &Vm, value: Value) -> Completion<Key> {
    Ok(match unwrapped(value).unpack() {
        Unpacked::Undefined => vm.names.object_undefined,
        Unpacked::Null => vm.names.object_null,
        Unpacked::Boolean(_) => vm.key("[object Boolean]"),
        Unpacked::Number(_) => vm.names.object_number,
        Unpacked::String(_) => vm.names.object_string,
        Unpacked::Symbol(_) | Unpacked::BigInt(_) => vm.names.object_object,
        Unpacked::Object(object) => match object.kind() {
            Kind::Ordinary => vm.names.object_object,
            Kind::Error => vm.key("[object Error]"),
            _ if value.is_array(vm)? => vm.names.object_array,
            _ if object.is_callable() => vm.names.object_function,
            kind if kind == Kind::Arguments || object.data::<MappedArguments>().is_some() => {
                vm.key("[object Arguments]")
            }
            _ if object.data::<date::Date>().is_some() => vm.key("[object Date]"),
            _ if object.data::<regexp::RegExp>().is_some() => vm.key("[object RegExp]"),
            _ => vm.names.object_object,
        },
    })
}

/// <https://tc39.es/ecma262/#sec-object.prototype.tostring>
pub fn to_string(vm: &Vm, this: Value) -> Completion {
    let builtin = builtin_description(vm, this)?;
    let tag = if this.is_nullish() {
        None
    } else {
        Value::from(this.to_object(vm)?).get_named(vm, vm.symbols.to_string_tag)?.as_string()
    };
    match tag {
        Some(tag) => vm.join([vm.string("[object "), tag, vm.string("]")].into_iter()).map(Value::from),
        None => Ok(builtin.to_value(vm)),
    }
}

/// <https://tc39.es/ecma262/#sec-object.prototype.valueof>
fn value_of(vm: &Vm, this: Value, _: Args) -> Completion {
    this.to_object(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-get-object.prototype.__proto__>
fn get_proto(vm: &Vm, this: Value, _: Args) -> Completion {
    prototype_value(vm, this.to_object(vm)?)
}

/// <https://tc39.es/ecma262/#sec-set-object.prototype.__proto__>
fn set_proto(vm: &Vm, this: Value, args: Args) -> Completion {
    let prototype = args.get(0);
    if this.is_nullish() || prototype.is_object() || prototype.is_null() {
        change_prototype(vm, this, prototype)?;
    }
    Ok(Value::UNDEFINED)
}

fn define_accessor(vm: &Vm, this: Value, args: Args, describe: fn(Object) -> Descriptor) -> Completion {
    let object = this.to_object(vm)?;
    let descriptor = Descriptor {
        enumerable: Some(true),
        configurable: Some(true),
        ..describe(args.get(1).to_callable(vm)?)
    };
    object.define_or_throw(vm, args.get(0).to_key(vm)?, &descriptor)?;
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__defineGetter__>
fn define_getter(vm: &Vm, this: Value, args: Args) -> Completion {
    define_accessor(vm, this, args, |getter| Descriptor { get: Some(Some(getter)), ..Descriptor::default() })
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__defineSetter__>
fn define_setter(vm: &Vm, this: Value, args: Args) -> Completion {
    define_accessor(vm, this, args, |setter| Descriptor { set: Some(Some(setter)), ..Descriptor::default() })
}

fn lookup_accessor(
    vm: &Vm,
    this: Value,
    args: Args,
    pick: fn(Descriptor) -> Option<Option<Object>>,
) -> Completion {
    let mut next = Some(this.to_object(vm)?);
    let key = args.get(0).to_key(vm)?;
    while let Some(object) = next {
        if let Some(property) = object.get_own_property(vm, key)? {
            return Ok(pick(property.into()).flatten().map_or(Value::UNDEFINED, Value::from));
        }
        next = object.get_prototype_of(vm)?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__lookupGetter__>
fn lookup_getter(vm: &Vm, this: Value, args: Args) -> Completion {
    lookup_accessor(vm, this, args, |descriptor| descriptor.get)
}

/// <https://tc39.es/ecma262/#sec-object.prototype.__lookupSetter__>
fn lookup_setter(vm: &Vm, this: Value, args: Args) -> Completion {
    lookup_accessor(vm, this, args, |descriptor| descriptor.set)
}
