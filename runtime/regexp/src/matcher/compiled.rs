//! Makes attempts with machine code.

use super::scratch::Scratch;
use super::text::Unit;
use crate::native::{self, Attempt, FAILED, MachineCode, STACK_FULL, StackEntry};
use crate::program::Program;
use crate::{MAX_BACKTRACK_ENTRIES, MatchError, Stop};

/// Makes attempts from `start` on, or just one if `only_here`.
#[inline(always)]
pub fn run<U: Unit>(
    (program, code): (&Program, &MachineCode),
    text: &[U],
    mut start: usize,
    only_here: bool,
    scratch: &mut Scratch,
    stop: Stop,
) -> Result<bool, MatchError> {
    if scratch.native_stack.capacity() <= code.headroom {
        scratch.native_stack = larger_stack(0, code)?;
    }
    loop {
        let room = scratch.native_stack.capacity() - code.headroom;
        let stack = scratch.native_stack.as_mut_ptr();
        let attempt = Attempt {
            stack,
            stack_limit: stack.wrapping_add(room),
            stop,
            repeat_capture: native::repeat_capture,
            program,
            input: U::input(text),
        };
        let (registers, tables) = (scratch.registers.as_mut_ptr(), code.tables as *const u8);
        let outcome = loop {
            match (code.entry)(&attempt, text.as_ptr().cast(), text.len(), start, registers, tables) {
                FAILED if only_here => return Ok(false),
                FAILED if !stop.is_requested() => {}
                outcome => break outcome,
            }
            let Some(next) = super::next_attempt(program, text, start) else { return Ok(false) };
            start = next;
        };
        match outcome {
            0.. => {
                scratch.registers[..2].copy_from_slice(&[start as u32, outcome as u32]);
                return Ok(true);
            }
            STACK_FULL => {
                scratch.native_stack = Vec::new();
                scratch.native_stack = larger_stack(room, code)?;
                scratch.prepare(program);
            }
            _ => return Err(MatchError::Interrupted),
        }
    }
}

/// It grows in large steps, since each means starting again and untouched memory costs nothing.
#[cold]
fn larger_stack(room: usize, code: &MachineCode) -> Result<Vec<StackEntry>, MatchError> {
    let (mut stack, larger) = (Vec::new(), (8 * room).clamp(512, MAX_BACKTRACK_ENTRIES));
    if larger <= room || stack.try_reserve_exact(larger + code.headroom).is_err() {
        return Err(MatchError::BacktrackLimit);
    }
    Ok(stack)
}
