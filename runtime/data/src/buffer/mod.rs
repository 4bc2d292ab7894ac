//! The parts of `Buffer` that go through all of its bytes.

mod encoding;
mod search;

pub use encoding::Encoding;
use gbc_builtins::binary::{new_array_buffer, new_typed_array};
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::ByteView;

pub static BINDING: Blueprint = Blueprint::object(&[&[
    object("prototype", &PROTOTYPE),
    method("allocate", 1, |vm, _, args| allocate(vm, args.get(0).to_index(vm, "length")? as usize)),
    method("view", 3, view),
    method("part", 3, part),
    method("copy", 5, copy),
    method("swap", 2, swap),
    method("compare", 2, search::compare),
    method("search", 4, search::search),
    method("encode", 2, encoding::encode),
    method("decode", 4, encoding::decode),
    method("write", 5, encoding::write),
    method("byteLength", 2, encoding::byte_length),
    method("atob", 1, encoding::atob),
    method("btoa", 1, encoding::btoa),
    method("isAscii", 1, |vm, _, args| {
        Ok(ByteView::of(vm, args.get(0))?.lend(|bytes| bytes.is_ascii()).into())
    }),
    method("isUtf8", 1, |vm, _, args| {
        Ok(ByteView::of(vm, args.get(0))?.lend(|bytes| simdutf8::basic::from_utf8(bytes).is_ok()).into())
    }),
]]);

/// `Buffer.prototype`. Whoever asks a binding for a Buffer has loaded `node:buffer`, which adds the methods.
static PROTOTYPE: Blueprint = Blueprint::custom(
    |vm, _| {
        let sample = new_typed_array(vm, Kind::Uint8Array, 0).ok();
        vm.new_object_with(sample.and_then(|sample| sample.object().prototype()))
    },
    &[],
);

fn over(vm: &Vm, buffer: Data<ArrayBuffer>, start: usize, length: usize) -> Value {
    vm.new_typed_array(Kind::Uint8Array, vm.built_in(&PROTOTYPE), buffer, start, Some(length)).into()
}

pub fn allocate(vm: &Vm, length: usize) -> Completion {
    Ok(over(vm, new_array_buffer(vm, length)?, 0, length))
}

/// A Buffer with a copy of `bytes`.
pub fn new_buffer(vm: &Vm, bytes: &[u8]) -> Completion {
    let buffer = new_array_buffer(vm, bytes.len())?;
    buffer.bytes().inspect(|room| room.write(0, bytes));
    Ok(over(vm, buffer, 0, bytes.len()))
}

/// An argument that is a number already, so that no script runs. What is out of range saturates.
pub fn size(args: Args, index: usize) -> usize {
    args.get(index).as_number().unwrap_or(0.0) as usize
}

/// Gives `body` a copy of the bytes, which is on the stack when they are few.
pub fn with_bytes<R>(view: ByteView, body: impl FnOnce(&[u8]) -> R) -> R {
    match [0; 256].get_mut(..view.len()) {
        Some(room) => {
            view.lend(|bytes| room.copy_from_slice(bytes));
            body(room)
        }
        None => body(&view.to_vec()),
    }
}

/// `view(arrayBuffer, start, length)`
fn view(vm: &Vm, _: Value, args: Args) -> Completion {
    let (start, length) = (size(args, 1), size(args, 2));
    let fits = |buffer: &Data<ArrayBuffer>| {
        !buffer.is_detached() && start.saturating_add(length) <= buffer.byte_length()
    };
    let buffer = args.get(0).data().filter(fits);
    Ok(over(
        vm,
        buffer.ok_or_else(|| vm.type_error("The ArrayBuffer is detached or too short"))?,
        start,
        length,
    ))
}

/// `part(buffer, start, end)` shares the memory.
fn part(vm: &Vm, _: Value, args: Args) -> Completion {
    let array = args.get(0).as_object().and_then(Object::as_typed_array);
    let (array, length) =
        array.zip(array.and_then(Data::length)).ok_or_else(|| vm.not_a("usable Buffer", args.get(0)))?;
    let end = size(args, 2).min(length);
    let start = size(args, 1).min(length);
    Ok(over(vm, array.buffer, array.byte_offset + start, end.saturating_sub(start)))
}

/// `copy(source, target, targetStart, sourceStart, sourceEnd)`
fn copy(vm: &Vm, _: Value, args: Args) -> Completion {
    let source = ByteView::of(vm, args.get(0))?.slice(size(args, 3)..size(args, 4));
    let target = ByteView::of(vm, args.get(1))?.slice(size(args, 2)..usize::MAX);
    Ok(source.copy_to(vm, target)?.into())
}

/// `swap(buffer, width)` reverses each group of 2, 4 or 8 bytes.
fn swap(vm: &Vm, _: Value, args: Args) -> Completion {
    let width = size(args, 1);
    ByteView::of(vm, args.get(0))?.lend_in_pieces(vm, |bytes| match width {
        2 => bytes.as_chunks_mut().0.iter_mut().for_each(|it| *it = u16::from_be_bytes(*it).to_le_bytes()),
        4 => bytes.as_chunks_mut().0.iter_mut().for_each(|it| *it = u32::from_be_bytes(*it).to_le_bytes()),
        _ => bytes.as_chunks_mut().0.iter_mut().for_each(|it| *it = u64::from_be_bytes(*it).to_le_bytes()),
    })?;
    Ok(Value::UNDEFINED)
}
