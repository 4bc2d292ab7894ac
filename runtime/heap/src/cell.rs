//! Cells and pointers to them.

use std::any::TypeId;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;

use crate::region::REGION_SIZE;
use crate::{Heap, Trace, Tracer};

/// The kind of a cell that refers to nothing.
pub const KIND_LEAF: u8 = 0;
/// The kind of a [`Managed`] cell. Higher kinds belong to the [`Model`](crate::Model).
pub const KIND_MANAGED: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Age {
    Young = 0,
    /// Survived a collection. A store into it takes the barrier's slow path.
    Old = 1,
    /// Will be traced by the next minor collection.
    Remembered = 2,
}

/// The first word of every cell.
#[repr(C)]
pub struct Header {
    /// The shape of an object, or the length of a slice.
    pub word: Cell<u32>,
    pub kind: u8,
    pub flags: Cell<u8>,
    pub extra: Cell<u8>,
    pub(crate) age: Cell<Age>,
}

impl Header {
    pub const AGE_OFFSET: usize = std::mem::offset_of!(Header, age);

    #[inline]
    pub const fn new(word: u32, kind: u8, flags: u8) -> Self {
        Self {
            word: Cell::new(word),
            kind,
            flags: Cell::new(flags),
            extra: Cell::new(0),
            age: Cell::new(Age::Young),
        }
    }

    #[inline]
    pub fn age(&self) -> Age {
        self.age.get()
    }
}

/// A type that can be allocated as a cell.
///
/// # Safety
/// It must be `#[repr(C)]`, start with a [`Header`], and be aligned to at most 16 bytes.
pub unsafe trait CellType: 'static {}

// SAFETY: it is the header.
unsafe impl CellType for Header {}

/// A cell's offset in its region, in words. Zero names no cell.
pub type CellId = u32;

/// A pointer to a cell.
#[repr(transparent)]
pub struct Gc<T>(NonNull<T>);

impl<T> Clone for Gc<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl<T> Eq for Gc<T> {}

impl<T> std::hash::Hash for Gc<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_usize(self.0.addr().get() >> 4);
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the collector keeps a cell alive while this pointer or one derived from it is reachable.
        unsafe { self.0.as_ref() }
    }
}

impl<T: CellType> Gc<T> {
    /// # Safety
    /// `address` must be that of a live cell of type `T`.
    #[inline(always)]
    pub unsafe fn from_address(address: usize) -> Self {
        // SAFETY: a cell's address is not null.
        Self(unsafe { NonNull::new_unchecked(address as *mut T) })
    }

    /// # Safety
    /// The cell must be a `U`.
    #[inline(always)]
    pub unsafe fn cast<U: CellType>(self) -> Gc<U> {
        Gc(self.0.cast())
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline(always)]
    pub fn id(self) -> CellId {
        ((self.address() % REGION_SIZE) >> 3) as CellId
    }

    #[inline(always)]
    pub fn erase(self) -> Gc<Header> {
        Gc(self.0.cast())
    }

    #[inline(always)]
    pub fn header(&self) -> &Header {
        // SAFETY: a `CellType` starts with a header.
        unsafe { self.0.cast().as_ref() }
    }

    #[inline(always)]
    pub fn heap<'a>(self) -> &'a Heap {
        // SAFETY: a cell lies in a region, which starts with its heap and outlives its cells.
        unsafe { &*((self.address() & !(REGION_SIZE - 1)) as *const Heap) }
    }

    /// Must follow every store of a reference into this cell, with no allocation in between.
    #[inline(always)]
    pub fn barrier(self) {
        if self.header().age() == Age::Old {
            self.erase().remember();
        }
    }

    /// Keeps the cell alive up to this call, for data that it owns outside the heap.
    #[inline(always)]
    pub fn keep_alive(self) {
        std::hint::black_box(self);
    }
}

impl Gc<Header> {
    /// Has the next minor collection keep and trace this cell.
    #[cold]
    #[inline(never)]
    pub fn remember(self) {
        self.age.set(Age::Remembered);
        self.heap().remembered.borrow_mut().push(self);
    }

    pub fn downcast<T: Trace + 'static>(self) -> Option<Gc<Managed<T>>> {
        // SAFETY: the kind says that the cell is managed, and the table which type it holds.
        unsafe {
            let matches =
                self.kind == KIND_MANAGED && self.cast::<Managed<()>>().table.type_id == TypeId::of::<T>();
            matches.then(|| self.cast())
        }
    }
}

/// A cell that holds any traceable Rust value, which is dropped when the cell dies.
#[repr(C)]
pub struct Managed<T> {
    header: Header,
    pub(crate) table: &'static Table,
    value: T,
}

// SAFETY: it is `repr(C)` and starts with a header; `Heap::allocate` asserts the alignment.
unsafe impl<T: 'static> CellType for Managed<T> {}

pub(crate) struct Table {
    type_id: TypeId,
    pub(crate) trace: unsafe fn(Gc<Header>, &mut Tracer),
}

impl<T: Trace + 'static> Managed<T> {
    pub const VALUE_OFFSET: usize = std::mem::offset_of!(Self, value);

    pub(crate) fn new(value: T) -> Self {
        let table = &const {
            Table {
                type_id: TypeId::of::<T>(),
                // SAFETY: the table is reached only through a cell of this type.
                trace: |cell, tracer| unsafe { cell.cast::<Self>() }.value.trace(tracer),
            }
        };
        Self { header: Header::new(0, KIND_MANAGED, 0), table, value }
    }
}

impl<T> Deref for Managed<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

/// A cell whose header is followed by a fixed number of items.
#[repr(C)]
pub struct Slice<T> {
    header: Header,
    items: PhantomData<T>,
}

// SAFETY: it is only a header.
unsafe impl<T: 'static> CellType for Slice<T> {}

impl<T: 'static> Slice<T> {
    pub(crate) fn new(kind: u8, length: u32) -> Self {
        Self { header: Header::new(length, kind, 0), items: PhantomData }
    }
}

impl<T: 'static> Gc<Slice<T>> {
    #[inline(always)]
    pub fn start(self) -> *mut T {
        (self.address() + size_of::<Header>()) as *mut T
    }

    #[inline(always)]
    pub fn items(&self) -> &[Cell<T>] {
        // SAFETY: allocation initialised this many items after the header.
        unsafe { std::slice::from_raw_parts(self.start().cast(), self.header.word.get() as usize) }
    }
}
