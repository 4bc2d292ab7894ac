//! The array methods that call a function for each element.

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

    /// Gives `stop` the index, value and result of each element that is present. Says whether it stopped.
    #[inline(always)]
    fn until(self, vm: &Vm, mut stop: impl FnMut(u64, Value, Value) -> Completion<bool>) -> Completion<bool> {
        for index in 0..self.array.length {
            if let Some(value) = self.array.find(vm, index)?
                && stop(index, value, self.call(vm, index, value)?)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.foreach>
pub fn for_each(vm: &Vm, this: Value, args: Args) -> Completion {
    Visit::new(vm, this, args)?.until(vm, |_, _, _| Ok(false)).map(|_| Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.every>
pub fn every(vm: &Vm, this: Value, args: Args) -> Completion {
    Visit::new(vm, this, args)?
        .until(vm, |_, _, result| Ok(!result.to_boolean()))
        .map(|failed| (!failed).into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.some>
pub fn some(vm: &Vm, this: Value, args: Args) -> Completion {
    Visit::new(vm, this, args)?.until(vm, |_, _, result| Ok(result.to_boolean())).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.map>
pub fn map(vm: &Vm, this: Value, args: Args) -> Completion {
    let visit = Visit::new(vm, this, args)?;
    let mapped = visit.array.species_create(vm, visit.array.length)?;
    visit.until(vm, |index, _, result| mapped.define(vm, index, result).map(|()| false))?;
    Ok(mapped.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.filter>
pub fn filter(vm: &Vm, this: Value, args: Args) -> Completion {
    let visit = Visit::new(vm, this, args)?;
    let (selected, mut count) = (visit.array.species_create(vm, 0)?, 0);
    visit.until(vm, |_, value, result| {
        if result.to_boolean() {
            selected.define(vm, count, value)?;
            count += 1;
        }
        Ok(false)
    })?;
    Ok(selected.into())
}

/// <https://tc39.es/ecma262/#sec-findviapredicate>
#[inline(always)]
fn find_entry<const BACKWARDS: bool>(vm: &Vm, this: Value, args: Args) -> Completion<(Value, Value)> {
    let visit = Visit::new(vm, this, args)?;
    for step in 0..visit.array.length {
        let index = if BACKWARDS { visit.array.length - 1 - step } else { step };
        let value = visit.array.get(vm, index)?;
        if visit.call(vm, index, value)?.to_boolean() {
            return Ok((index.into(), value));
        }
    }
    Ok((Value::int(-1), Value::UNDEFINED))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.find>
pub fn find(vm: &Vm, this: Value, args: Args) -> Completion {
    find_entry::<false>(vm, this, args).map(|(_, value)| value)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.findindex>
pub fn find_index(vm: &Vm, this: Value, args: Args) -> Completion {
    find_entry::<false>(vm, this, args).map(|(index, _)| index)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.findlast>
pub fn find_last(vm: &Vm, this: Value, args: Args) -> Completion {
    find_entry::<true>(vm, this, args).map(|(_, value)| value)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.findlastindex>
pub fn find_last_index(vm: &Vm, this: Value, args: Args) -> Completion {
    find_entry::<true>(vm, this, args).map(|(index, _)| index)
}

#[inline(always)]
fn fold<const BACKWARDS: bool>(vm: &Vm, this: Value, args: Args) -> Completion {
    let (array, callback) = (ArrayLike::of(vm, this)?, args.get(0).to_callable(vm)?);
    let mut total = args.all().get(1).copied();
    for step in 0..array.length {
        let index = if BACKWARDS { array.length - 1 - step } else { step };
        if let Some(value) = array.find(vm, index)? {
            let combine =
                |total| vm.call(callback, Value::UNDEFINED, &[total, value, index.into(), array.into()]);
            total = Some(total.map_or(Ok(value), combine)?);
        }
    }
    total.ok_or_else(|| vm.type_error("Reduce of empty array with no initial value"))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reduce>
pub fn reduce(vm: &Vm, this: Value, args: Args) -> Completion {
    fold::<false>(vm, this, args)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reduceright>
pub fn reduce_right(vm: &Vm, this: Value, args: Args) -> Completion {
    fold::<true>(vm, this, args)
}
