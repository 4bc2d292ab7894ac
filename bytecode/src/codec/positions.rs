//! Line tables. Loading skips them, so any bytes decode to some table.

use super::{Reader, Writer};
use crate::{Defect, Position};

const ORIGIN: Position = Position { instruction: 0, line: 1, column: 1 };

pub(super) fn encode_positions(positions: &[Position], out: &mut Writer) {
    let mut previous = ORIGIN;
    for &position in positions {
        out.varint(position.instruction.wrapping_sub(previous.instruction));
        out.signed(position.line.wrapping_sub(previous.line) as i32);
        out.signed(position.column.wrapping_sub(previous.column) as i32);
        previous = position;
    }
}

/// The table ends before the first entry that cannot be read.
pub(crate) fn decode_positions(blob: &[u8]) -> impl Iterator<Item = Position> {
    let mut input = Reader { rest: blob };
    std::iter::successors(Some(ORIGIN), move |previous| next_position(&mut input, previous).ok()).skip(1)
}

fn next_position(input: &mut Reader, previous: &Position) -> Result<Position, Defect> {
    Ok(Position {
        instruction: previous.instruction.saturating_add(input.varint()?),
        line: previous.line.wrapping_add_signed(input.signed()?).max(1),
        column: previous.column.wrapping_add_signed(input.signed()?).max(1),
    })
}
