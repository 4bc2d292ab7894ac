//! Ordering buffers, and finding one in another.

use gbc_builtins::support::pace::find_needle;
use gbc_core::*;
use gbc_host::bytes::ByteView;
use memchr::memmem;

use super::with_bytes;

pub fn compare(vm: &Vm, _: Value, args: Args) -> Completion {
    Ok(Value::int(ByteView::of(vm, args.get(0))?.compare(ByteView::of(vm, args.get(1))?) as i32))
}

/// `search(buffer, byteOrBytes, from, isForward)`, where a negative `from` counts from the end.
pub fn search(vm: &Vm, _: Value, args: Args) -> Completion {
    let (haystack, from) = (ByteView::of(vm, args.get(0))?, args.get(2).as_number().unwrap_or(0.0));
    let from = if from < 0.0 { from + haystack.len() as f64 } else { from };
    let is_forward = args.get(3).to_boolean();
    let find = |needle: &[u8]| find(vm, haystack, needle, from, is_forward);
    let found = match args.get(1).as_number() {
        Some(byte) => find(&[byte as u8]),
        None => with_bytes(ByteView::of(vm, args.get(1))?, find),
    };
    Ok(found?.map_or(Value::int(-1), Value::from))
}

fn find(
    vm: &Vm,
    haystack: ByteView,
    needle: &[u8],
    from: f64,
    is_forward: bool,
) -> Completion<Option<usize>> {
    let start = haystack.len().min(from as usize);
    let range = match (needle, is_forward) {
        ([], _) => return Ok(Some(start)),
        (_, true) => start..haystack.len(),
        (_, false) if from < 0.0 => return Ok(None),
        (_, false) => 0..haystack.len().min(start + needle.len()),
    };
    let search = |bytes: &mut [u8]| match (needle, is_forward) {
        (&[byte], true) => memchr::memchr(byte, bytes),
        (_, true) => memmem::find(bytes, needle),
        (_, false) => memmem::rfind(bytes, needle),
    };
    find_needle(vm, range, needle.len(), is_forward, |part| haystack.slice(part).lend(search))
}
