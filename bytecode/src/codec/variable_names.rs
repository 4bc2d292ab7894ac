//! The names of variables, for error messages. Loading skips them, so any bytes decode to some table.

use super::{Reader, Writer};
use crate::{StringIndex, VariableName};

pub(super) fn encode_variable_names(names: &[VariableName], out: &mut Writer) {
    let mut previous = 0;
    for entry in names {
        out.varint(entry.instruction.wrapping_sub(previous));
        out.varint(entry.name.0);
        previous = entry.instruction;
    }
}

/// The table ends before the first entry that cannot be read, or whose name is not one of the `strings`.
pub(crate) fn decode_variable_names(blob: &[u8], strings: u32) -> impl Iterator<Item = VariableName> {
    let (mut input, mut instruction) = (Reader { rest: blob }, 0u32);
    let next = move || {
        instruction = instruction.saturating_add(input.varint().ok()?);
        let name = input.varint().ok().filter(|&name| name < strings)?;
        Some(VariableName { instruction, name: StringIndex(name) })
    };
    std::iter::from_fn(next).fuse()
}
