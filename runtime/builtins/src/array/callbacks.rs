//! The array methods that call a function for each element.

use gbc_core::ops::{Walk, WalkKind};
use gbc_core::*;

use super::like::ArrayLike;

/// The receiver and arguments of a method that takes `(callback, thisArg)`.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub array: ArrayLike,
    callback: Object,
    this: Value,
}

impl Visit {
    #[inline(always)]
    pub fn new(vm: &Vm, this: Value, args: Args) -> Completion<Self> {
        Ok(Self {
            array: ArrayLike::of(vm, this)?,
            callback: args.get(0).to_callable(vm)?,
            this: args.get(1),
        })
    }

    #[inline(always)]
    pub fn call(self, vm: &Vm, index: u64, value: Value) -> Completion {
        vm.call(self.callback, self.this, &[value, index.into(), self.array.into()])
    }
}

#[inline(always)]
fn start<const BACKWARDS: bool>(vm: &Vm, kind: WalkKind, this: Value, args: Args) -> Completion {
    let Visit { array, callback, this } = Visit::new(vm, this, args)?;
    let (this, outcome) = match kind {
        WalkKind::Map => (this, array.species_create(vm, array.length)?.into()),
        WalkKind::Filter => (this, array.species_create(vm, 0)?.into()),
        WalkKind::Reduce => (Value::UNDEFINED, args.all().get(1).copied().unwrap_or(Value::HOLE)),
        _ => (this, kind.default_outcome()),
    };
    let ArrayLike { object: array, length } = array;
    let walk = Walk { kind, array, length, callback, this, step: 0, element: Value::UNDEFINED, outcome };
    run::<BACKWARDS>(vm, walk, 0, None)
}

pub fn finish_walk(vm: &Vm, walk: Walk, result: Option<Value>) -> Completion {
    run::<false>(vm, walk, walk.outcome.as_array().map_or(0, |selected| selected.len().into()), result)
}

/// `selected` counts what a filter has kept, and `pending` is the callback's result for the first step.
#[inline(always)]
fn run<const BACKWARDS: bool>(
    vm: &Vm,
    walk: Walk,
    mut selected: u64,
    mut pending: Option<Value>,
) -> Completion {
    let Walk { kind, length, callback, this, mut outcome, .. } = walk;
    let array = ArrayLike { object: walk.array, length };
    for step in walk.step..length {
        let index = if BACKWARDS { length - 1 - step } else { step };
        let element = match kind {
            _ if pending.is_some() => Some(walk.element),
            WalkKind::Find | WalkKind::FindIndex => Some(array.get(vm, index)?),
            _ => array.find(vm, index)?,
        };
        let Some(element) = element else { continue };
        let result = match (pending.take(), kind) {
            (Some(result), _) => result,
            (_, WalkKind::Reduce) if outcome == Value::HOLE => element,
            (_, WalkKind::Reduce) => {
                vm.call(callback, this, &[outcome, element, index.into(), array.into()])?
            }
            _ => Visit { array, callback, this }.call(vm, index, element)?,
        };
        let define = |index, value| outcome.expect_object(vm)?.define_field(vm, vm.integer_key(index), value);
        let stops = kind.stops_at().is_some_and(|truth| truth == result.to_boolean());
        match kind {
            WalkKind::Find if stops => return Ok(element),
            WalkKind::FindIndex if stops => return Ok(index.into()),
            _ if stops => return Ok(result.to_boolean().into()),
            WalkKind::Map => define(index, result)?,
            WalkKind::Filter if result.to_boolean() => {
                define(selected, element)?;
                selected += 1;
            }
            WalkKind::Reduce => outcome = result,
            _ => {}
        }
    }
    if outcome == Value::HOLE {
        Err(vm.type_error("Reduce of empty array with no initial value"))
    } else {
        Ok(outcome)
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.foreach>
pub fn for_each(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<false>(vm, WalkKind::ForEach, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.every>
pub fn every(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<false>(vm, WalkKind::Every, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.some>
pub fn some(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<false>(vm, WalkKind::Some, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.map>
pub fn map(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<false>(vm, WalkKind::Map, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.filter>
pub fn filter(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<false>(vm, WalkKind::Filter, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.find>
pub fn find(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<false>(vm, WalkKind::Find, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.findindex>
pub fn find_index(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<false>(vm, WalkKind::FindIndex, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.findlast>
pub fn find_last(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<true>(vm, WalkKind::Find, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.findlastindex>
pub fn find_last_index(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<true>(vm, WalkKind::FindIndex, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reduce>
pub fn reduce(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<false>(vm, WalkKind::Reduce, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reduceright>
pub fn reduce_right(vm: &Vm, this: Value, args: Args) -> Completion {
    start::<true>(vm, WalkKind::Reduce, this, args)
}
