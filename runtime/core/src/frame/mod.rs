//! Running code: instruction streams, the register stack, and the chain of frames.

#![allow(unsafe_code)]

pub mod operands;
mod stack;
mod stream;
mod trace;

pub use stack::{CompiledFrame, Frame, FrameHeader, RebuiltFrame, Stack};
pub use stream::{Pc, Stream};
pub use trace::{CallSite, StackTrace};
