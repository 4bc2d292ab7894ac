//! Sequences that the collector can see, for use where a `Vec` would hide its contents.

use std::marker::PhantomData;

use gbc_heap::{Age, Gc, Header, Heap, Reference, Slice, Trace, Tracer};

use super::{Elements, Kind};
use crate::{Item, Value};

/// Above this many values, a store remembers the value and not the whole cell.
const LARGE: u32 = 512;

/// The barrier for storing `value` in `owner`, which holds `size` values.
#[inline(always)]
pub(super) fn barrier(owner: Gc<Header>, size: impl FnOnce() -> u32, value: Value) {
    if owner.age() == Age::Old
        && let Some(target) = value.as_cell()
    {
        remember(owner, size(), target);
    }
}

#[inline(never)]
fn remember(owner: Gc<Header>, size: u32, target: Gc<Header>) {
    if size <= LARGE {
        owner.remember();
    } else if target.age() == Age::Young {
        target.remember();
    }
}

handle! {
    /// A fixed number of values.
    FixedArray(Slice<Value>)
}

impl FixedArray {
    #[inline]
    pub fn new(heap: &Heap, length: u32, fill: Value) -> Self {
        Self::extending(heap, &[], length, fill)
    }

    /// Starts with `values`, and continues with `fill` up to `length`.
    #[inline]
    pub(super) fn extending(heap: &Heap, values: &[Value], length: u32, fill: Value) -> Self {
        assert!(values.len() <= length as usize);
        // SAFETY: the kind is traced as values, and each one is written before anything else is allocated.
        unsafe {
            let slice = heap.allocate_slice::<Value>(Kind::Values as u8, length);
            slice.start().copy_from_nonoverlapping(values.as_ptr(), values.len());
            (values.len()..length as usize).for_each(|index| slice.start().add(index).write(fill));
            Self(slice)
        }
    }

    /// A copy of the first `count` values, which continues with `fill` up to `length`.
    pub fn resized(self, count: usize, length: u32, fill: Value) -> Self {
        assert!(count <= self.len());
        // SAFETY: there are this many values, and nothing writes to them meanwhile.
        Self::extending(
            self.0.heap(),
            unsafe { std::slice::from_raw_parts(self.0.start(), count) },
            length,
            fill,
        )
    }

    /// # Safety
    /// `start` must be the address of the first item of a live `FixedArray`.
    #[inline(always)]
    pub(super) unsafe fn from_start(start: *const Value) -> Self {
        // SAFETY: the items follow the header.
        Self(unsafe { Gc::from_address(start as usize - size_of::<Header>()) })
    }

    /// Empties storage that its owner has replaced. A stale pointer on the stack may still find it, and its
    /// contents are no longer kept up to date by the barrier.
    #[inline]
    pub(super) fn retire(self) {
        self.0.header().word.set(0);
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.items().len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Value {
        self.0.items()[index].get()
    }

    #[inline(always)]
    pub fn set(self, index: usize, value: Value) {
        self.0.items()[index].set(value);
        barrier(self.0.erase(), || self.len() as u32, value);
    }

    /// The address of the first item, for machine code and frames.
    #[inline(always)]
    pub fn as_ptr(self) -> *const Value {
        self.0.start()
    }

    /// The id that makes `base + 8 * id` the address of an item.
    pub fn item_id(self, index: u32) -> u32 {
        self.0.id() + 1 + index
    }
}

/// A growable list in the collected heap. Copies refer to the same list.
#[repr(transparent)]
pub struct List<T = Value>(Elements, PhantomData<T>);

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for List<T> {}

impl<T: Item> List<T> {
    #[inline]
    pub fn new(heap: &Heap) -> Self {
        Self::with_capacity(heap, 4)
    }

    #[inline]
    pub fn with_capacity(heap: &Heap, capacity: usize) -> Self {
        let capacity = u32::try_from(capacity).expect("the length of a list is checked before it is made");
        Self(Elements::allocate(heap, 0, Kind::Elements, &[], capacity), PhantomData)
    }

    #[inline]
    pub fn collect(heap: &Heap, items: impl IntoIterator<Item = T>) -> Self {
        let items = items.into_iter();
        let list = Self::with_capacity(heap, items.size_hint().0.max(4));
        items.for_each(|item| list.push(item));
        list
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.len() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<T> {
        // SAFETY: only `T`s are stored.
        self.0.get(u32::try_from(index).ok()?).map(|value| unsafe { T::unpack(value) })
    }

    /// Panics if `index` is out of range.
    #[inline]
    pub fn at(self, index: usize) -> T {
        self.get(index).expect("index out of range")
    }

    #[inline]
    pub fn set(self, index: usize, item: T) {
        assert!(index < self.len());
        self.0.put(index as u32, item.pack());
    }

    #[inline]
    pub fn push(self, item: T) {
        self.0.push(item.pack());
    }

    pub fn pop(self) -> Option<T> {
        let last = self.get(self.len().checked_sub(1)?);
        self.truncate(self.len() - 1);
        last
    }

    pub fn truncate(self, length: usize) {
        if length < self.len() {
            self.0.set_len(length as u32);
        }
    }

    /// The storage, for making an array of the items.
    pub(crate) fn elements(self) -> Elements {
        self.0
    }

    /// Sees items that are pushed while it runs.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = T> {
        (0..).map_while(move |index| self.get(index))
    }
}

impl List<Value> {
    /// Lends a copy of the items as a slice that the collector can see.
    #[inline]
    pub fn with_slice<R>(self, body: impl FnOnce(&[Value]) -> R) -> R {
        self.0.with_snapshot(body)
    }
}

impl<T> Trace for List<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl<T> Reference for List<T> {
    #[inline(always)]
    fn cell(self) -> Option<Gc<Header>> {
        self.0.cell()
    }
}

impl<T> Item for List<T> {
    fn pack(self) -> Value {
        self.0.pack()
    }

    unsafe fn unpack(value: Value) -> Self {
        // SAFETY: the caller's contract.
        Self(unsafe { Elements::unpack(value) }, PhantomData)
    }
}
