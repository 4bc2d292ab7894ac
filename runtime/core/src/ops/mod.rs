//! The full semantics of each instruction.

mod arithmetic;
mod compare;
pub(crate) mod convert;
mod create;
mod element;
mod for_in;
mod runtime;
mod script;
mod walk;

pub use arithmetic::{Binary, Unary, concat, pow, rem};
pub use compare::{compare, ordinary_has_instance, switch_index};
pub use for_in::Enumerator;
pub use runtime::run;
pub use walk::{Walk, WalkKind};
