//! The layouts of cells, which machine code reads and writes directly, behind safe accessors.

#![allow(unsafe_code)]

/// Defines a `Copy` pointer to one kind of cell.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident($cell:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub(crate) gbc_heap::Gc<$cell>);

        impl gbc_heap::Trace for $name {
            #[inline(always)]
            fn trace(&self, tracer: &mut gbc_heap::Tracer) {
                tracer.visit(self.0);
            }
        }

        impl gbc_heap::Reference for $name {
            #[inline(always)]
            fn cell(self) -> Option<gbc_heap::Gc<gbc_heap::Header>> {
                Some(self.0.erase())
            }
        }

        impl crate::Item for $name {
            #[inline(always)]
            fn pack(self) -> crate::Value {
                self.0.pack()
            }

            #[inline(always)]
            unsafe fn unpack(value: crate::Value) -> Self {
                // SAFETY: the caller's contract.
                Self(unsafe { crate::Item::unpack(value) })
            }
        }
    };
}

/// Converts between a handle and a [`Value`](crate::Value) whose cell kind passes `$test`.
macro_rules! value_conversions {
    ($name:ident, $as_name:ident, $test:expr) => {
        impl From<$name> for crate::Value {
            #[inline(always)]
            fn from(handle: $name) -> Self {
                Self::from_cell(handle.0.erase())
            }
        }

        impl crate::Value {
            #[inline(always)]
            pub fn $as_name(self) -> Option<$name> {
                // SAFETY: a cell's kind says what its layout is.
                self.as_cell().filter(|cell| $test(cell.kind)).map(|cell| $name(unsafe { cell.cast() }))
            }
        }
    };
}

mod buffer;
pub(crate) mod cache_entry;
mod data;
mod elements;
mod function;
mod id;
mod kind;
pub mod layout;
mod list;
mod model;
mod object;
mod primitive;
mod scope;
mod string;
mod vm;

pub use buffer::{Bytes, DataView, TypedArray};
pub use data::{Data, ObjectData};
pub use elements::{Elements, ElementsFlags};
pub use function::{Closure, Entry};
pub use id::Id;
pub use kind::Kind;
pub use list::{FixedArray, List};
pub(crate) use model::collect;
pub use object::{Location, Object};
pub use primitive::{BigInt, Symbol};
pub use scope::Scope;
pub use string::JsString;
pub use vm::{InterruptHandle, OwnedVm};
