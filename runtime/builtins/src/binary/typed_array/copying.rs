//! The methods that move elements in bulk, and `subarray`.

use gbc_core::members::*;
use gbc_core::*;

use super::classes::class;
use super::construct::{derived_species, species_create, view_of_buffer};
use super::{View, new_typed_array, require_same_content, require_typed_array, to_content};
use crate::support::pace::{in_pieces, repeat_start};

pub(super) const METHODS: &[Member] = &[
    method("copyWithin", 2, copy_within),
    method("fill", 1, fill),
    method("reverse", 0, reverse),
    method("set", 1, set),
    method("slice", 2, slice),
    method("subarray", 2, subarray),
    method("toReversed", 0, to_reversed),
    method("with", 2, with),
];

/// Whether converting an element of one kind to the other leaves its bits as they are.
fn keeps_bits(from: Kind, to: Kind) -> bool {
    let is_float = |kind| (Kind::Float16Array..=Kind::Float64Array).contains(&kind);
    let clamps = from == Kind::Int8Array && to == Kind::Uint8ClampedArray;
    from == to || (from.element_size() == to.element_size() && !is_float(from) && !is_float(to) && !clamps)
}

/// Copies all of `source`, which has the same content type and fits, to `start`.
#[inline]
pub(super) fn copy_elements(vm: &Vm, target: View, start: usize, source: View) -> Completion<()> {
    if keeps_bits(source.kind(), target.kind()) {
        return target.copy_from(vm, start, source, 0..source.length);
    }
    let source = if source.array.buffer == target.array.buffer { source.duplicate(vm)? } else { source };
    target.convert_from(vm, start, source)
}

pub(super) fn copy_from_array_like(
    vm: &Vm,
    target: Data<TypedArray>,
    start: usize,
    source: Object,
    length: usize,
) -> Completion<()> {
    let dense = source.built_in_elements();
    let fits = !target.kind().holds_bigints() && target.length().is_some_and(|room| start + length <= room);
    let done = match dense.filter(|_| fits) {
        Some(dense) => View::of(vm, target)?.convert_numbers(vm, start, dense, length)?,
        None => 0,
    };
    (done..length).try_for_each(|index| {
        vm.poll()?;
        let value = match dense.and_then(|dense| dense.get(index as u32)) {
            Some(value) => value,
            None => source.get(vm, vm.integer_key(index as u64))?,
        };
        target.set_element(vm, start + index, value)
    })
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.set>
fn set(vm: &Vm, this: Value, args: Args) -> Completion {
    let out_of_bounds = || vm.range_error("offset is out of bounds");
    let array = require_typed_array(vm, this)?;
    let offset = args.get(1).to_integer_or_infinity(vm)?;
    if offset < 0.0 {
        return Err(out_of_bounds());
    }
    let (target, start) = (View::of(vm, array)?, offset as usize);
    let check = |length: usize| {
        if start.saturating_add(length) > target.length { Err(out_of_bounds()) } else { Ok(()) }
    };
    let source = args.get(0).to_object(vm)?;
    if source.kind().is_typed_array() {
        let source = View::of(vm, source)?;
        check(source.length)?;
        require_same_content(vm, target.kind(), source.kind())?;
        copy_elements(vm, target, start, source)?;
    } else {
        let length = source.length_of_array_like(vm)? as usize;
        check(length)?;
        copy_from_array_like(vm, array, start, source, length)?;
    }
    Ok(Value::UNDEFINED)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.copywithin>
fn copy_within(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let (to, from) = (view.relative_index(vm, args.get(0), 0)?, view.relative_index(vm, args.get(1), 0)?);
    let count = view.relative_index(vm, args.get(2), view.length)?.saturating_sub(from).min(view.length - to);
    if count > 0 {
        let view = view.refreshed(vm)?;
        if let Some(room) = view.length.checked_sub(from.max(to)) {
            view.copy_from(vm, to, view, from..from + count.min(room))?;
        }
    }
    Ok(this)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.fill>
fn fill(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let bits = view.kind().encode_element(vm, args.get(0))?;
    let (start, end) =
        (view.relative_index(vm, args.get(1), 0)?, view.relative_index(vm, args.get(2), view.length)?);
    let view = view.refreshed(vm)?;
    let count = end.min(view.length).saturating_sub(start);
    if count == 0 {
        return Ok(this);
    }
    if bits == 0 || view.kind().element_size() == 1 {
        in_pieces(vm, start..start + count, |piece| view.lend(piece, |bytes| bytes.fill(bits as u8)))?;
        return Ok(this);
    }
    let filled = count.min(8);
    (start..start + filled).for_each(|index| view.store(index, bits));
    repeat_start(vm, filled, count, |count, to| {
        view.bytes.copy_from(
            view.offset(start + to),
            view.bytes,
            view.offset(start)..view.offset(start + count),
        );
    })?;
    Ok(this)
}

fn reverse_in_place(vm: &Vm, view: View) -> Completion {
    view.reverse(vm).map(|()| view.array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.reverse>
fn reverse(vm: &Vm, this: Value, _: Args) -> Completion {
    reverse_in_place(vm, View::of(vm, this)?)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.toreversed>
fn to_reversed(vm: &Vm, this: Value, _: Args) -> Completion {
    reverse_in_place(vm, View::of(vm, this)?.duplicate(vm)?)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.slice>
fn slice(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let (start, end) =
        (view.relative_index(vm, args.get(0), 0)?, view.relative_index(vm, args.get(1), view.length)?);
    let target = species_create(vm, view.array, end.saturating_sub(start))?;
    if start < end {
        let source = view.refreshed(vm)?;
        let range = start..end.min(source.length);
        if source.kind() != target.kind() {
            for from in range {
                vm.poll()?;
                target.array.set_element(vm, from - start, source.get(vm, from))?;
            }
        } else if source.array.buffer == target.array.buffer {
            // The copy goes upwards, even where it overwrites what it has yet to read.
            in_pieces(vm, range, |piece| {
                piece.for_each(|from| target.store(from - start, source.load(from)))
            })?;
        } else if !range.is_empty() {
            target.copy_from(vm, 0, source, range)?;
        }
    }
    Ok(target.array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.subarray>
fn subarray(vm: &Vm, this: Value, args: Args) -> Completion {
    let array = require_typed_array(vm, this)?;
    let (kind, length) = (array.kind(), array.length().unwrap_or(0) as u64);
    let start = args.get(0).to_relative_index(vm, length, 0)?;
    let offset = Value::from(array.byte_offset + start as usize * kind.element_size());
    let count = match array.fixed_length {
        None if args.get(1).is_undefined() => Value::UNDEFINED,
        _ => args.get(1).to_relative_index(vm, length, length)?.saturating_sub(start).into(),
    };
    let Some(constructor) = derived_species(vm, array)? else {
        return view_of_buffer(vm, kind, vm.built_in(&class(kind).prototype), array.buffer, offset, count);
    };
    let args = &[array.buffer.into(), offset, count][..if count.is_undefined() { 2 } else { 3 }];
    let view = View::of(vm, vm.construct(constructor, args, constructor)?)?;
    require_same_content(vm, kind, view.kind()).map(|()| view.array.into())
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.with>
fn with(vm: &Vm, this: Value, args: Args) -> Completion {
    let view = View::of(vm, this)?;
    let relative = args.get(0).to_integer_or_infinity(vm)?;
    let replaced = if relative < 0.0 { relative + view.length as f64 } else { relative };
    let value = to_content(vm, view.kind(), args.get(1))?;
    if !(0.0..view.array.length().unwrap_or(0) as f64).contains(&replaced) {
        return Err(vm.range_error("Invalid typed array index"));
    }
    let (source, copy) = (view.refreshed(vm)?, View::of(vm, new_typed_array(vm, view.kind(), view.length)?)?);
    copy.copy_from(vm, 0, source, 0..source.length.min(copy.length))?;
    (source.length..copy.length).try_for_each(|lost| copy.array.set_element(vm, lost, Value::UNDEFINED))?;
    copy.array.set_element(vm, replaced as usize, value)?;
    Ok(copy.array.into())
}
