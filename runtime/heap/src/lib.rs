//! The garbage collector of gbc-jit: non-moving, generational by sticky mark bits, conservative on the
//! stacks and precise in the heap.
//!
//! A [`Gc`] pointer is kept alive by a local variable, by a pointer into its cell, or by a traced field of
//! a live cell. A `Vec` or `Box` that no cell traces keeps nothing alive. A pointer to memory that a cell
//! owns outside the heap does not keep the cell alive either: see [`Gc::keep_alive`].
//!
//! The compiler cannot check these rules, so safe code can break them, as can a wrong [`Trace`] or a store to a
//! [`Header`].

#![allow(unsafe_code)]

mod allocate;
mod blocks;
mod cell;
mod collect;
mod field;
mod region;
mod stack;
mod trace;

pub use allocate::{Allocator, Heap, HeapOptions, size_class};
pub use cell::{Age, CellId, CellType, Gc, Header, KIND_LEAF, KIND_MANAGED, Managed, Slice};
pub use collect::{Collection, Model};
pub use field::{Field, GcRefCell, Reference};
pub use region::{AREA_CACHES, AREA_CELLS, AREA_LINKS, AREA_REGISTERS, Region, trim_allocator};
pub use stack::on_new_stack;
pub use trace::{Trace, Tracer, Weak};
