//! Mutable fields of cells, which run the write barrier.

use std::cell::{Cell, Ref, RefCell, RefMut};

use crate::{Age, CellType, Gc, Header, Heap, Trace, Tracer};

/// A small value that refers to at most one cell.
pub trait Reference: Copy {
    fn cell(self) -> Option<Gc<Header>>;
}

impl<T: CellType> Reference for Gc<T> {
    #[inline(always)]
    fn cell(self) -> Option<Gc<Header>> {
        Some(self.erase())
    }
}

impl<T: Reference> Reference for Option<T> {
    #[inline(always)]
    fn cell(self) -> Option<Gc<Header>> {
        self?.cell()
    }
}

/// A mutable reference held by a cell.
#[derive(Default)]
#[repr(transparent)]
pub struct Field<T: Copy>(Cell<T>);

impl<T: Reference> Field<T> {
    #[inline(always)]
    pub const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        self.0.get()
    }

    #[inline]
    pub fn set(&self, value: T) {
        self.0.set(value);
        if let Some(target) = value.cell().filter(|target| target.age() == Age::Young) {
            target.heap().written_at(std::ptr::from_ref(self).addr(), Some(target));
        }
    }
}

impl<T: Reference> Trace for Field<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(cell) = self.get().cell() {
            tracer.visit(cell);
        }
    }
}

/// Rust data with references, such as a `Vec<Value>`, held directly by a cell.
///
/// Nothing may be allocated while it is mutably borrowed, since the collector must read it.
#[derive(Default)]
pub struct GcRefCell<T>(RefCell<T>);

impl<T> GcRefCell<T> {
    pub const fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }

    #[inline]
    pub fn borrow(&self) -> Ref<'_, T> {
        self.0.borrow()
    }

    /// The next minor collection traces all of the data again. Panics if it is behind a `Box` or in a `Vec`.
    #[inline]
    pub fn borrow_mut(&self, heap: &Heap) -> RefMut<'_, T> {
        heap.written_at(std::ptr::from_ref(self).addr(), None);
        self.0.borrow_mut()
    }

    /// For a change that adds only these references to data that may be large: the next minor collection
    /// keeps them and need not trace the rest.
    #[inline]
    pub fn borrow_mut_adding(&self, added: impl IntoIterator<Item = impl Reference>) -> RefMut<'_, T> {
        let young = added.into_iter().filter_map(Reference::cell).filter(|cell| cell.age() == Age::Young);
        young.for_each(Gc::remember);
        self.0.borrow_mut()
    }

    /// For a change that adds no reference, such as [`Weak::forget_dead`](crate::Weak::forget_dead).
    #[inline]
    pub fn borrow_mut_removing(&self) -> RefMut<'_, T> {
        self.0.borrow_mut()
    }
}

impl<T: Trace> Trace for GcRefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.borrow().trace(tracer);
    }
}

impl Heap {
    /// The barrier for a field whose cell is known only by the field's address.
    #[inline(never)]
    fn written_at(&self, address: usize, target: Option<Gc<Header>>) {
        match self.cell_containing(address) {
            Some(owner) => owner.barrier(),
            None if self.stack().contains(&address) => target.into_iter().for_each(Gc::remember),
            // The field is in memory that a cell owns outside the heap, and nothing says which cell.
            None => target.expect("a `GcRefCell` lies directly in its cell").remember(),
        }
    }
}
