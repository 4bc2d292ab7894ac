//! `WeakSet`.

use gbc_core::members::*;
use gbc_core::*;

use super::{Ephemerons, require_holdable};
use crate::collections::adder;
use crate::support::{prototype_for_new, receiver};

traced! {
    #[derive(Default)]
    pub struct WeakSet {
        members: Ephemerons,
    }
}
impl ObjectData for WeakSet {}

pub static WEAK_SET: Blueprint =
    Blueprint::constructor("WeakSet", 0, construct, &[&[prototype(&WEAK_SET_PROTOTYPE)]]);

static WEAK_SET_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &WEAK_SET),
    method("delete", 1, delete),
    method("has", 1, has),
    method("add", 1, add),
    tag("WeakSet"),
]]);

/// <https://tc39.es/ecma262/#sec-weakset-iterable>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let set = vm.new_data(prototype_for_new(vm, args, &WEAK_SET_PROTOTYPE)?, WeakSet::default());
    if let Some(add) = adder(vm, set.object(), args.get(0), vm.names.add)? {
        vm.iterate(args.get(0), |value| vm.call(add, set, &[value]).map(drop))?;
    }
    Ok(set.into())
}

#[inline]
fn this_set(vm: &Vm, this: Value) -> Completion<Data<WeakSet>> {
    receiver(vm, this, "WeakSet")
}

/// <https://tc39.es/ecma262/#sec-weakset.prototype.add>
fn add(vm: &Vm, this: Value, args: Args) -> Completion {
    this_set(vm, this)?.members.insert(
        vm,
        require_holdable(vm, args.get(0), "a WeakSet member")?,
        Value::TRUE,
    );
    Ok(this)
}

/// <https://tc39.es/ecma262/#sec-weakset.prototype.delete>
fn delete(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(this_set(vm, this)?.members.remove(args.get(0)).into())
}

/// <https://tc39.es/ecma262/#sec-weakset.prototype.has>
fn has(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(this_set(vm, this)?.members.get(args.get(0)).is_some().into())
}
