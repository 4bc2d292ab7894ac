//! What the interpreter needs in order to take over at some point of compiled code.

use serde::{Deserialize, Serialize};

use super::{Node, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ExitKind {
    /// A speculation failed, so the instruction is run again by the interpreter.
    Guard,
    /// The instruction had never run.
    Unreached,
    /// The code has run for long enough to be worth better.
    Spent,
    /// The instruction has thrown.
    Throw,
    /// A call has thrown, or has returned to code that is no longer valid.
    AfterCall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arguments {
    None,
    /// This many values.
    Listed(u32),
    /// The address and the count that the function was called with.
    Incoming,
}

/// An instruction of the function, or of one that is inlined into it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Site {
    /// The number of the cell that is its function's code.
    pub code: u32,
    pub position: u32,
    /// The site of the call that it is inlined at.
    pub caller: Option<u32>,
}

/// Says what the values of one frame are. In order: the closure, `new.target`, the scope unless it is the
/// closure's own, the `this` of an inlined `new`, the arguments, an inlined array method, and the live
/// registers.
#[derive(Debug, Serialize, Deserialize)]
pub struct FrameLayout {
    pub has_own_scope: bool,
    pub is_constructing: bool,
    pub arguments: Arguments,
    pub is_walking: bool,
    pub registers: Box<[u32]>,
    pub result: Option<u32>,
}

#[derive(Clone)]
pub struct Checkpoint {
    pub kind: ExitKind,
    /// An index into the graph's sites.
    pub site: u32,
    /// Those of each frame, outermost first. For a call that is a `new`, its `this` follows. Then come
    /// the fields of each virtual cell.
    pub values: Vec<Node>,
    /// A cell comes before those that it holds.
    pub virtuals: Vec<VirtualCell>,
}

/// A cell whose allocation has been removed, for an exit to make.
#[derive(Clone, Serialize, Deserialize)]
pub struct VirtualCell {
    pub cell: Node,
    pub size: u32,
    pub fields: Box<[(i32, Width)]>,
}
