//! Inline caches. They are plain data, which the interpreter fills and both tiers read.

mod access;
mod call;

mod constant;
mod global;
mod plan;
mod site;

pub use crate::heap::cache_entry::{Action, CacheEntry};
pub use call::{CallSite, CallTarget};
pub use site::{PropertySite, SharedCaches, SharedEntry, find_shared};
