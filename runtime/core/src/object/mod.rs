//! The object model: shapes, property storage, internal methods and the built-in exotic objects.

mod arguments;
mod array;
mod exotic;
mod indexed;
mod methods;
mod named;
mod ordinary;
mod property;
mod shape;
mod table;
mod typed_array;
mod wrapper;

pub use arguments::*;
pub use exotic::*;
pub(crate) use indexed::Sparse;
pub use named::*;
pub use ordinary::*;
pub use property::*;
pub use shape::*;
pub use table::Slot;
pub use typed_array::*;
pub use wrapper::*;
