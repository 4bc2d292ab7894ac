//! The memory that a search works in: registers and the backtrack stack.

use std::ops::Range;

use crate::native::StackEntry;
use crate::program::{Label, Program, Register, UNSET};
use crate::{MAX_BACKTRACK_ENTRIES, MatchError};

/// The most stack entries whose memory is kept from one search to the next.
const RETAINED_ENTRIES: usize = 1 << 16;

/// Working memory for searches, and the captures of the last match. One serves any number of patterns.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(super) registers: Vec<u32>,
    pub(super) stack: Stack,
    /// Only its spare capacity is used.
    pub(super) native_stack: Vec<StackEntry>,
    pub(super) steps: usize,
    capture_registers: usize,
}

impl Scratch {
    /// The start and end of each capture in turn, beginning with the whole match. Both are
    /// [`UNSET`] for a group that took no part.
    #[inline]
    pub fn captures(&self) -> &[u32] {
        &self.registers[..self.capture_registers]
    }

    /// Capture `index`, if it took part. Capture 0 is the whole match.
    #[inline]
    pub fn capture(&self, index: usize) -> Option<Range<usize>> {
        let &[start, end] = self.captures().as_chunks().0.get(index)?;
        (end != UNSET).then_some(start as usize..end as usize)
    }

    /// How much the matcher has done since the last call, in instructions and characters. Machine code adds nothing.
    #[inline]
    pub fn take_steps(&mut self) -> usize {
        std::mem::take(&mut self.steps)
    }

    #[inline(always)]
    pub(super) fn prepare(&mut self, program: &Program) {
        if self.registers.len() < program.register_count as usize {
            self.registers.resize(program.register_count as usize, UNSET);
        }
        self.capture_registers = 2 * program.capture_count as usize;
        if self.capture_registers > 2 {
            self.registers[2..self.capture_registers].fill(UNSET);
        }
    }

    #[inline(always)]
    pub(super) fn release_excess(&mut self) {
        if self.stack.0.capacity() > RETAINED_ENTRIES {
            self.stack = Stack::default();
        }
        if self.native_stack.capacity() > RETAINED_ENTRIES {
            self.native_stack = Vec::new();
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Entry {
    Resume {
        label: Label,
        position: u32,
    },
    Undo {
        register: Register,
        value: u32,
    },
    /// The greedy span at `span` may stop before `position`, down to `floor`.
    GiveBack {
        span: Label,
        position: u32,
        floor: u32,
    },
    /// The lazy span at `span` may consume up to `remaining` more characters after `position`.
    TakeMore {
        span: Label,
        position: u32,
        remaining: u32,
    },
}

#[derive(Debug, Default)]
pub struct Stack(Vec<Entry>);

impl Stack {
    #[inline(always)]
    pub fn height(&self) -> u32 {
        self.0.len() as u32
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) -> Result<(), MatchError> {
        if self.0.len() == self.0.capacity() {
            self.grow()?;
        }
        self.0.push(entry);
        Ok(())
    }

    #[cold]
    fn grow(&mut self) -> Result<(), MatchError> {
        match MAX_BACKTRACK_ENTRIES.saturating_sub(self.0.len()).min(self.0.len().max(64)) {
            0 => Err(MatchError::BacktrackLimit),
            more => self.0.try_reserve_exact(more).map_err(|_| MatchError::BacktrackLimit),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Entry> {
        self.0.pop()
    }

    /// Writes a register so that backtracking restores it.
    #[inline(always)]
    pub fn write(&mut self, registers: &mut [u32], register: Register, value: u32) -> Result<(), MatchError> {
        let value = std::mem::replace(&mut registers[register as usize], value);
        self.push(Entry::Undo { register, value })
    }

    /// Drops the entries above `height`, except undo entries if `keep_undo`.
    #[inline]
    pub fn cut(&mut self, height: u32, keep_undo: bool) {
        let mut kept = height as usize;
        if keep_undo {
            for index in height as usize..self.0.len() {
                if let entry @ Entry::Undo { .. } = self.0[index] {
                    self.0[kept] = entry;
                    kept += 1;
                }
            }
        }
        self.0.truncate(kept);
    }

    /// Pops down to `height`, undoing register writes.
    #[inline]
    pub fn unwind(&mut self, height: u32, registers: &mut [u32]) {
        while self.height() > height {
            if let Some(Entry::Undo { register, value }) = self.pop() {
                registers[register as usize] = value;
            }
        }
    }
}
