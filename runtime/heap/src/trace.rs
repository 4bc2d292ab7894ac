//! Marking.

use std::cell::{Cell, OnceCell};
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::ops::Range;

use crate::blocks::mark_bit;
use crate::{Age, CellType, Collection, Gc, Header, Heap};

/// Reports every cell that a value refers to. Derive it with [`traced!`](crate::traced), which cannot
/// forget a field.
pub trait Trace {
    fn trace(&self, tracer: &mut Tracer);
}

/// The part of a cell that refers to other cells without keeping them alive.
pub trait Weak {
    /// Reports its entries to [`Tracer::visit_ephemeron`]. Called once in a collection.
    fn trace_ephemerons(&self, _tracer: &mut Tracer) {}

    /// Forgets the cells that are not marked. It must not allocate.
    fn forget_dead(&self, tracer: &Tracer);
}

pub struct Tracer<'a> {
    pub(crate) heap: &'a Heap,
    pub(crate) collection: Collection,
    pub(crate) is_sequence: fn(u8) -> bool,
    pub(crate) pending: Vec<Gc<Header>>,
    pub(crate) weak: Vec<*const dyn Weak>,
    /// The values of the ephemerons whose keys are not marked yet, by the addresses of key and value.
    pub(crate) waiting: BTreeMap<(usize, usize), Gc<Header>>,
    pub(crate) owned_bytes: usize,
}

impl Tracer<'_> {
    pub fn heap(&self) -> &Heap {
        self.heap
    }

    pub fn collection(&self) -> Collection {
        self.collection
    }

    #[inline(always)]
    pub fn visit<T: CellType>(&mut self, cell: Gc<T>) {
        if self.mark(cell.erase()) {
            self.pending.push(cell.erase());
        }
    }

    /// Reports memory that the cell being traced owns outside the heap, which counts towards the limit.
    #[inline]
    pub fn count_owned(&mut self, size: usize) {
        self.owned_bytes += size;
    }

    /// [`Self::count_owned`] for a map of `count` entries, which leaves about as much again unused.
    #[inline]
    pub fn count_entries<Entry>(&mut self, count: usize) {
        self.count_owned(2 * count * size_of::<Entry>());
    }

    /// Keeps a cell whose contents its owner traces.
    #[inline(always)]
    pub fn keep<T: CellType>(&mut self, cell: Gc<T>) {
        if self.mark(cell.erase()) {
            cell.header().age.set(Age::Old);
        }
    }

    #[inline(always)]
    fn mark(&mut self, cell: Gc<Header>) -> bool {
        // SAFETY: a cell lies in a live region.
        let (word, bit) = unsafe { mark_bit(cell.address()) };
        let marks = word.get();
        if marks & bit != 0 {
            return false;
        }
        word.set(marks | bit);
        true
    }

    #[inline]
    pub fn is_marked<T: CellType>(&self, cell: Gc<T>) -> bool {
        // SAFETY: a cell lies in a live region.
        let (word, bit) = unsafe { mark_bit(cell.address()) };
        word.get() & bit != 0
    }

    /// Comes back to `weak`, which must be part of the cell being traced, once marking is complete.
    pub fn visit_weak(&mut self, weak: &(dyn Weak + 'static)) {
        self.weak.push(weak);
    }

    /// Keeps `value` alive if `key` turns out to be, which must be a cell that is visited and not just kept.
    pub fn visit_ephemeron(&mut self, key: Gc<Header>, value: Gc<Header>) {
        if self.is_marked(key) {
            self.visit(value);
        } else if !self.is_marked(value) {
            self.waiting.insert((key.address(), value.address()), value);
        }
    }

    /// Visits every cell that a word in this range points into, and every sequence that one points just past.
    ///
    /// # Safety
    /// The range must be readable and word-aligned, and marking must not have begun, as in
    /// [`Model::trace_stacks`](crate::Model::trace_stacks).
    pub unsafe fn visit_conservatively(&mut self, addresses: Range<usize>) {
        let cells = self.heap.space.borrow().pool.addresses();
        for address in addresses.step_by(size_of::<usize>()) {
            // SAFETY: the caller's contract. Volatile, because the compiler may think the word uninitialised.
            let word = unsafe { (address as *const usize).read_volatile() };
            if (cells.start..=cells.end).contains(&word) {
                let before =
                    self.heap.allocated_cell_at(word - 1).filter(|cell| (self.is_sequence)(cell.kind));
                self.pending.extend(before.into_iter().chain(self.heap.allocated_cell_at(word)));
            }
        }
    }
}

impl<T: CellType> Trace for Gc<T> {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.visit(*self);
    }
}

/// Defines a struct or enum together with a [`Trace`] that visits each of its fields.
#[macro_export]
macro_rules! traced {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty),* $(,)?
    }) => {
        $(#[$meta])* $visibility struct $name { $($(#[$field_meta])* $field_visibility $field: $type),* }

        impl $crate::Trace for $name {
            fn trace(&self, _tracer: &mut $crate::Tracer) {
                $($crate::Trace::trace(&self.$field, _tracer);)*
            }
        }
    };
    ($(#[$meta:meta])* $visibility:vis enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident $({ $($field:ident: $type:ty),* $(,)? })?),* $(,)?
    }) => {
        $(#[$meta])* $visibility enum $name { $($(#[$variant_meta])* $variant $({ $($field: $type),* })?),* }

        impl $crate::Trace for $name {
            fn trace(&self, _tracer: &mut $crate::Tracer) {
                match self {
                    $(Self::$variant $({ $($field),* })? => { $($($crate::Trace::trace($field, _tracer);)*)? })*
                }
            }
        }
    };
}

/// Declares that values of these types refer to no cell.
#[macro_export]
macro_rules! untraced {
    ($($type:ty),* $(,)?) => {$(
        impl $crate::Trace for $type {
            #[inline(always)]
            fn trace(&self, _: &mut $crate::Tracer) {}
        }
    )*};
}
untraced!(
    (),
    bool,
    u8,
    u16,
    u32,
    u64,
    usize,
    i32,
    i64,
    i128,
    f64,
    char,
    String,
    &'static str,
    std::path::PathBuf
);

/// For data with no references to cells. A `Cell` of anything else would bypass the write barrier.
impl<T: Copy + Send> Trace for Cell<T> {
    #[inline(always)]
    fn trace(&self, _: &mut Tracer) {}
}

/// Cell pointers are not `Send`, so shared data holds none.
impl<T: Send + Sync + ?Sized> Trace for std::sync::Arc<T> {
    fn trace(&self, _: &mut Tracer) {}
}

impl<T: Send> Trace for OnceCell<T> {
    fn trace(&self, _: &mut Tracer) {}
}

impl<T: Send> Trace for std::cell::RefCell<T> {
    fn trace(&self, _: &mut Tracer) {}
}

impl<T: Trace + ?Sized> Trace for Box<T> {
    fn trace(&self, tracer: &mut Tracer) {
        T::trace(self, tracer);
    }
}

macro_rules! trace_items {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<T: Trace, $($generics)*> Trace for $type {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                self.iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}
trace_items!([] Option<T>, [] [T], [const N: usize] [T; N]);

macro_rules! trace_owned_items {
    ($($type:ty),*) => {$(
        impl<T: Trace> Trace for $type {
            #[inline]
            fn trace(&self, tracer: &mut Tracer) {
                tracer.count_owned(self.len() * size_of::<T>());
                self.iter().for_each(|item| item.trace(tracer));
            }
        }
    )*};
}
trace_owned_items!(Vec<T>, VecDeque<T>);

macro_rules! trace_entries {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        impl<K: Trace, V: Trace, $($generics)*> Trace for $type {
            fn trace(&self, tracer: &mut Tracer) {
                tracer.count_entries::<(K, V)>(self.len());
                for (key, value) in self {
                    key.trace(tracer);
                    value.trace(tracer);
                }
            }
        }
    )*};
}
trace_entries!([S] HashMap<K, V, S>, [] BTreeMap<K, V>);

macro_rules! trace_tuples {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Trace),*> Trace for ($($type,)*) {
            fn trace(&self, tracer: &mut Tracer) {
                $(self.$index.trace(tracer);)*
            }
        }
    )*};
}
trace_tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));
