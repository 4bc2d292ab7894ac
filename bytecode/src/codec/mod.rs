//! The wire format, which `docs/format.md` describes.

mod canonical;
mod code;
pub(crate) mod header;
mod positions;
mod tables;
mod variable_names;
mod wire;

pub(crate) use code::decode_instruction;
pub use code::{CodeReader, Scalar};
pub use header::{FORMAT_VERSION, seal};
pub(crate) use positions::decode_positions;
pub(crate) use tables::{CANONICAL_NAN, read_text};
pub(crate) use variable_names::decode_variable_names;
pub(crate) use wire::{Reader, Wire, Writer};

use crate::{Function, Module};

/// The size of the largest artifact that is loaded. Every offset fits a `u32` and a 32-bit `isize`.
pub const MAX_ARTIFACT_BYTES: usize = 512 << 20;
/// The most entries in a table, or instructions in a function. A decoded table fits a 32-bit address space.
pub const MAX_TABLE_LENGTH: u32 = 1 << 24;

/// The tag of the optional section that holds the source text.
pub(crate) const SOURCE_TEXT_SECTION: u32 = 0;
/// The tag of the optional section that says where each body ends.
pub(crate) const BODY_INDEX_SECTION: u32 = 1;
/// A module with fewer functions gains nothing from that index.
const INDEXED_FUNCTIONS: usize = 8;

/// Writes an artifact. The module is not checked: one that breaks a rule gives bytes that do not load.
pub fn encode(module: &Module) -> Vec<u8> {
    let mut out = Writer::default();
    header::write(&mut out);
    module.profile.write(&mut out);
    module.goal.write(&mut out);
    out.blob(module.source_path.as_bytes());
    let (mut bodies, mut side_table, mut index) = (Writer::default(), Writer::default(), Vec::new());
    for function in &module.functions {
        encode_body(function, &mut bodies, &mut side_table);
        index.extend((bodies.bytes.len() as u32).to_le_bytes());
    }
    let sections = [
        module.source_text.as_ref().map(|text| (SOURCE_TEXT_SECTION, text.as_bytes())),
        (module.functions.len() >= INDEXED_FUNCTIONS).then_some((BODY_INDEX_SECTION, &index[..])),
    ];
    out.length(sections.iter().flatten().count());
    for (tag, content) in sections.into_iter().flatten() {
        out.varint(tag);
        out.blob(content);
    }
    module.strings.write(&mut out);
    module.scopes.write(&mut out);
    out.length(module.functions.len());
    for function in &module.functions {
        function.header.write(&mut out);
    }
    module.plan.write(&mut out);
    out.raw(&bodies.bytes);
    seal(&mut out.bytes);
    out.bytes
}

fn encode_body(function: &Function, out: &mut Writer, side_table: &mut Writer) {
    function.constants.write(out);
    function.handlers.write(out);
    out.length(function.code.len());
    for (at, instruction) in (0..).zip(&function.code) {
        code::encode_instruction(instruction, out, at);
    }
    side_table.bytes.clear();
    positions::encode_positions(&function.positions, side_table);
    out.blob(&side_table.bytes);
    side_table.bytes.clear();
    variable_names::encode_variable_names(&function.variable_names, side_table);
    out.blob(&side_table.bytes);
}
