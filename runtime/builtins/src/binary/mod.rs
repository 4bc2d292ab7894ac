//! Array buffers and the views of them.

mod array_buffer;
mod atomics;
pub mod codecs;
mod data_view;
mod encoding;
mod typed_array;
mod waiting;

pub use array_buffer::{ARRAY_BUFFER_PROTOTYPE, new_array_buffer};
pub(crate) use data_view::DATA_VIEW_PROTOTYPE;
use gbc_core::members::*;
use gbc_core::*;
use typed_array::classes::*;
pub use typed_array::{TYPED_ARRAY_PROTOTYPE, new_typed_array, new_uint8_array, type_name};
pub use waiting::expire_waiters;

pub(crate) static BINARY_GLOBALS: &[Member] = &[
    object("ArrayBuffer", &array_buffer::ARRAY_BUFFER),
    object("SharedArrayBuffer", &array_buffer::SHARED_ARRAY_BUFFER),
    object("DataView", &data_view::DATA_VIEW),
    object("Atomics", &atomics::ATOMICS),
    object("Int8Array", &INT8.constructor),
    object("Uint8Array", &UINT8.constructor),
    object("Uint8ClampedArray", &UINT8_CLAMPED.constructor),
    object("Int16Array", &INT16.constructor),
    object("Uint16Array", &UINT16.constructor),
    object("Int32Array", &INT32.constructor),
    object("Uint32Array", &UINT32.constructor),
    object("Float16Array", &FLOAT16.constructor),
    object("Float32Array", &FLOAT32.constructor),
    object("Float64Array", &FLOAT64.constructor),
    object("BigInt64Array", &BIGINT64.constructor),
    object("BigUint64Array", &BIGUINT64.constructor),
];

/// The bytes of a buffer that is not detached.
#[inline]
fn attached_bytes(vm: &Vm, buffer: Data<ArrayBuffer>) -> Completion<Bytes> {
    buffer.bytes().ok_or_else(|| vm.type_error("The ArrayBuffer is detached"))
}

/// Reads a little-endian element of `size` bytes.
#[inline(always)]
fn load_bits(bytes: Bytes, offset: usize, size: usize) -> u64 {
    match size {
        1 => u8::from_le_bytes(bytes.read(offset)).into(),
        2 => u16::from_le_bytes(bytes.read(offset)).into(),
        4 => u32::from_le_bytes(bytes.read(offset)).into(),
        _ => u64::from_le_bytes(bytes.read(offset)),
    }
}

/// Writes the low `size` bytes of `bits`, little-endian.
#[inline(always)]
fn store_bits(bytes: Bytes, offset: usize, size: usize, bits: u64) {
    match size {
        1 => bytes.write(offset, &[bits as u8]),
        2 => bytes.write(offset, &(bits as u16).to_le_bytes()),
        4 => bytes.write(offset, &(bits as u32).to_le_bytes()),
        _ => bytes.write(offset, &bits.to_le_bytes()),
    }
}
