//! Dense storage of indexed properties: the body of an array, an `arguments` object or a list.

use std::cell::Cell;
use std::ops::Range;

use gbc_heap::{CellType, Gc, Heap, Managed, Trace, Tracer};

use super::list::barrier;
use super::object::ObjectCell;
use super::{FixedArray, Kind, Object};
use crate::object::Sparse;
use crate::{Item, Value};

bitflags::bitflags! {
    /// Kept in the header's `extra` byte. With none set, an array is as plain as a fresh literal.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct ElementsFlags: u8 {
        /// The properties are in a table, and the capacity is zero.
        const SPARSE = 1 << 0;
        const NOT_EXTENSIBLE = 1 << 1;
        /// No dense element is configurable.
        const SEALED = 1 << 2;
        /// No dense element is writable.
        const FROZEN = 1 << 3;
        const READ_ONLY_LENGTH = 1 << 4;
        /// The array's prototype is not an `Array.prototype`, or the array is itself a prototype.
        const UNUSUAL_PROTOTYPE = 1 << 5;
    }
}

/// Small arrays keep their elements in their own cell.
pub(super) const MAX_INLINE: u32 = 16;

#[repr(C)]
pub struct ElementsCell {
    object: ObjectCell,
    /// Points into this cell, into a `FixedArray`, or at the sparse table. Shifting advances it.
    pub(super) data: Cell<*mut Value>,
    /// May exceed the capacity. Every element from here up to the capacity is a hole.
    pub(super) length: Cell<u32>,
    pub(super) capacity: Cell<u32>,
}

// SAFETY: it is `repr(C)` and starts with a header.
unsafe impl CellType for ElementsCell {}

handle! {
    /// Raw access to elements. Callers check the [`ElementsFlags`], and what a hole means, themselves.
    Elements(ElementsCell)
}

impl Value {
    /// The elements of an `Array`, whatever its flags.
    #[inline(always)]
    pub fn as_array(self) -> Option<Elements> {
        // SAFETY: an array has this layout.
        self.as_cell()
            .filter(|cell| cell.kind == Kind::Array as u8)
            .map(|cell| Elements(unsafe { cell.cast() }))
    }

    pub(crate) fn as_element_holder(self) -> Option<Elements> {
        // SAFETY: the kind has this layout.
        self.as_cell()
            .filter(|cell| cell.kind == Kind::Elements as u8)
            .map(|cell| Elements(unsafe { cell.cast() }))
    }
}

impl Object {
    /// The elements of an array or an unmapped `arguments` object.
    #[inline(always)]
    pub fn built_in_elements(self) -> Option<Elements> {
        // SAFETY: both kinds have this layout.
        matches!(self.kind(), Kind::Array | Kind::Arguments).then(|| Elements(unsafe { self.0.cast() }))
    }
}

impl Elements {
    /// The named slots of an `arguments` object, which lie before its inline elements.
    pub(crate) const ARGUMENTS_SLOTS: u32 = 3;

    /// `shape` must have no slots, except that of an `arguments` object, whose slots start as undefined. The caller
    /// must keep it alive, which its id does not.
    #[inline(always)]
    pub(crate) fn allocate(heap: &Heap, shape: u32, kind: Kind, values: &[Value], capacity: u32) -> Self {
        assert!(values.len() <= capacity as usize);
        let named = if kind == Kind::Arguments { Self::ARGUMENTS_SLOTS as usize } else { 0 };
        let storage =
            (capacity > MAX_INLINE).then(|| FixedArray::extending(heap, values, capacity, Value::HOLE));
        // Rounded up to fill the cell.
        let inline =
            if storage.is_some() { 0 } else { (named + capacity as usize).next_multiple_of(2) - named };
        let cell = ElementsCell {
            object: ObjectCell::new(shape, kind),
            data: Cell::new(std::ptr::null_mut()),
            length: Cell::new(values.len() as u32),
            capacity: Cell::new(if storage.is_some() { capacity } else { inline as u32 }),
        };
        // SAFETY: the cell has room for the named slots and the inline elements, and all are written here.
        unsafe {
            let size = size_of::<ElementsCell>() + (named + inline) * size_of::<Value>();
            let cell = heap.allocate_owner(size, cell, storage.is_some());
            let slots = (cell.address() + size_of::<ElementsCell>()) as *mut Value;
            (0..named).for_each(|index| slots.add(index).write(Value::UNDEFINED));
            let start = slots.add(named);
            (0..inline)
                .for_each(|index| start.add(index).write(values.get(index).copied().unwrap_or(Value::HOLE)));
            cell.data.set(storage.map_or(start, |storage| storage.0.start()));
            Self(cell)
        }
    }

    /// The array or `arguments` object. Panics for other storage.
    #[inline(always)]
    pub fn object(self) -> Object {
        self.pack().as_object().expect("these elements are not an object")
    }

    #[inline(always)]
    pub fn flags(self) -> ElementsFlags {
        ElementsFlags::from_bits_retain(self.0.header().extra.get())
    }

    #[inline]
    pub(crate) fn add_flags(self, flags: ElementsFlags) {
        assert!(!flags.contains(ElementsFlags::SPARSE));
        self.0.header().extra.set((self.flags() | flags).bits());
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.0.length.get()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn capacity(self) -> u32 {
        self.0.capacity.get()
    }

    #[inline(always)]
    fn cells(&self) -> &[Cell<Value>] {
        // SAFETY: `data` points to `capacity` values, and is never null. A collection keeps storage that is pointed
        // into, and users hold the slice across nothing that could replace it.
        unsafe { std::slice::from_raw_parts(self.0.data.get().cast(), self.capacity() as usize) }
    }

    #[inline(always)]
    fn values(&self) -> &[Value] {
        // SAFETY: as for `cells`, and users do not write to these elements meanwhile.
        unsafe { std::slice::from_raw_parts(self.0.data.get(), self.len().min(self.capacity()) as usize) }
    }

    /// The dense element at `index`, unless that is a hole or out of range.
    #[inline(always)]
    pub fn get(self, index: u32) -> Option<Value> {
        Some(self.cells().get(index as usize)?.get()).filter(|&value| value != Value::HOLE)
    }

    /// The first index from `start` on whose element, or hole, has bits that are wanted.
    #[inline(always)]
    pub fn position(self, start: u32, is_wanted: impl Fn(u64) -> bool + Send) -> Option<u32> {
        let values = self.values().get(start as usize..)?;
        crate::position_by_blocks(values, |value| is_wanted(value.bits())).map(|index| start + index as u32)
    }

    /// A new array of the elements and holes in `range`, which must lie within length and capacity.
    #[inline]
    pub fn to_array(self, vm: &crate::Vm, range: Range<u32>) -> Self {
        // Allocating leaves the storage where it is, and the slice keeps it alive.
        let values = &self.values()[range.start as usize..range.end as usize];
        let array = vm.new_array_with_room(values, (values.len() as u32).max(2));
        self.0.keep_alive();
        array
    }

    /// Overwrites a dense, writable element, if there is one at `index`.
    #[inline(always)]
    pub fn replace(self, index: u32, value: Value) -> bool {
        let replaceable = self.get(index).is_some() && !self.flags().contains(ElementsFlags::FROZEN);
        if replaceable {
            self.store(index, value);
        }
        replaceable
    }

    #[inline(always)]
    fn store(self, index: u32, value: Value) {
        self.cells()[index as usize].set(value);
        barrier(self.0.erase(), || self.capacity(), value);
    }

    /// Stores `value`, or a hole, growing the storage and the length to include `index`.
    #[inline(always)]
    pub fn put(self, index: u32, value: Value) {
        if index >= self.capacity() {
            self.reserve(index.saturating_add(1));
        }
        self.store(index, value);
        if index >= self.len() {
            self.0.length.set(index + 1);
        }
    }

    #[inline(always)]
    pub fn push(self, value: Value) {
        self.put(self.len(), value);
    }

    /// Appends the elements and holes of `source` in `range`, which must lie within its capacity.
    pub fn extend_from(self, source: Self, range: Range<u32>) {
        let (start, count) = (self.len(), range.len() as u32);
        self.reserve(start + count);
        self.0.length.set(start + count);
        let from = &source.cells()[range.start as usize..range.end as usize];
        let to = &self.cells()[start as usize..(start + count) as usize];
        to.iter().zip(from).for_each(|(to, from)| to.set(from.get()));
        if self.0.header().age() == gbc_heap::Age::Old {
            (start..start + count).for_each(|index| self.store(index, self.cells()[index as usize].get()));
        }
    }

    /// Moves elements and holes, like `slice::copy_within`. Both ranges must lie within length and capacity.
    pub fn copy_within(self, range: Range<u32>, to: u32) {
        let (from, to, count) = (range.start as usize, to as usize, range.len());
        assert!(from.max(to) + count <= self.values().len());
        // SAFETY: both ranges are in bounds. The cell gains no reference, so it needs no barrier.
        unsafe { self.0.data.get().add(to).copy_from(self.0.data.get().add(from), count) };
    }

    /// The length must be within the capacity. The cell gains no reference, so it needs no barrier.
    pub fn reverse(self) {
        let (low, high) = self.cells()[..self.len() as usize].split_at(self.len() as usize / 2);
        low.iter().zip(high.iter().rev()).for_each(|(low, high)| low.set(high.replace(low.get())));
    }

    /// Drops elements from the end, or adds holes there without reserving room for them.
    #[inline]
    pub fn set_len(self, length: u32) {
        let stored = self.len().min(self.capacity());
        self.cells()[length.min(stored) as usize..stored as usize]
            .iter()
            .for_each(|cell| cell.set(Value::HOLE));
        self.0.length.set(length);
    }

    /// Drops the first `count` elements, which must lie within length and capacity, without moving the rest.
    #[inline]
    pub fn drop_front(self, count: u32) {
        assert!(count as usize <= self.values().len());
        if count == self.len() || count == self.capacity() {
            // `data` must stay inside its storage, and an emptied queue may as well reuse the room.
            let length = self.len() - count;
            self.set_len(0);
            self.0.length.set(length);
            return;
        }
        self.cells()[..count as usize].iter().for_each(|cell| cell.set(Value::HOLE));
        self.0.data.set(self.0.data.get().wrapping_add(count as usize));
        self.0.capacity.set(self.capacity() - count);
        self.0.length.set(self.len() - count);
    }

    /// Inserts `count` holes at the front, in amortised constant time. The length must be within the capacity.
    pub fn grow_front(self, count: u32) {
        let room = |storage: FixedArray| {
            (self.0.data.get() as usize - storage.as_ptr() as usize) / size_of::<Value>()
        };
        if self.storage().map_or(0, room) < count as usize {
            assert!(!self.flags().contains(ElementsFlags::SPARSE) && count <= Self::MAX_DENSE);
            assert!(self.len() <= self.capacity());
            let (front, back) = (count + self.len() / 2, self.capacity().min(self.len() + self.len() / 2));
            let storage = FixedArray::new(self.0.heap(), front + back.max(1), Value::HOLE);
            let data = storage.0.start().wrapping_add(front as usize);
            // SAFETY: `back` is at least the length. A region holds under 2^31 values, so the sum has not wrapped.
            unsafe { data.copy_from_nonoverlapping(self.values().as_ptr(), self.values().len()) };
            self.replace_data(data, back.max(1));
            self.0.barrier();
        }
        // Whatever lies before `data` in its storage is a hole.
        self.0.data.set(self.0.data.get().wrapping_sub(count as usize));
        self.0.capacity.set(self.capacity() + count);
        self.0.length.set(self.len() + count);
    }

    /// Makes the capacity at least `capacity`, with room to grow. The elements must not be sparse.
    #[inline]
    pub fn reserve(self, capacity: u32) {
        if capacity > self.capacity() {
            self.grow(capacity);
        }
    }

    #[inline(never)]
    fn grow(self, needed: u32) {
        assert!(!self.flags().contains(ElementsFlags::SPARSE));
        let old = self.capacity();
        let roomy = if old < 1024 { old * 2 + 8 } else { old.saturating_add(old / 2) };
        let most = (self.0.heap().limit() / size_of::<Value>()) as u32;
        // Odd, so that with its header the storage fills its cell.
        let capacity = needed.max(if old < most { roomy.min(most) } else { roomy }) | 1;
        let storage = FixedArray::extending(self.0.heap(), self.values(), capacity, Value::HOLE);
        self.replace_data(storage.0.start(), capacity);
        self.0.barrier();
        // An array of numbers may be full again before anything else is allocated, with the old storage not freed.
        if capacity >= most / 2 {
            self.0.heap().check_limit();
        }
    }

    fn replace_data(self, data: *mut Value, capacity: u32) {
        self.storage().into_iter().for_each(FixedArray::retire);
        self.0.data.set(data);
        self.0.capacity.set(capacity);
    }

    /// The separate cell that holds the dense elements, if they are not inline.
    #[inline(always)]
    fn storage(self) -> Option<FixedArray> {
        let data = self.0.data.get() as usize;
        if self.capacity() == 0 || data == self.0.address() + size_of::<ElementsCell>() {
            return None;
        }
        let cell = self.0.heap().cell_containing(data).filter(|&cell| cell != self.0.erase())?;
        // SAFETY: with any capacity, `data` points into this cell or into a `FixedArray`, and not just past one.
        Some(FixedArray(unsafe { cell.cast() }))
    }

    pub(crate) fn sparse(self) -> Option<Gc<Managed<Sparse>>> {
        // SAFETY: the flag says what `data` points at.
        self.flags()
            .contains(ElementsFlags::SPARSE)
            .then(|| unsafe { Gc::from_address(self.0.data.get() as usize) })
    }

    /// Drops the dense elements, which `table` must have taken over.
    pub(crate) fn make_sparse(self, table: Gc<Managed<Sparse>>) {
        self.replace_data(table.address() as *mut Value, 0);
        self.0.header().extra.set((self.flags() | ElementsFlags::SPARSE).bits());
        self.0.barrier();
    }

    /// Lends a copy of the elements, with undefined for holes. The length must be within the capacity.
    #[inline]
    pub fn with_snapshot<R>(self, body: impl FnOnce(&[Value]) -> R) -> R {
        let read = |value: Value| if value == Value::HOLE { Value::UNDEFINED } else { value };
        let mut on_stack = [Value::UNDEFINED; 8];
        if let Some(copy) = on_stack.get_mut(..self.len() as usize) {
            copy.iter_mut().zip(self.values()).for_each(|(to, &from)| *to = read(from));
            return body(copy);
        }
        let copy = FixedArray::extending(self.0.heap(), self.values(), self.len(), Value::UNDEFINED);
        copy.0.items().iter().for_each(|item| item.set(read(item.get())));
        // SAFETY: nothing else refers to the copy, and a pointer into it keeps it and its contents alive.
        let result = body(unsafe { std::slice::from_raw_parts(copy.0.start(), copy.len()) });
        copy.0.keep_alive();
        result
    }

    #[inline(always)]
    pub(super) fn trace_contents(self, tracer: &mut Tracer) {
        self.sparse().trace(tracer);
        if let Some(storage) = self.storage() {
            tracer.keep(storage.0);
        }
        self.values().trace(tracer);
    }
}
