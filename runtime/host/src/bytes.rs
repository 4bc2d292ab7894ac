//! The bytes behind a buffer or a view, for bindings.

use std::cell::Cell;
use std::ops::Range;

use gbc_builtins::binary::DataView;
use gbc_core::*;

use crate::errors::coded;

/// Valid until script runs, which may detach or shrink the buffer. Like a value, it must stay on the stack.
#[derive(Clone, Copy)]
pub struct ByteView {
    /// Absent once the buffer is detached.
    bytes: Option<Bytes>,
    start: usize,
    length: usize,
}

impl ByteView {
    /// Of an `ArrayBuffer`, a typed array or a `DataView`. One that is detached or out of bounds is empty.
    pub fn try_of(value: Value) -> Option<Self> {
        let object = value.as_object()?;
        let (buffer, start, length) = if let Some(array) = object.as_typed_array() {
            (array.buffer, array.byte_offset, array.length().map(|count| count * array.kind().element_size()))
        } else if let Some(view) = object.data::<DataView>() {
            (view.buffer, view.byte_offset, view.byte_length())
        } else {
            let buffer = object.data::<ArrayBuffer>()?;
            (buffer, 0, Some(buffer.byte_length()))
        };
        Some(Self { bytes: length.and(buffer.bytes()), start, length: length.unwrap_or(0) })
    }

    pub fn of(vm: &Vm, value: Value) -> Completion<Self> {
        Self::try_of(value).ok_or_else(|| {
            let message = format!("Expected an ArrayBuffer or a view of one. Received {}", value.describe());
            coded(vm, ErrorKind::Type, "ERR_INVALID_ARG_TYPE", message)
        })
    }

    pub fn len(self) -> usize {
        self.length
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    /// The part of `range` that lies within it.
    pub fn slice(self, range: Range<usize>) -> Self {
        let end = range.end.min(self.length);
        let start = range.start.min(end);
        Self { start: self.start + start, length: end - start, ..self }
    }

    pub fn cells(&self) -> &[Cell<u8>] {
        self.bytes.as_ref().map_or(&[], |bytes| &bytes.cells()[self.start..][..self.length])
    }

    pub fn append_to(self, out: &mut Vec<u8>) {
        out.extend(self.cells().iter().map(Cell::get));
    }

    pub fn to_vec(self) -> Vec<u8> {
        self.cells().iter().map(Cell::get).collect()
    }

    /// Copies as much of `source` as fits to its start, and says how much that was.
    pub fn write(self, source: &[u8]) -> usize {
        let count = source.len().min(self.length);
        self.bytes.inspect(|bytes| bytes.write(self.start, &source[..count]));
        count
    }
}

/// A copy of the bytes of a buffer or a view, or a string in UTF-8.
pub fn bytes_or_utf8(vm: &Vm, value: Value) -> Completion<Vec<u8>> {
    match value.as_string() {
        Some(text) => Ok(text.to_string().into_bytes()),
        None => Ok(ByteView::of(vm, value)?.to_vec()),
    }
}
