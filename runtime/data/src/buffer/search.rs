//! Ordering buffers, and finding one in another.

use std::cell::Cell;

use gbc_core::*;
use gbc_host::bytes::ByteView;
use memchr::memmem;

use super::with_bytes;

/// The stretch of bytes that is looked at first. Later ones double, so time follows the distance to the
/// match.
const FIRST_WINDOW: usize = 128;
const LARGEST_WINDOW: usize = 16 * 1024;

pub fn compare(vm: &Vm, _: Value, args: Args) -> Completion {
    let (left, right) = (ByteView::of(vm, args.get(0))?, ByteView::of(vm, args.get(1))?);
    let (left, right) = (left.cells(), right.cells());
    let values = |block: &[Cell<u8>; 32]| block.each_ref().map(Cell::get);
    let blocks = left.as_chunks().0.iter().zip(right.as_chunks().0);
    let same = blocks.take_while(|(left, right)| values(left) == values(right)).count() * 32;
    Ok(Value::int(left[same..].cmp(&right[same..]) as i32))
}

/// `search(buffer, byteOrBytes, from, isForward)`, where a negative `from` counts from the end.
pub fn search(vm: &Vm, _: Value, args: Args) -> Completion {
    let (haystack, from) = (ByteView::of(vm, args.get(0))?, args.get(2).as_number().unwrap_or(0.0));
    let from = if from < 0.0 { from + haystack.len() as f64 } else { from };
    let find = |needle: &[u8]| match args.get(3).to_boolean() {
        _ if needle.is_empty() => Some(haystack.len().min(from as usize)),
        true => forward(haystack, needle, from as usize),
        false if from < 0.0 => None,
        false => backward(haystack, needle, (from as usize).saturating_add(needle.len()).min(haystack.len())),
    };
    let found = match args.get(1).as_number() {
        Some(byte) => find(&[byte as u8]),
        None => with_bytes(ByteView::of(vm, args.get(1))?, find),
    };
    Ok(Value::number(found.map_or(-1.0, |index| index as f64)))
}

fn steps(needle: &[u8]) -> impl Iterator<Item = usize> {
    let steps = std::iter::successors(Some(FIRST_WINDOW), |step| Some((step * 2).min(LARGEST_WINDOW)));
    steps.map(|step| step.max(needle.len()))
}

fn forward(haystack: ByteView, needle: &[u8], mut start: usize) -> Option<usize> {
    for step in steps(needle) {
        (start < haystack.len()).then_some(())?;
        let window = haystack.slice(start..start + step + needle.len() - 1);
        if let Some(index) = with_bytes(window, |bytes| memmem::find(bytes, needle)) {
            return Some(start + index);
        }
        start += step;
    }
    None
}

fn backward(haystack: ByteView, needle: &[u8], mut end: usize) -> Option<usize> {
    for step in steps(needle) {
        let start = end.saturating_sub(step + needle.len() - 1);
        if let Some(index) = with_bytes(haystack.slice(start..end), |bytes| memmem::rfind(bytes, needle)) {
            return Some(start + index);
        }
        end = end.checked_sub(step)?;
    }
    None
}
