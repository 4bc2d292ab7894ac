//! References to cells in 32 bits, for instruction streams and caches.

use std::marker::PhantomData;

use gbc_heap::{AREA_CELLS, Gc, Header, Heap, Reference, Trace, Tracer};

use crate::{Item, Value};

/// A reference to a cell, or a small tag that stands for none.
#[repr(transparent)]
pub struct Id<T>(u32, PhantomData<T>);

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Id<T> {
    pub const NONE: Self = Self::tag(0);
    /// The lowest number that names a cell.
    pub const FIRST: u32 = (AREA_CELLS.start / 8) as u32;

    pub const fn tag(tag: u8) -> Self {
        Self(tag as u32, PhantomData)
    }

    #[inline(always)]
    pub fn number(self) -> u32 {
        self.0
    }
}

impl<T: Item> Id<T> {
    /// Gives [`Id::NONE`] for what is not a cell.
    #[inline(always)]
    pub fn of(item: T) -> Self {
        Self(item.pack().cell().map_or(0, Gc::id), PhantomData)
    }

    #[inline(always)]
    pub fn get(self, heap: &Heap) -> Option<T> {
        // SAFETY: it is not a tag.
        (self.0 >= Self::FIRST).then(|| unsafe { self.get_unchecked(heap) })
    }

    /// # Safety
    /// It must not be a tag.
    #[inline(always)]
    pub unsafe fn get_unchecked(self, heap: &Heap) -> T {
        // SAFETY: the id was made from a `T`, and whatever holds an id traces it.
        unsafe { T::unpack(Value::from_cell(heap.cell::<Header>(self.0))) }
    }
}

impl<T> Trace for Id<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if self.0 >= Self::FIRST {
            // SAFETY: the id names a cell that was live at the last collection, or is newer.
            tracer.visit(unsafe { tracer.heap().cell::<Header>(self.0) });
        }
    }
}
