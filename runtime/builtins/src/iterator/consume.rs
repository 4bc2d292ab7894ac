//! The methods of `Iterator.prototype` that run the iterator at once.

use gbc_core::members::*;
use gbc_core::*;

use super::open_receiver;
use super::transform::{Callback, to_count};
use crate::array::like::iterable_to_array;

pub static METHODS: &[Member] = &[
    method("reduce", 1, reduce),
    method("toArray", 0, to_array),
    method("forEach", 1, for_each),
    method("some", 1, some),
    method("every", 1, every),
    method("find", 1, find),
    method("includes", 1, includes),
];

/// The first value that `matches`. The iterator is closed unless it ends or throws.
#[inline]
fn search(
    vm: &Vm,
    mut source: Iteration,
    mut matches: impl FnMut(Value) -> Completion<bool>,
) -> Completion<Option<Value>> {
    while let Some(value) = source.step(vm)? {
        if matches(value).map_err(|thrown| source.close_after(vm, thrown))? {
            return source.close(vm).map(|()| Some(value));
        }
    }
    Ok(None)
}

/// The first value for which the callback's result, as a boolean, is `wanted`.
fn search_by_callback(vm: &Vm, this: Value, args: Args, wanted: Option<bool>) -> Completion<Option<Value>> {
    let (callback, source) = open_receiver(vm, this, || Callback::new(vm, args.get(0)))?;
    search(vm, source, |value| Ok(Some(callback.call(vm, value)?.to_boolean()) == wanted))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.foreach>
fn for_each(vm: &Vm, this: Value, args: Args) -> Completion {
    search_by_callback(vm, this, args, None).map(|_| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.some>
fn some(vm: &Vm, this: Value, args: Args) -> Completion {
    search_by_callback(vm, this, args, Some(true)).map(|found| found.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.every>
fn every(vm: &Vm, this: Value, args: Args) -> Completion {
    search_by_callback(vm, this, args, Some(false)).map(|found| found.is_none().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.find>
fn find(vm: &Vm, this: Value, args: Args) -> Completion {
    search_by_callback(vm, this, args, Some(true)).map(Option::unwrap_or_default)
}

/// <https://tc39.es/proposal-iterator-includes/#sec-iterator.prototype.includes>
fn includes(vm: &Vm, this: Value, args: Args) -> Completion {
    let (mut skipped, source) = open_receiver(vm, this, || match args.get(1).as_number() {
        Some(count) if count.trunc() == count => to_count(vm, count),
        None if args.get(1).is_undefined() => Ok(0.0),
        _ => Err(vm.not_a("whole number", args.get(1))),
    })?;
    let found = search(vm, source, |value| {
        skipped -= 1.0;
        Ok(skipped < 0.0 && value.same_value_zero(args.get(0)))
    });
    found.map(|found| found.is_some().into())
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.reduce>
fn reduce(vm: &Vm, this: Value, args: Args) -> Completion {
    let (reducer, source) = open_receiver(vm, this, || args.get(0).to_callable(vm))?;
    let (mut total, mut index) = (args.all().get(1).copied(), 0u64);
    search(vm, source, |value| {
        total =
            Some(total.map_or(Ok(value), |total| {
                vm.call(reducer, Value::UNDEFINED, &[total, value, index.into()])
            })?);
        index += 1;
        Ok(false)
    })?;
    total.ok_or_else(|| vm.type_error("Reduce of empty iterator with no initial value"))
}

/// <https://tc39.es/ecma262/#sec-iterator.prototype.toarray>
fn to_array(vm: &Vm, this: Value, _: Args) -> Completion {
    let ((), source) = open_receiver(vm, this, || Ok(()))?;
    iterable_to_array(vm, source).map(Value::from)
}
