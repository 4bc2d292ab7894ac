//! Running code: instruction streams, the register stack, and the chain of frames.

#![allow(unsafe_code)]

mod blame;
pub mod operands;
mod stack;
mod stream;
mod trace;

pub(crate) use blame::no_properties;
pub use stack::{CompiledFrame, Frame, FrameHeader, RebuiltFrame, Stack};
pub(crate) use stream::Buffers;
pub use stream::{Pc, Stream};
pub use trace::{CallSite, StackTrace};
