//! The offsets and bits that machine code depends on, in bytes from the start of a cell or of the VM.

use std::mem::offset_of;

use gbc_heap::{Allocator, Header, Heap, Managed};

use super::TypedArray;
use super::data::DataCell;
use super::elements::ElementsCell;
use super::function::ClosureCell;
use super::object::ObjectCell;
use super::scope::ScopeCell;
use super::string::{self, StringCell};
use crate::cache::CacheEntry;
use crate::code::CodeData;
use crate::frame::Stack;
use crate::ops::Enumerator;
use crate::{KeyWatchData, Native, NativeFunction, ShapeData, Vm};

macro_rules! offsets {
    ($($name:ident = $value:expr;)*) => { $(pub const $name: i32 = ($value) as i32;)* };
}

offsets! {
    SHAPE = offset_of!(Header, word);
    KIND = offset_of!(Header, kind);
    FLAGS = offset_of!(Header, flags);
    ELEMENTS_FLAGS = offset_of!(Header, extra);
    AGE = Header::AGE_OFFSET;
    AGE_OLD = gbc_heap::Age::Old;
    FIXED_ARRAY_ITEMS = size_of::<Header>();

    OBJECT_SLOTS = offset_of!(ObjectCell, slots);
    OBJECT_SIZE = size_of::<ObjectCell>();
    ELEMENTS_DATA = offset_of!(ElementsCell, data);
    ELEMENTS_LENGTH = offset_of!(ElementsCell, length);
    ELEMENTS_CAPACITY = offset_of!(ElementsCell, capacity);
    ELEMENTS_SIZE = size_of::<ElementsCell>();
    MAX_INLINE_ELEMENTS = super::elements::MAX_INLINE;
    CLOSURE_CODE = offset_of!(ClosureCell, code);
    CLOSURE_SCOPE = offset_of!(ClosureCell, scope);
    CLOSURE_SIZE = size_of::<ClosureCell>();
    SCOPE_PARENT = offset_of!(ScopeCell, parent);
    SCOPE_SLOTS = size_of::<ScopeCell>();
    TYPED_ARRAY_START = offset_of!(DataCell<TypedArray>, data) + offset_of!(TypedArray, start);
    TYPED_ARRAY_LENGTH = offset_of!(DataCell<TypedArray>, data) + offset_of!(TypedArray, direct_length);
    ENUMERATOR_KEYS = offset_of!(DataCell<Enumerator>, data) + offset_of!(Enumerator, keys);
    ENUMERATOR_NEXT = offset_of!(DataCell<Enumerator>, data) + offset_of!(Enumerator, next);
    ENUMERATOR_PLAIN_SHAPE = offset_of!(DataCell<Enumerator>, data) + offset_of!(Enumerator, plain_shape);
    ENUMERATOR_INLINE_SLOTS = offset_of!(DataCell<Enumerator>, data) + offset_of!(Enumerator, inline_slots);

    DATA_VIEW_FLAG = super::DataView::FLAG;

    STRING_LENGTH = offset_of!(StringCell, length);
    STRING_CHARS = offset_of!(StringCell, first);
    STRING_WIDE = string::WIDE;
    STRING_ROPE = string::ROPE;
    STRING_INTERNED = string::INTERNED;

    BIGINT_LENGTH = offset_of!(super::primitive::BigIntCell, length);

    CODE_ENTRY = Managed::<CodeData>::VALUE_OFFSET + offset_of!(CodeData, entry);
    FUNCTION_NATIVE = offset_of!(DataCell<NativeFunction>, data) + offset_of!(NativeFunction, native);
    NATIVE_SHORTCUT = offset_of!(Native, shortcut);
    SHAPE_PROTOTYPE = Managed::<ShapeData>::VALUE_OFFSET + offset_of!(ShapeData, prototype);
    WATCH_INTACT = Managed::<KeyWatchData>::VALUE_OFFSET + offset_of!(KeyWatchData, intact);

    VM_STACK_LIMIT = offset_of!(Vm, signals.stack_limit);
    VM_CHAIN = offset_of!(Vm, stack) + offset_of!(Stack, chain);
    VM_PRESERVED_RESULT = offset_of!(Vm, stack) + offset_of!(Stack, preserved_result);
    VM_SECOND_RESULT = offset_of!(Vm, second_result);
    VM_UNIT_STRINGS = offset_of!(Vm, unit_strings);
    ENTRY_SHAPE = offset_of!(CacheEntry, shape);
    ENTRY_CODE = offset_of!(CacheEntry, code);
    ENTRY_TARGET = offset_of!(CacheEntry, target);
    ENTRY_WATCH = offset_of!(CacheEntry, watch);
    ALLOCATOR_CURSOR = offset_of!(Allocator, cursor);
    ALLOCATOR_LIMIT = offset_of!(Allocator, limit);
}

/// The offset of the allocator for cells of `size` bytes, and their actual size.
pub fn allocator(size: usize) -> Option<(i32, usize)> {
    let (class, cell_size) = gbc_heap::size_class(size)?;
    Some((
        (offset_of!(Vm, heap) + offset_of!(Heap, allocators) + class * size_of::<Allocator>()) as i32,
        cell_size,
    ))
}
