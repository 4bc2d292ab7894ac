//! Ordering buffers, and finding one in another.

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
    let find = |needle: &[u8]| haystack.lend(|bytes| find(bytes, needle, from, is_forward));
    let found = match args.get(1).as_number() {
        Some(byte) => find(&[byte as u8]),
        None => with_bytes(ByteView::of(vm, args.get(1))?, find),
    };
    Ok(found.map_or(Value::int(-1), Value::from))
}

fn find(haystack: &[u8], needle: &[u8], from: f64, is_forward: bool) -> Option<usize> {
    let start = haystack.len().min(from as usize);
    match (needle, is_forward) {
        ([], _) => Some(start),
        (&[byte], true) => memchr::memchr(byte, &haystack[start..]).map(|index| start + index),
        (_, true) => memmem::find(&haystack[start..], needle).map(|index| start + index),
        (_, false) if from < 0.0 => None,
        (_, false) => memmem::rfind(&haystack[..haystack.len().min(start + needle.len())], needle),
    }
}
