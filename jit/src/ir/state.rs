//! What the interpreter needs in order to take over at some point of compiled code.

use std::sync::Arc;

use super::{Node, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExitKind {
    /// A speculation failed, so the instruction is run again by the interpreter.
    Guard,
    /// The instruction had never run.
    Unreached,
    /// The instruction has thrown.
    Throw,
    /// A call has thrown, or has returned to code that is no longer valid.
    AfterCall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arguments {
    None,
    /// This many values.
    Listed(u32),
    /// The address and the count that the function was called with.
    Incoming,
}

/// Says what the values of one frame are. In order: the closure, `new.target`, the scope unless it is the
/// closure's own, the `this` of an inlined `new`, the arguments, and the live registers.
#[derive(Debug)]
pub struct FrameLayout {
    pub caller: Option<Arc<FrameLayout>>,
    /// An index into the frames of the compiled code.
    pub site: u32,
    pub has_own_scope: bool,
    pub is_constructing: bool,
    pub arguments: Arguments,
    pub registers: Box<[u32]>,
    pub result: Option<u32>,
}

#[derive(Clone)]
pub struct Checkpoint {
    pub kind: ExitKind,
    pub frame: Arc<FrameLayout>,
    /// Those of each frame, outermost first. For a call that is a `new`, its `this` follows. Then come
    /// the fields of each virtual cell.
    pub values: Vec<Node>,
    /// A cell comes before those that it holds.
    pub virtuals: Vec<VirtualCell>,
}

/// A cell whose allocation has been removed, for an exit to make.
#[derive(Clone)]
pub struct VirtualCell {
    pub cell: Node,
    pub size: u32,
    pub fields: Box<[(i32, Width)]>,
}
