//! The array methods that build a new array from their receiver's elements.

use gbc_core::*;

use super::callbacks::Visit;
use super::like::{ArrayLike, check_length, unpacked, with_room};
use super::mutate::spliced_range;
use super::search::absolute_index;

/// <https://tc39.es/ecma262/#sec-array.prototype.slice>
pub fn slice(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    let start = args.get(0).to_relative_index(vm, array.length, 0)?;
    let end = args.get(1).to_relative_index(vm, array.length, array.length)?;
    array.species_slice(vm, start..end.max(start)).map(Value::from)
}

/// <https://tc39.es/ecma262/#sec-isconcatspreadable>
#[inline]
fn is_spreadable(vm: &Vm, value: Value) -> Completion<bool> {
    if !value.is_object() {
        return Ok(false);
    }
    let spreadable = value.get(vm, vm.symbols.is_concat_spreadable)?;
    if spreadable.is_undefined() { value.is_array(vm) } else { Ok(spreadable.to_boolean()) }
}

/// <https://tc39.es/ecma262/#sec-array.prototype.concat>
pub fn concat(vm: &Vm, this: Value, args: Args) -> Completion {
    let first = ArrayLike { object: this.to_object(vm)?, length: 0 };
    let items = std::iter::once(first.into()).chain(args.all().iter().copied());
    let result = if first.has_default_species(vm) {
        let sizes = items
            .clone()
            .map(|item: Value| item.as_readable_array(vm).map_or(1, |array| u64::from(array.len())));
        with_room(vm, sizes.sum())?.into()
    } else {
        first.species_create(vm, 0)?
    };
    let mut length = 0;
    for item in items {
        let start = length;
        if is_spreadable(vm, item)? {
            let source = ArrayLike::of(vm, item)?;
            length = check_length(vm, length + source.length)?;
            result.define_from(vm, start, source, 0..source.length)?;
        } else {
            length = check_length(vm, length + 1)?;
            result.define(vm, start, item)?;
        }
    }
    result.set_length(vm, length).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-flattenintoarray>
fn flatten(
    vm: &Vm,
    target: &mut ArrayLike,
    source: ArrayLike,
    depth: f64,
    mapper: Option<Visit>,
) -> Completion<()> {
    vm.poll()?;
    for index in 0..source.length {
        let Some(value) = source.find(vm, index)? else { continue };
        let value = mapper.map_or(Ok(value), |mapper| mapper.call(vm, index, value))?;
        if depth > 0.0 && value.is_array(vm)? {
            flatten(vm, target, ArrayLike::of(vm, value)?, depth - 1.0, None)?;
        } else {
            target.length = check_length(vm, target.length + 1)?;
            target.define(vm, target.length - 1, value)?;
        }
    }
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.flat>
pub fn flat(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    let depth = if args.get(0).is_undefined() { 1.0 } else { args.get(0).to_integer_or_infinity(vm)? };
    let mut result = array.species_create(vm, 0)?;
    flatten(vm, &mut result, array, depth, None).map(|()| result.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.flatmap>
pub fn flat_map(vm: &Vm, this: Value, args: Args) -> Completion {
    let mapper = Visit::new(vm, this, args)?;
    let mut result = mapper.array.species_create(vm, 0)?;
    flatten(vm, &mut result, mapper.array, 1.0, Some(mapper)).map(|()| result.into())
}

/// An array of `length` elements, made in order.
#[inline]
fn build(vm: &Vm, length: u64, mut element: impl FnMut(u64) -> Completion) -> Completion {
    let array = with_room(vm, length)?;
    (0..length).try_for_each(|index| element(index).map(|value| array.push(value)))?;
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.toreversed>
pub fn to_reversed(vm: &Vm, this: Value, _: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    build(vm, array.length, |index| array.get(vm, array.length - 1 - index))
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tospliced>
pub fn to_spliced(vm: &Vm, this: Value, args: Args) -> Completion {
    let (array, items) = (ArrayLike::of(vm, this)?, args.rest(2));
    let (range, length) = spliced_range(vm, array.length, args)?;
    build(vm, length, |index| match index.checked_sub(range.start) {
        None => array.get(vm, index),
        Some(offset) if offset < items.len() as u64 => Ok(items[offset as usize]),
        Some(offset) => array.get(vm, range.end + offset - items.len() as u64),
    })
}

/// <https://tc39.es/ecma262/#sec-array.prototype.with>
pub fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = ArrayLike::of(vm, this)?;
    let relative = args.get(0).to_integer_or_infinity(vm)?;
    let replaced = absolute_index(relative, array.length);
    let replaced = replaced
        .ok_or_else(|| vm.range_error(format_args!("Invalid index: {}", Value::from(relative).describe())))?;
    if let Some(source) = array.readable(vm) {
        return unpacked(vm, source).inspect(|copy| copy.put(replaced as u32, args.get(1))).map(Value::from);
    }
    build(vm, array.length, |index| if index == replaced { Ok(args.get(1)) } else { array.get(vm, index) })
}
