//! How machine code for a [`Program`] is called. Whoever makes an [`Entry`] answers for its following these rules.

use std::any::Any;

use crate::matcher;
use crate::program::{Label, Program};
use crate::{Input, Stop};

/// Makes one attempt at `start`, which is at most `length`. Gives the end of the match, or a negative outcome.
///
/// `text` has `length` code units. The registers are those of [`Program`], except that capture 0 is left alone.
pub type Entry = extern "C" fn(
    attempt: &Attempt,
    text: *const u8,
    length: usize,
    start: usize,
    registers: *mut u32,
    tables: *const u8,
) -> isize;

/// There is no match here.
pub const FAILED: isize = -1;
/// The attempt is to be made again with a larger stack.
pub const STACK_FULL: isize = -2;
pub const INTERRUPTED: isize = -3;

/// What an entry of the backtrack stack means is the code's own business.
pub type StackEntry = [u32; 3];

#[repr(C)]
pub struct Attempt<'a> {
    /// Uninitialised entries, up to `stack_limit` and for the code's headroom beyond it.
    pub stack: *mut StackEntry,
    pub stack_limit: *mut StackEntry,
    pub stop: Stop<'a>,
    /// Runs the back reference at a label, given the position and the bounds of its capture. Gives the new position,
    /// or [`FAILED`].
    pub repeat_capture: extern "C" fn(&Attempt, usize, usize, usize, usize) -> isize,
    pub(crate) program: &'a Program,
    pub(crate) input: Input<'a>,
}

pub(crate) extern "C" fn repeat_capture(
    attempt: &Attempt,
    label: usize,
    position: usize,
    start: usize,
    end: usize,
) -> isize {
    let (program, label) = (attempt.program, label as Label);
    let next = match attempt.input {
        Input::Latin1(text) => matcher::back_reference(program, label, text, position, start..end),
        Input::Utf16(text) => matcher::back_reference(program, label, text, position, start..end),
    };
    next.map_or(FAILED, |next| next as isize)
}

/// Machine code for one program and one width of text.
#[derive(Debug)]
pub struct MachineCode {
    pub(crate) entry: Entry,
    pub(crate) tables: usize,
    pub(crate) headroom: usize,
    _memory: Box<dyn Any + Send + Sync>,
}

impl MachineCode {
    /// `entry` and the address `tables` stay valid while `memory` lives.
    pub fn new(entry: Entry, tables: usize, headroom: u32, memory: Box<dyn Any + Send + Sync>) -> Self {
        Self { entry, tables, headroom: headroom as usize, _memory: memory }
    }
}
