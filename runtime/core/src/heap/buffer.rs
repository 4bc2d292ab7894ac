//! The bytes of array buffers, and the fields of their views.

use std::cell::Cell;
use std::ops::Range;

use gbc_heap::{Heap, Slice, Trace, Tracer};

use super::{Data, Object, ObjectData};
use crate::{ArrayBuffer, Vm};

handle! {
    /// Mutable bytes in the collected heap, aligned to eight.
    Bytes(Slice<u8>)
}

impl Bytes {
    pub fn zeroed(heap: &Heap, length: u32) -> Self {
        Self(heap.plain_slice(length, 0))
    }

    #[inline(always)]
    pub fn cells(&self) -> &[Cell<u8>] {
        self.0.items()
    }

    #[inline(always)]
    pub fn read<const N: usize>(self, offset: usize) -> [u8; N] {
        let mut bytes = [0; N];
        self.copy_to_slice(offset, &mut bytes);
        bytes
    }

    #[inline(always)]
    pub fn copy_to_slice(self, offset: usize, out: &mut [u8]) {
        let from = &self.cells()[offset..][..out.len()];
        // SAFETY: the lengths are equal, and `out` cannot alias a cell.
        unsafe { out.as_mut_ptr().copy_from_nonoverlapping(from.as_ptr().cast(), out.len()) };
    }

    #[inline(always)]
    pub fn write(self, offset: usize, bytes: &[u8]) {
        let to = &self.cells()[offset..][..bytes.len()];
        // SAFETY: the lengths are equal, cells may be written through a shared slice, and `bytes` is none.
        unsafe { to.as_ptr().cast::<u8>().cast_mut().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    }

    /// Lends `range` without copying it. Being `Send`, `body` can hold no handle to these or any other bytes.
    #[inline]
    pub fn lend<R>(self, range: Range<usize>, body: impl FnOnce(&mut [u8]) -> R + Send) -> R {
        let cells = &self.cells()[range];
        // SAFETY: cells may be written through a shared slice, only this thread has them, and `body` has no
        // other way to reach them.
        body(unsafe { std::slice::from_raw_parts_mut(cells.as_ptr().cast_mut().cast(), cells.len()) })
    }

    /// Orders `range` of these bytes and `other_range` of `other`.
    #[inline]
    pub fn compare(self, range: Range<usize>, other: Self, other_range: Range<usize>) -> std::cmp::Ordering {
        // SAFETY: a cell has the layout of its byte, and nothing writes during the comparison.
        let plain = |cells: &[Cell<u8>]| unsafe { &*(std::ptr::from_ref(cells) as *const [u8]) };
        plain(&self.cells()[range]).cmp(plain(&other.cells()[other_range]))
    }

    /// Copies `range` of `source`, which may overlap the destination, to `offset`.
    #[inline]
    pub fn copy_from(self, offset: usize, source: Self, range: Range<usize>) {
        let from = &source.cells()[range];
        let to = &self.cells()[offset..][..from.len()];
        // SAFETY: the lengths are equal, and cells may be written through a shared slice.
        unsafe { to.as_ptr().cast_mut().copy_from(from.as_ptr(), from.len()) };
    }
}

/// The internal slots of a typed array. Its element type is its [`Kind`](super::Kind).
#[repr(C)]
pub struct TypedArray {
    /// The address of the first element. Valid while the buffer is not detached.
    pub(super) start: usize,
    /// How many elements may be reached through `start`: none if the buffer can be resized.
    pub(super) direct_length: u32,
    pub buffer: Data<ArrayBuffer>,
    pub byte_offset: usize,
    /// `None` when the length follows that of the buffer.
    pub fixed_length: Option<usize>,
}

impl TypedArray {
    /// Panics if a view of a buffer that cannot be resized does not fit in it.
    pub(crate) fn new(
        buffer: Data<ArrayBuffer>,
        element_size: usize,
        byte_offset: usize,
        length: Option<usize>,
    ) -> Self {
        let (mut start, mut direct_length) = (0, 0);
        if let (Some(bytes), Some(length), None) = (buffer.bytes(), length, buffer.max_length) {
            start = bytes.cells()[byte_offset..][..length * element_size].as_ptr() as usize;
            direct_length = length as u32;
        }
        Self { start, direct_length, buffer, byte_offset, fixed_length: length }
    }
}

impl Data<TypedArray> {
    /// The bytes of element `index`, if it can be reached without consulting the buffer's length.
    #[inline(always)]
    pub(crate) fn direct_element<const N: usize>(&self, index: u32) -> Option<&Cell<[u8; N]>> {
        let reachable = index < self.direct_length
            && N == self.object().kind().element_size()
            && !self.buffer.is_detached();
        // SAFETY: `new` checked the range, for elements of this size, against the bytes of a buffer that cannot be
        // resized. It keeps them until it is detached.
        reachable.then(|| unsafe { &*(self.start as *const Cell<[u8; N]>).add(index as usize) })
    }
}

impl Trace for TypedArray {
    fn trace(&self, tracer: &mut Tracer) {
        self.buffer.trace(tracer);
    }
}

/// The internal slots of a `DataView`, which are those of an array of bytes.
#[repr(transparent)]
pub struct DataView(TypedArray);

impl ObjectData for DataView {}

impl DataView {
    /// The header flag by which machine code knows one. No other object has it.
    pub(super) const FLAG: u8 = 1 << 7;

    /// The view must fit, unless the buffer is resizable.
    pub fn create(
        vm: &Vm,
        prototype: Object,
        buffer: Data<ArrayBuffer>,
        offset: usize,
        length: Option<usize>,
    ) -> Object {
        let view = vm.new_data(prototype, Self(TypedArray::new(buffer, 1, offset, length))).object();
        view.add_flag(Self::FLAG);
        view
    }

    /// `GetViewByteLength`, or `None` when it is detached or out of bounds.
    #[inline]
    pub fn byte_length(&self) -> Option<usize> {
        let room =
            self.buffer.byte_length().checked_sub(self.byte_offset).filter(|_| !self.buffer.is_detached())?;
        Some(self.fixed_length.unwrap_or(room)).filter(|&length| length <= room)
    }
}

impl std::ops::Deref for DataView {
    type Target = TypedArray;

    #[inline(always)]
    fn deref(&self) -> &TypedArray {
        &self.0
    }
}

impl Trace for DataView {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}
