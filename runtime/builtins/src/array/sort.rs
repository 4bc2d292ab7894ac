//! A stable merge sort over natural runs. Whatever the comparison answers, the result is a permutation.

use gbc_core::*;

use super::like::{ArrayLike, with_room};
use crate::support::{optional_callable, push_checked};

/// Shorter runs are extended by insertion.
const MIN_RUN: usize = 32;

/// Sorts a list that no script can reach. `after` says whether its first argument sorts after its second.
pub fn sort_list(vm: &Vm, list: List, after: impl FnMut(Value, Value) -> Completion<bool>) -> Completion<()> {
    // The list keeps the values alive, and is left as it was if a comparison throws.
    let mut values: Vec<_> = list.iter().collect();
    merge_sort(vm, &mut values, after)?;
    values.into_iter().enumerate().for_each(|(index, value)| list.set(index, value));
    Ok(())
}

fn merge_sort<T: Copy>(
    vm: &Vm,
    items: &mut [T],
    mut after: impl FnMut(T, T) -> Completion<bool>,
) -> Completion<()> {
    let mut end = sort_run(items, &mut after)?;
    if end == items.len() {
        return Ok(());
    }
    let (mut bounds, mut scratch) = (vec![0, end], Vec::new());
    while end < items.len() {
        vm.poll()?;
        end += sort_run(&mut items[end..], &mut after)?;
        bounds.push(end);
    }
    while bounds.len() > 2 {
        for run in bounds.windows(3).step_by(2) {
            vm.poll()?;
            merge(&mut items[run[0]..run[2]], run[1] - run[0], &mut scratch, &mut after)?;
        }
        bounds = bounds.into_iter().step_by(2).filter(|&bound| bound != end).chain([end]).collect();
    }
    Ok(())
}

/// Sorts a prefix of `items`, and gives its length.
fn sort_run<T: Copy>(items: &mut [T], after: &mut impl FnMut(T, T) -> Completion<bool>) -> Completion<usize> {
    let [first, second, ..] = *items else { return Ok(items.len()) };
    let (descending, mut natural) = (after(first, second)?, 2);
    while natural < items.len() && after(items[natural - 1], items[natural])? == descending {
        natural += 1;
    }
    if descending {
        items[..natural].reverse();
    }
    let length = natural.max(if items.len() < 2 * MIN_RUN { items.len() } else { MIN_RUN });
    for index in natural..length {
        let (item, mut low, mut high) = (items[index], 0, index);
        while low < high {
            let middle = low.midpoint(high);
            if after(items[middle], item)? { high = middle } else { low = middle + 1 }
        }
        items.copy_within(low..index, low + 1);
        items[low] = item;
    }
    Ok(length)
}

/// Merges the sorted runs before and after `middle`.
fn merge<T: Copy>(
    items: &mut [T],
    middle: usize,
    scratch: &mut Vec<T>,
    after: &mut impl FnMut(T, T) -> Completion<bool>,
) -> Completion<()> {
    if !after(items[middle - 1], items[middle])? {
        return Ok(());
    }
    scratch.clear();
    scratch.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle && right < items.len() {
        let takes_right = after(scratch[left], items[right])?;
        items[left + right - middle] = if takes_right { items[right] } else { scratch[left] };
        right += usize::from(takes_right);
        left += usize::from(!takes_right);
    }
    items[left + right - middle..right].copy_from_slice(&scratch[left..]);
    Ok(())
}

/// The default order. Each value is converted only once.
fn sort_as_strings(vm: &Vm, list: List) -> Completion<()> {
    if list.len() < 2 {
        return Ok(());
    }
    let (strings, mut pairs) = (List::with_capacity(vm, list.len()), Vec::with_capacity(list.len()));
    for value in list.iter() {
        vm.poll()?;
        let string = value.to_string(vm)?;
        strings.push(string);
        pairs.push((string, value));
    }
    merge_sort(vm, &mut pairs, |left, right| vm.poll().map(|()| left.0.compare(right.0).is_gt()))?;
    std::hint::black_box(strings);
    pairs.into_iter().enumerate().for_each(|(index, (_, value))| list.set(index, value));
    Ok(())
}

/// <https://tc39.es/ecma262/#sec-sortindexedproperties>
#[inline]
fn sorted_elements(
    vm: &Vm,
    length: u64,
    comparator: Option<Object>,
    read: impl Fn(u64) -> Completion<Option<Value>>,
) -> Completion<List> {
    let (list, mut undefined_count) = (List::with_capacity(vm, length.min(1 << 16) as usize), 0u64);
    for index in 0..length {
        match read(index)? {
            Some(Value::UNDEFINED) => undefined_count += 1,
            Some(value) => push_checked(vm, list, value)?,
            None => {}
        }
    }
    match comparator {
        // The later element goes first, as in V8: comparators that never answer zero have come to rely on that.
        Some(comparator) => sort_list(vm, list, |left, right| {
            Ok(vm.call(comparator, Value::UNDEFINED, &[right, left])?.to_number(vm)? < 0.0)
        })?,
        None => sort_as_strings(vm, list)?,
    }
    (0..undefined_count).try_for_each(|_| push_checked(vm, list, Value::UNDEFINED))?;
    Ok(list)
}

/// <https://tc39.es/ecma262/#sec-array.prototype.sort>
pub(super) fn sort(vm: &Vm, this: Value, args: Args) -> Completion {
    let (comparator, array) = (optional_callable(vm, args.get(0))?, ArrayLike::of(vm, this)?);
    let sorted = sorted_elements(vm, array.length, comparator, |index| array.find(vm, index))?;
    (0..array.length).try_for_each(|index| array.set_or_delete(vm, index, sorted.get(index as usize)))?;
    Ok(array.into())
}

/// <https://tc39.es/ecma262/#sec-array.prototype.tosorted>
pub(super) fn to_sorted(vm: &Vm, this: Value, args: Args) -> Completion {
    let (comparator, array) = (optional_callable(vm, args.get(0))?, ArrayLike::of(vm, this)?);
    let result = with_room(vm, array.length)?;
    let sorted = sorted_elements(vm, array.length, comparator, |index| array.get(vm, index).map(Some))?;
    sorted.iter().for_each(|value| result.push(value));
    Ok(result.into())
}
