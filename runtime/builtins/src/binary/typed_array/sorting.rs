//! `sort` and `toSorted`.

use gbc_core::members::*;
use gbc_core::*;

use super::View;
use crate::array::sort::sort_list;
use crate::support::optional_callable;
use crate::support::pace::{PIECE, in_pieces};

pub(super) const METHODS: &[Member] = &[method("sort", 1, sort), method("toSorted", 1, to_sorted)];

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.sort>
fn sort(vm: &Vm, this: Value, args: Args) -> Completion {
    sort_in_place(vm, optional_callable(vm, args.get(0))?, View::of(vm, this)?)
}

/// <https://tc39.es/ecma262/#sec-%typedarray%.prototype.tosorted>
fn to_sorted(vm: &Vm, this: Value, args: Args) -> Completion {
    sort_in_place(vm, optional_callable(vm, args.get(0))?, View::of(vm, this)?.duplicate(vm)?)
}

fn sort_in_place(vm: &Vm, comparator: Option<Object>, view: View) -> Completion {
    let Some(comparator) = comparator else { return sort_numerically(vm, view) };
    vm.reserve_elements(view.length as u64)?;
    let elements = List::with_capacity(vm, view.length);
    in_pieces(vm, 0..view.length, |piece| piece.for_each(|index| elements.push(view.get(vm, index))))?;
    sort_list(vm, elements, |left, right| {
        Ok(vm.call(comparator, Value::UNDEFINED, &[left, right])?.to_number(vm)? > 0.0)
    })?;
    for (index, element) in elements.iter().enumerate() {
        vm.poll()?;
        view.array.set_element(vm, index, element)?;
    }
    Ok(view.array.into())
}

/// Sorts bit patterns that are recoded so that their unsigned order is the numeric one.
fn sort_numerically(vm: &Vm, view: View) -> Completion {
    use Kind::*;
    let kind = view.kind();
    let sign = 1u64 << (8 * kind.element_size() - 1);
    let (magnitude, is_float) = (sign - 1, matches!(kind, Float16Array | Float32Array | Float64Array));
    let flip = if is_float || matches!(kind, Int8Array | Int16Array | Int32Array | BigInt64Array) {
        sign
    } else {
        0
    };
    let infinity = if is_float { kind.encode_element(vm, Value::double(f64::INFINITY))? } else { u64::MAX };
    // Negative floats count downwards. Undoing this is doing it again.
    let mirror = |bits: u64| if is_float && bits & sign != 0 { bits ^ magnitude } else { bits };
    let with_nan_last = |bits: u64| if bits & magnitude > infinity { bits & magnitude } else { bits };
    vm.reserve_memory(view.length * size_of::<u64>())?;
    let mut keys = Vec::with_capacity(view.length);
    in_pieces(vm, 0..view.length, |piece| {
        keys.extend(piece.map(|index| mirror(with_nan_last(view.load(index))) ^ flip));
    })?;
    let sort = move || {
        keys.sort_unstable();
        keys
    };
    let keys = if view.length <= PIECE { sort() } else { vm.interruptibly(sort)? };
    in_pieces(vm, 0..view.length, |piece| {
        piece.for_each(|index| view.store(index, mirror(keys[index] ^ flip)))
    })?;
    Ok(view.array.into())
}
