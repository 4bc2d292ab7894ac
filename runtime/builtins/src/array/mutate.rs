//! The array methods that change their receiver.

use std::ops::Range;

use gbc_core::*;

use super::like::{ArrayLike, check_length, make_room};

/// An insertion uses room at the front of an array if that saves moving this many elements.
const MIN_SAVED_MOVES: u32 = 32;

/// <https://tc39.es/ecma262/#sec-array.prototype.push>
pub fn push(vm: &Vm, this: Value, args: Args) -> Completion {
    if let Some(array) = this.as_plain_array(vm) {
        make_room(vm, array, args.len())?;
        args.all().iter().for_each(|&value| array.push(value));
        return Ok(array.len().into());
    }
    push_slowly(vm, this, args.all())
}

pub extern "C" fn push_within_capacity(vm: &Vm, this: Value, value: Value, _: Value) -> Option<Value> {
    let array = this.as_plain_array(vm).filter(|array| array.len() < array.capacity())?;
    array.push(value);
    Some(array.len().into())
}

#[inline(never)]
fn push_slowly(vm: &Vm, this: Value, items: &[Value]) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    replace_range(vm, array, array.length..array.length, items).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.pop>
pub fn pop(vm: &Vm, this: Value, _: Args) -> Completion {
    if let Some(array) = this.as_plain_array(vm) {
        let last = array.len().saturating_sub(1);
        let value = array.get(last).unwrap_or_default();
        array.set_len(last);
        return Ok(value);
    }
    remove_slowly(vm, this, |length| length - 1)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.shift>
pub fn shift(vm: &Vm, this: Value, _: Args) -> Completion {
    if let Some(array) = this.as_plain_array(vm) {
        let value = array.get(0).unwrap_or_default();
        array.drop_front(array.len().min(1));
        return Ok(value);
    }
    remove_slowly(vm, this, |_| 0)
}

/// Removes and gives the element that `choose` picks from the length, if there are any.
#[inline(never)]
fn remove_slowly(vm: &Vm, this: Value, choose: fn(u64) -> u64) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    if array.length == 0 {
        return array.set_length(vm, 0).map(|()| Value::UNDEFINED);
    }
    let index = choose(array.length);
    let value = array.get(vm, index)?;
    replace_range(vm, array, index..index + 1, &[]).map(|_| value)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.unshift>
pub fn unshift(vm: &Vm, this: Value, args: Args) -> Completion {
    replace_range(vm, ArrayLike::of(vm, this)?, 0..0, args.all()).map(Value::from)
}

/// The elements that the arguments of `splice` or `toSpliced` take out, and the length that results.
#[inline]
pub(super) fn spliced_range(vm: &Vm, length: u64, args: Args) -> Completion<(Range<u64>, u64)> {
    let start = args.get(0).to_relative_index(vm, length, 0)?;
    let count = match args.len() {
        0 => 0,
        1 => length - start,
        _ => (args.get(1).to_integer_or_infinity(vm)? as u64).min(length - start),
    };
    Ok((start..start + count, check_length(vm, length - count + args.rest(2).len() as u64)?))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.splice>
pub fn splice(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    let (range, _) = spliced_range(vm, array.length, args)?;
    let removed = array.species_slice(vm, range.clone())?;
    replace_range(vm, array, range, args.rest(2)).map(|_| removed.into())
}

/// Puts `items` in the place of `range`, moves what follows, and gives the new length.
#[inline]
fn replace_range(vm: &Vm, array: ArrayLike, range: Range<u64>, items: &[Value]) -> Completion<u64> {
    let items_end = range.start + items.len() as u64;
    let length = check_length(vm, array.length - range.end + items_end)?;
    if let Some(elements) = array.plain(vm) {
        return replace_dense(vm, elements, range.start as u32..range.end as u32, items).map(|()| length);
    }
    if items_end != range.end {
        move_elements(vm, array, range.end..array.length, items_end, items_end > range.end)?;
    }
    (length..array.length).rev().try_for_each(|index| array.set_or_delete(vm, index, None))?;
    (range.start..).zip(items).try_for_each(|(index, &item)| array.set(vm, index, item))?;
    array.set_length(vm, length).map(|()| length)
}

fn replace_dense(vm: &Vm, array: Elements, range: Range<u32>, items: &[Value]) -> Completion<()> {
    let (length, items_end) = (array.len(), range.start + items.len() as u32);
    if items_end > range.end && range.start + MIN_SAVED_MOVES < length - range.end {
        let extra = items_end - range.end;
        // Often enough to notice the limits, which may take a collection to check.
        if length.leading_zeros() != (length + extra).leading_zeros() || length + extra > Elements::MAX_DENSE
        {
            vm.reserve_elements(u64::from(length + extra))?;
        }
        array.grow_front(extra);
        array.copy_within(extra..extra + range.start, 0);
    } else if items_end > range.end {
        make_room(vm, array, (items_end - range.end) as usize)?;
        array.set_len(length + (items_end - range.end));
        array.copy_within(range.end..length, items_end);
    } else if items_end < range.end {
        // Moves whichever side is shorter.
        let surplus = range.end - items_end;
        if range.start < length - range.end {
            array.copy_within(0..range.start, surplus);
            array.drop_front(surplus);
        } else {
            array.copy_within(range.end..length, items_end);
            array.set_len(length - surplus);
        }
    }
    (range.start..).zip(items).for_each(|(index, &item)| array.put(index, item));
    Ok(())
}

/// Copies the elements and holes in `range` to `to`, one at a time.
fn move_elements(vm: &Vm, array: ArrayLike, range: Range<u64>, to: u64, backwards: bool) -> Completion<()> {
    let start = range.start;
    let copy = |from| array.set_or_delete(vm, from - start + to, array.find(vm, from)?);
    if backwards { range.rev().try_for_each(copy) } else { range.into_iter().try_for_each(copy) }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.copywithin>
pub fn copy_within(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    let to = args.get(0).to_relative_index(vm, array.length, 0)?;
    let from = args.get(1).to_relative_index(vm, array.length, 0)?;
    let end = args
        .get(2)
        .to_relative_index(vm, array.length, array.length)?
        .clamp(from, from + (array.length - to));
    match array.plain(vm) {
        Some(elements) => elements.copy_within(from as u32..end as u32, to as u32),
        None => move_elements(vm, array, from..end, to, from < to && to < end)?,
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.fill>
pub fn fill(vm: &Vm, this: Value, args: Args) -> Completion {
    let (array, value) = (ArrayLike::of(vm, this)?, args.get(0));
    let start = args.get(1).to_relative_index(vm, array.length, 0)?;
    let mut indexes = start..args.get(2).to_relative_index(vm, array.length, array.length)?;
    match array.plain(vm) {
        Some(elements) => indexes.for_each(|index| elements.put(index as u32, value)),
        None => indexes.try_for_each(|index| array.set(vm, index, value))?,
    }
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.reverse>
pub fn reverse(vm: &Vm, this: Value, _: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    if let Some(elements) = array.plain(vm) {
        elements.reverse();
        return Ok(array.into());
    }
    for lower in 0..array.length / 2 {
        let upper = array.length - 1 - lower;
        let (first, second) = (array.find(vm, lower)?, array.find(vm, upper)?);
        if first.or(second).is_some() {
            array.set_or_delete(vm, lower, second)?;
            array.set_or_delete(vm, upper, first)?;
        }
    }
    Ok(array.into())
}
