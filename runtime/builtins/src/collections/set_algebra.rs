//! The methods that combine or compare a set with a set-like object.

use gbc_core::members::*;
use gbc_core::*;

use super::Keyed;
use super::set::{SET_PROTOTYPE, Set, new_set};
use crate::support::require_object;

pub static METHODS: &[Member] = &[
    method("union", 1, union),
    method("intersection", 1, intersection),
    method("difference", 1, difference),
    method("symmetricDifference", 1, symmetric_difference),
    method("isSubsetOf", 1, is_subset_of),
    method("isSupersetOf", 1, is_superset_of),
    method("isDisjointFrom", 1, is_disjoint_from),
];

#[derive(Clone, Copy)]
struct SetLike {
    object: Object,
    size: f64,
    has: Object,
    keys: Object,
}

impl SetLike {
    /// <https://tc39.es/ecma262/#sec-getsetrecord>
    fn new(vm: &Vm, value: Value) -> Completion<Self> {
        let object = require_object(vm, value, "A set-like argument")?;
        let size = object.get(vm, vm.names.size)?.to_number(vm)?.trunc();
        if size.is_nan() {
            return Err(vm.type_error("The size of a set-like object must be a number"));
        }
        if size < 0.0 {
            return Err(vm.range_error("The size of a set-like object must not be negative"));
        }
        let has = object.get(vm, vm.names.has)?.to_callable(vm)?;
        Ok(Self { object, size, has, keys: object.get(vm, vm.key("keys"))?.to_callable(vm)? })
    }

    fn has(self, vm: &Vm, value: Value) -> Completion<bool> {
        vm.call(self.has, self.object, &[value]).map(Value::to_boolean)
    }

    fn keys(self, vm: &Vm) -> Completion<Iteration> {
        Iteration::from_method(vm, self.object.into(), self.keys)
    }

    fn is_smaller_than(self, set: Data<Set>) -> bool {
        self.size < set.table.size().into()
    }
}

fn operands(vm: &Vm, this: Value, args: Args) -> Completion<(Data<Set>, SetLike)> {
    Ok((Set::from_this(vm, this)?, SetLike::new(vm, args.get(0))?))
}

fn copy(vm: &Vm, set: Data<Set>) -> Completion<Data<Set>> {
    let result = new_set(vm, vm.built_in(&SET_PROTOTYPE));
    result.table.fill_from(vm, &set.table).map(|()| result)
}

/// Whether each element passes `test`, which may change the set.
fn all_elements(
    vm: &Vm,
    set: Data<Set>,
    mut test: impl FnMut(Value) -> Completion<bool>,
) -> Completion<bool> {
    let cursor = set.table.cursor(vm);
    while let Some((element, _)) = set.table.advance(&cursor) {
        if !test(element)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether each key passes `test`. The iterator is closed at the first that does not.
fn all_keys(
    vm: &Vm,
    mut keys: Iteration,
    mut test: impl FnMut(Value) -> Completion<bool>,
) -> Completion<bool> {
    while let Some(key) = keys.step(vm)? {
        if !test(key)? {
            return keys.close(vm).map(|()| false);
        }
    }
    Ok(true)
}

/// <https://tc39.es/ecma262/#sec-set.prototype.union>
fn union(vm: &Vm, this: Value, args: Args) -> Completion {
    let (set, other) = operands(vm, this, args)?;
    let (keys, result) = (other.keys(vm)?, copy(vm, set)?);
    all_keys(vm, keys, |key| result.table.add(vm, key).map(|()| true)).map(|_| result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.intersection>
fn intersection(vm: &Vm, this: Value, args: Args) -> Completion {
    let (set, other) = operands(vm, this, args)?;
    let result = new_set(vm, vm.built_in(&SET_PROTOTYPE));
    let keep_if =
        |is_shared, value| if is_shared { result.table.add(vm, value).map(|()| true) } else { Ok(true) };
    if other.is_smaller_than(set) {
        all_keys(vm, other.keys(vm)?, |key| keep_if(set.table.has(vm, key), key))?;
    } else {
        all_elements(vm, set, |element| keep_if(other.has(vm, element)?, element))?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.difference>
fn difference(vm: &Vm, this: Value, args: Args) -> Completion {
    let (set, other) = operands(vm, this, args)?;
    let result = copy(vm, set)?;
    let remove_if = |is_shared, value| {
        if is_shared {
            result.table.delete(vm, value)?;
        }
        Ok(true)
    };
    if other.is_smaller_than(set) {
        all_keys(vm, other.keys(vm)?, |key| remove_if(true, key))?;
    } else {
        all_elements(vm, result, |element| remove_if(other.has(vm, element)?, element))?;
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.symmetricdifference>
fn symmetric_difference(vm: &Vm, this: Value, args: Args) -> Completion {
    let (set, other) = operands(vm, this, args)?;
    let (mut keys, result) = (other.keys(vm)?, copy(vm, set)?);
    while let Some(key) = keys.step(vm)? {
        if set.table.has(vm, key) {
            result.table.delete(vm, key)?;
        } else {
            result.table.add(vm, key)?;
        }
    }
    Ok(result.into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issubsetof>
fn is_subset_of(vm: &Vm, this: Value, args: Args) -> Completion {
    let (set, other) = operands(vm, this, args)?;
    Ok((!other.is_smaller_than(set) && all_elements(vm, set, |element| other.has(vm, element))?).into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.issupersetof>
fn is_superset_of(vm: &Vm, this: Value, args: Args) -> Completion {
    let (set, other) = operands(vm, this, args)?;
    Ok((other.size <= set.table.size().into()
        && all_keys(vm, other.keys(vm)?, |key| Ok(set.table.has(vm, key)))?)
    .into())
}

/// <https://tc39.es/ecma262/#sec-set.prototype.isdisjointfrom>
fn is_disjoint_from(vm: &Vm, this: Value, args: Args) -> Completion {
    let (set, other) = operands(vm, this, args)?;
    if other.is_smaller_than(set) {
        all_keys(vm, other.keys(vm)?, |key| Ok(!set.table.has(vm, key))).map(Value::from)
    } else {
        all_elements(vm, set, |element| Ok(!other.has(vm, element)?)).map(Value::from)
    }
}
