//! Byte offsets to lines and columns.

use std::cell::Cell;

pub struct Lines {
    starts: Vec<u32>,
    /// For each non-ASCII character: where it ends, and by how much bytes exceed code units up to there.
    surpluses: Vec<(u32, u32)>,
    /// Successive lookups are mostly close together.
    recent: Cell<usize>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut starts = vec![0];
        let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n');
        starts.extend(memchr::memchr2_iter(b'\n', b'\r', bytes).filter(ends_line).map(|at| at as u32 + 1));

        let mut surpluses = Vec::new();
        if !text.is_ascii() {
            let mut surplus = 0;
            for (at, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
                let end = (at + character.len_utf8()) as u32;
                surplus += (character.len_utf8() - character.len_utf16()) as u32;
                surpluses.push((end, surplus));
                if matches!(character, '\u{2028}' | '\u{2029}') {
                    starts.push(end);
                }
            }
            starts.sort();
        }
        Self { starts, surpluses, recent: Cell::new(0) }
    }

    /// The one-based line and column of `offset`.
    pub fn locate(&self, offset: u32) -> (u32, u32) {
        let holds = |&line: &usize| {
            self.starts.get(line).is_some_and(|&start| start <= offset)
                && self.starts.get(line + 1).is_none_or(|&next| offset < next)
        };
        let line = (self.recent.get()..self.recent.get() + 4)
            .find(holds)
            .unwrap_or_else(|| self.starts.partition_point(|&start| start <= offset) - 1);
        self.recent.set(line);
        (line as u32 + 1, self.code_units(offset) - self.code_units(self.starts[line]) + 1)
    }

    /// The offset of a one-based line.
    pub fn start_of(&self, line: u32) -> Option<u32> {
        self.starts.get(line.checked_sub(1)? as usize).copied()
    }

    fn code_units(&self, offset: u32) -> u32 {
        let before = self.surpluses.partition_point(|&(end, _)| end <= offset);
        offset - before.checked_sub(1).map_or(0, |last| self.surpluses[last].1)
    }
}
