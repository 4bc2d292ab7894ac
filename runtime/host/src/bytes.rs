//! The bytes behind a buffer or a view, for bindings.

use std::cell::Cell;
use std::ops::Range;

use gbc_builtins::support::pace::{BULK, copy_bytes, in_pieces, narrow_text, to_utf8};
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
    #[inline]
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

    #[inline]
    pub fn of(vm: &Vm, value: Value) -> Completion<Self> {
        Self::try_of(value).ok_or_else(|| {
            let message = format!("Expected an ArrayBuffer or a view of one. Received {}", value.describe());
            coded(vm, ErrorKind::Type, "ERR_INVALID_ARG_TYPE", message)
        })
    }

    #[inline]
    pub fn len(self) -> usize {
        self.length
    }

    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    /// The part of `range` that lies within it.
    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        let end = range.end.min(self.length);
        let start = range.start.min(end);
        Self { start: self.start + start, length: end - start, ..self }
    }

    pub fn cells(&self) -> &[Cell<u8>] {
        self.bytes.as_ref().map_or(&[], |bytes| &bytes.cells()[self.start..][..self.length])
    }

    pub fn append_to(self, out: &mut Vec<u8>) {
        self.lend(|bytes| out.extend_from_slice(bytes));
    }

    pub fn to_vec(self) -> Vec<u8> {
        self.lend(|bytes| bytes.to_vec())
    }

    /// Lends the bytes without copying them, to code that cannot reach the heap.
    #[inline]
    pub fn lend<R>(self, body: impl FnOnce(&mut [u8]) -> R + Send) -> R {
        match self.bytes {
            Some(bytes) => bytes.lend(self.start..self.start + self.length, body),
            None => body(&mut []),
        }
    }

    /// Lends them a piece at a time, so that an interrupt need not wait.
    #[inline]
    pub fn lend_in_pieces(self, vm: &Vm, mut body: impl FnMut(&mut [u8]) + Send) -> Completion<()> {
        in_pieces(vm, 0..self.length, |piece| self.slice(piece).lend(&mut body))
    }

    /// Copies as much as fits to `target`, which may overlap, and says how much that was.
    #[inline]
    pub fn copy_to(self, vm: &Vm, target: Self) -> Completion<usize> {
        let count = self.length.min(target.length);
        if let Some((from, to)) = self.bytes.zip(target.bytes) {
            copy_bytes(vm, to, target.start, from, self.start..self.start + count)?;
        }
        Ok(count)
    }

    #[inline]
    pub fn compare(self, other: Self) -> std::cmp::Ordering {
        match self.bytes.zip(other.bytes) {
            Some((left, right)) => left.compare(
                self.start..self.start + self.length,
                right,
                other.start..other.start + other.length,
            ),
            None => self.length.cmp(&other.length),
        }
    }

    /// Latin-1 text, which `write` makes from the bytes. `length_of` says how long that is for so many of them.
    #[inline]
    pub fn to_narrow_text(
        self,
        vm: &Vm,
        length_of: impl Fn(usize) -> usize,
        write: impl Fn(&[u8], &mut [u8]) + Sync,
    ) -> Completion<JsString> {
        narrow_text(vm, self.length, length_of, |piece, out| {
            self.slice(piece).lend(|bytes| write(bytes, out))
        })
    }

    /// Reads them as Latin-1.
    #[inline]
    pub fn to_latin1(self, vm: &Vm) -> Completion<JsString> {
        self.to_narrow_text(vm, |count| count, slices::copy)
    }

    /// The text whose units `decode` makes from the bytes.
    pub fn to_wide_text(self, vm: &Vm, decode: fn(&[u8]) -> Vec<u16>) -> Completion<JsString> {
        let units = if self.length <= BULK {
            self.lend(|bytes| decode(bytes))
        } else {
            let mut copy = Vec::with_capacity(self.length);
            self.lend_in_pieces(vm, |bytes| copy.extend_from_slice(bytes))?;
            vm.interruptibly(move || decode(&copy))?
        };
        vm.check_string_length(units.len()).map(|()| vm.string_from(Chars::Utf16(&units)))
    }

    /// Reads them as UTF-8.
    pub fn to_text(self, vm: &Vm) -> Completion<JsString> {
        if self.lend(|bytes| bytes.is_ascii()) {
            self.to_latin1(vm)
        } else {
            self.to_wide_text(vm, utf8_to_utf16)
        }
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
        Some(text) => Ok(to_utf8(vm, text.chars())?.into_owned()),
        None => Ok(ByteView::of(vm, value)?.to_vec()),
    }
}
