//! `Boolean`.

use gbc_core::members::*;
use gbc_core::*;

use crate::support::{incompatible_receiver, prototype_for_new, unwrapped};

pub static BOOLEAN: Blueprint =
    Blueprint::constructor("Boolean", 1, construct, &[&[prototype(&BOOLEAN_PROTOTYPE)]]);

pub static BOOLEAN_PROTOTYPE: Blueprint = Blueprint::custom(
    |vm, parent| vm.wrap(Value::FALSE, parent),
    &[&[object("constructor", &BOOLEAN), method("toString", 0, to_string), method("valueOf", 0, value_of)]],
)
.known_as(Intrinsic::BooleanPrototype);

/// <https://tc39.es/ecma262/#sec-boolean-constructor-boolean-value>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let value = args.get(0).to_boolean().into();
    if args.new_target().is_none() {
        return Ok(value);
    }
    Ok(vm.wrap(value, Some(prototype_for_new(vm, args, &BOOLEAN_PROTOTYPE)?)).into())
}

/// <https://tc39.es/ecma262/#sec-boolean.prototype.tostring>
fn to_string(vm: &Vm, this: Value, args: Args) -> Completion {
    value_of(vm, this, args)?.to_string(vm).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-boolean.prototype.valueof>
fn value_of(vm: &Vm, this: Value, _: Args) -> Completion {
    unwrapped(this).as_boolean().map(Value::from).ok_or_else(|| incompatible_receiver(vm, this, "Boolean"))
}
