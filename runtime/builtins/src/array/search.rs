//! The array methods that look for an element.

use gbc_core::*;

use super::like::ArrayLike;

/// The index that `relative` names, counting from the end if it is negative.
#[inline]
pub(super) fn absolute_index(relative: f64, length: u64) -> Option<u64> {
    let index = if relative < 0.0 { length as f64 + relative } else { relative };
    (0.0..length as f64).contains(&index).then_some(index as u64)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.at>
pub fn at(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    absolute_index(args.get(0).to_integer_or_infinity(vm)?, array.length)
        .map_or(Ok(Value::UNDEFINED), |index| array.get(vm, index))
}

/// The first of `indexes` whose element is strictly equal to `wanted`.
#[inline(always)]
fn position(
    vm: &Vm,
    array: ArrayLike,
    mut indexes: impl Iterator<Item = u64>,
    wanted: Value,
) -> Completion<Option<u64>> {
    let Some(elements) = array.readable(vm) else {
        for index in indexes {
            if array.find(vm, index)?.is_some_and(|value| value.strictly_equals(wanted)) {
                return Ok(Some(index));
            }
        }
        return Ok(None);
    };
    let element = |index: u64| elements.get(index as u32);
    Ok(match wanted.unpack() {
        Unpacked::Number(number) => {
            indexes.find(|&index| element(index).and_then(Value::as_number) == Some(number))
        }
        Unpacked::String(string) => indexes
            .find(|&index| element(index).and_then(Value::as_string).is_some_and(|it| it.equals(string))),
        Unpacked::BigInt(_) => {
            indexes.find(|&index| element(index).is_some_and(|value| value.strictly_equals(wanted)))
        }
        _ => indexes.find(|&index| element(index) == Some(wanted)),
    })
}

/// The same from `start` on, where most values can be told by their bits alone.
#[inline]
fn first_position(vm: &Vm, array: ArrayLike, start: u64, wanted: Value) -> Completion<Option<u64>> {
    let (spellings, mask) = match wanted.unpack() {
        // The two zeros differ only in their top bit.
        Unpacked::Number(0.0) => (Some([Value::int(0), Value::double(0.0)]), u64::MAX >> 1),
        Unpacked::Number(number) if !number.is_nan() => {
            (Some([Value::number(number), Value::double(number)]), u64::MAX)
        }
        Unpacked::Number(_) | Unpacked::String(_) | Unpacked::BigInt(_) => (None, 0),
        _ => (Some([wanted; 2]), u64::MAX),
    };
    match array.readable(vm).zip(spellings.map(|spellings| spellings.map(Value::bits))) {
        Some((elements, [one, other])) => Ok(elements
            .position(start as u32, |bits| (bits == one) | ((bits ^ other) & mask == 0))
            .map(u64::from)),
        None => position(vm, array, start..array.length, wanted),
    }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.includes>
pub fn includes(vm: &Vm, this: Value, args: Args) -> Completion {
    let (array, wanted) = (ArrayLike::of(vm, this)?, args.get(0));
    if array.length == 0 {
        return Ok(Value::FALSE);
    }
    let indexes = args.get(1).to_relative_index(vm, array.length, 0)?..array.length;
    // A hole matches undefined and NaN matches itself; otherwise this is the search of `indexOf`.
    if let Some(elements) = array.readable(vm) {
        let start = indexes.start as u32;
        let found = match wanted.unpack() {
            Unpacked::Undefined => {
                let [undefined, hole] = [Value::UNDEFINED, Value::HOLE].map(Value::bits);
                elements.position(start, |bits| (bits == undefined) | (bits == hole)).is_some()
            }
            Unpacked::Number(number) if number.is_nan() => (start..elements.len())
                .any(|index| elements.get(index).and_then(Value::as_number).is_some_and(f64::is_nan)),
            _ => first_position(vm, array, indexes.start, wanted)?.is_some(),
        };
        return Ok(found.into());
    }
    for index in indexes {
        if array.get(vm, index)?.same_value_zero(wanted) {
            return Ok(Value::TRUE);
        }
    }
    Ok(Value::FALSE)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.indexof>
pub fn index_of(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    let start = if array.length == 0 { 0 } else { args.get(1).to_relative_index(vm, array.length, 0)? };
    Ok(first_position(vm, array, start, args.get(0))?.map_or(Value::int(-1), Value::from))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.lastindexof>
pub fn last_index_of(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    let relative =
        if array.length > 0 && args.len() > 1 { args.get(1).to_integer_or_infinity(vm)? } else { -1.0 };
    let end =
        absolute_index(relative.min(array.length as f64 - 1.0), array.length).map_or(0, |last| last + 1);
    Ok(position(vm, array, (0..end).rev(), args.get(0))?.map_or(Value::int(-1), Value::from))
}
