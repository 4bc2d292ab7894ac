//! `WeakMap`.

use gbc_core::members::*;
use gbc_core::*;

use super::{Ephemerons, require_holdable};
use crate::collections::{adder, for_each_entry};
use crate::support::{prototype_for_new, receiver};

traced! {
    #[derive(Default)]
    pub struct WeakMap {
        entries: Ephemerons,
    }
}
impl ObjectData for WeakMap {}

pub static WEAK_MAP: Blueprint =
    Blueprint::constructor("WeakMap", 0, construct, &[&[prototype(&WEAK_MAP_PROTOTYPE)]]);

static WEAK_MAP_PROTOTYPE: Blueprint = Blueprint::object(&[&[
    object("constructor", &WEAK_MAP),
    method("delete", 1, delete),
    method("get", 1, get),
    method("set", 2, set),
    method("has", 1, has),
    method("getOrInsert", 2, get_or_insert),
    method("getOrInsertComputed", 2, get_or_insert_computed),
    tag("WeakMap"),
]]);

/// <https://tc39.es/ecma262/#sec-weakmap-iterable>
fn construct(vm: &Vm, _: Value, args: Args) -> Completion {
    let map = vm.new_data(prototype_for_new(vm, args, &WEAK_MAP_PROTOTYPE)?, WeakMap::default());
    if let Some(set) = adder(vm, map.object(), args.get(0), vm.names.set)? {
        for_each_entry(vm, args.get(0), |key, value| vm.call(set, map, &[key, value]).map(drop))?;
    }
    Ok(map.into())
}

#[inline]
fn this_map(vm: &Vm, this: Value) -> Completion<Data<WeakMap>> {
    receiver(vm, this, "WeakMap")
}

#[inline]
fn new_key(vm: &Vm, args: Args) -> Completion {
    require_holdable(vm, args.get(0), "a WeakMap key")
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.delete>
fn delete(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(this_map(vm, this)?.entries.remove(args.get(0)).into())
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.get>
fn get(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(this_map(vm, this)?.entries.get(args.get(0)).unwrap_or_default())
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.has>
fn has(vm: &Vm, this: Value, args: Args) -> Completion {
    Ok(this_map(vm, this)?.entries.get(args.get(0)).is_some().into())
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.set>
fn set(vm: &Vm, this: Value, args: Args) -> Completion {
    this_map(vm, this)?.entries.insert(vm, new_key(vm, args)?, args.get(1));
    Ok(this)
}

fn get_or_else(vm: &Vm, map: Data<WeakMap>, key: Value, make: impl FnOnce() -> Completion) -> Completion {
    map.entries.get(key).map_or_else(|| make().inspect(|&value| map.entries.insert(vm, key, value)), Ok)
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsert>
fn get_or_insert(vm: &Vm, this: Value, args: Args) -> Completion {
    get_or_else(vm, this_map(vm, this)?, new_key(vm, args)?, || Ok(args.get(1)))
}

/// <https://tc39.es/ecma262/#sec-weakmap.prototype.getorinsertcomputed>
fn get_or_insert_computed(vm: &Vm, this: Value, args: Args) -> Completion {
    let (map, key, callback) = (this_map(vm, this)?, new_key(vm, args)?, args.get(1).to_callable(vm)?);
    get_or_else(vm, map, key, || vm.call(callback, Value::UNDEFINED, &[key]))
}
