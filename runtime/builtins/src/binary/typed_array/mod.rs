//! `%TypedArray%`, and what its methods share.

mod bulk;
mod callbacks;
pub(super) mod classes;
mod construct;
mod copying;
mod reading;
mod sorting;

use std::ops::Range;

pub use classes::type_name;
pub use construct::{new_typed_array, new_uint8_array};
use gbc_core::members::*;
use gbc_core::*;

use super::{attached_bytes, load_bits, store_bits};
use crate::support::pace::copy_bytes;

static TYPED_ARRAY: Blueprint = Blueprint::constructor(
    "TypedArray",
    0,
    |vm, _, _| Err(vm.type_error("Abstract class TypedArray not directly constructable")),
    &[&[
        prototype(&TYPED_ARRAY_PROTOTYPE),
        method("of", 0, construct::of),
        method("from", 1, construct::from),
        species(),
    ]],
);

pub static TYPED_ARRAY_PROTOTYPE: Blueprint = Blueprint::object(&[
    &[object("constructor", &TYPED_ARRAY)],
    reading::MEMBERS,
    callbacks::METHODS,
    copying::METHODS,
    sorting::METHODS,
])
.known_as(Intrinsic::TypedArrayPrototype);

#[inline]
pub(super) fn require_typed_array(vm: &Vm, value: Value) -> Completion<Data<TypedArray>> {
    value.as_object().and_then(Object::as_typed_array).ok_or_else(|| vm.not_a("typed array", value))
}

/// A typed array with the length that it had when it was last checked. Running a script makes it stale, after
/// which only `get` and `array` may be used.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub array: Data<TypedArray>,
    pub length: usize,
    bytes: Bytes,
}

impl View {
    /// <https://tc39.es/ecma262/#sec-validatetypedarray>
    #[inline]
    pub fn of(vm: &Vm, value: impl Into<Value>) -> Completion<Self> {
        let array = require_typed_array(vm, value.into())?;
        let bytes = attached_bytes(vm, array.buffer)?;
        let length = array
            .length()
            .ok_or_else(|| vm.type_error("The typed array is out of the bounds of its buffer"))?;
        Ok(Self { array, length, bytes })
    }

    #[inline]
    pub fn refreshed(self, vm: &Vm) -> Completion<Self> {
        Self::of(vm, self.array)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.array.kind()
    }

    /// Undefined if the array has no such element now.
    #[inline]
    pub fn get(self, vm: &Vm, index: usize) -> Value {
        self.array.get_element(vm, index).unwrap_or_default()
    }

    #[inline]
    fn relative_index(self, vm: &Vm, value: Value, default: usize) -> Completion<usize> {
        value.to_relative_index(vm, self.length as u64, default as u64).map(|index| index as usize)
    }

    /// Where element `index` starts in the buffer.
    #[inline]
    pub fn offset(self, index: usize) -> usize {
        self.array.byte_offset + index * self.kind().element_size()
    }

    #[inline]
    pub fn load(self, index: usize) -> u64 {
        load_bits(self.bytes, self.offset(index), self.kind().element_size())
    }

    #[inline]
    pub fn store(self, index: usize, bits: u64) {
        store_bits(self.bytes, self.offset(index), self.kind().element_size(), bits);
    }

    /// Writes from the first element on.
    pub fn write(self, bytes: &[u8]) {
        self.bytes.write(self.offset(0), bytes);
    }

    /// Copies elements of the same size, which may overlap, to `index`.
    #[inline]
    fn copy_from(self, vm: &Vm, index: usize, source: Self, range: Range<usize>) -> Completion<()> {
        let range = source.offset(range.start)..source.offset(range.end);
        copy_bytes(vm, self.bytes, self.offset(index), source.bytes, range)
    }

    /// A copy in a new buffer, as an instance of the built-in class.
    fn duplicate(self, vm: &Vm) -> Completion<Self> {
        let copy = Self::of(vm, new_typed_array(vm, self.kind(), self.length)?)?;
        copy.copy_from(vm, 0, self, 0..self.length)?;
        Ok(copy)
    }
}

fn require_same_content(vm: &Vm, left: Kind, right: Kind) -> Completion<()> {
    if left.holds_bigints() != right.holds_bigints() {
        return Err(vm.type_error("Cannot mix BigInt and other types, use explicit conversions"));
    }
    Ok(())
}

/// Converts to the BigInt or Number that an element of `kind` is made from.
fn to_content(vm: &Vm, kind: Kind, value: Value) -> Completion {
    if kind.holds_bigints() {
        value.to_bigint(vm).map(Value::from)
    } else {
        value.to_number(vm).map(Value::number)
    }
}
