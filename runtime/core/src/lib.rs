//! Values, objects and operations shared by the tiers of gbc-jit.
//!
//! Each operation's full semantics is one function here; a tier only adds guarded fast paths before it.
//! Locals keep what they refer to alive. A `Vec` or `Box` does not: use a [`List`].

mod bigint;
mod blueprint;
pub mod cache;
pub mod code;
mod coroutine;
mod error;
pub mod frame;
mod function;
mod heap;
mod hooks;
mod iteration;
mod limits;
mod names;
mod object;
pub mod ops;
mod profile;
mod promise;
mod realm;
mod search;
mod string;
mod value;
mod vm;
mod watch;

pub use blueprint::*;
pub use code::{Code, CodeUnit, ScopeInfo};
pub use coroutine::*;
pub use error::*;
pub use frame::{CallSite, StackTrace};
pub use function::*;
pub use gbc_heap::{
    Collection, Field, Gc, GcRefCell, Header, HeapOptions, Managed, Reference, Trace, Tracer, Weak, traced,
    trim_allocator, untraced,
};
pub use heap::*;
pub use hooks::*;
pub use iteration::*;
pub use names::*;
pub use object::*;
pub use ops::convert::{Hint, parse_number, to_int32};
pub use profile::{Activity, CallTree};
pub use promise::*;
pub use realm::*;
pub use search::position_by_blocks;
pub use string::*;
pub use value::*;
pub use vm::*;
pub use watch::*;
