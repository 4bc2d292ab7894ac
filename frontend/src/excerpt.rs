//! The text around a place in the source, to show with a message.

use crate::lines::Lines;

/// How many characters are kept on each side, since a minified line may be the whole file.
const REACH: usize = 60;

/// A line of source, cut in two at one place. An end that is far from there is replaced by an ellipsis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub before: Box<str>,
    pub after: Box<str>,
}

fn to_line_end(characters: impl Iterator<Item = char>) -> Vec<char> {
    let line = characters.take_while(|it| !matches!(it, '\n' | '\r' | '\u{2028}' | '\u{2029}'));
    line.take(REACH + 1).enumerate().map(|(count, it)| if count == REACH { '…' } else { it }).collect()
}

impl Excerpt {
    pub(crate) fn around(text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        Self {
            before: to_line_end(before.chars().rev()).into_iter().rev().collect(),
            after: to_line_end(after.chars()).into_iter().collect(),
        }
    }

    /// The one-based line and column are those of a [`Diagnostic`](crate::Diagnostic), or of a line table.
    pub fn at(text: &str, line: u32, column: u32) -> Option<Self> {
        let start = Lines::new(text).start_of(line)? as usize;
        let mut units = 1;
        let skipped = text[start..].char_indices().find(|(_, character)| {
            let is_reached = units >= column as usize;
            units += character.len_utf16();
            is_reached
        });
        Some(Self::around(text, start + skipped?.0))
    }
}
