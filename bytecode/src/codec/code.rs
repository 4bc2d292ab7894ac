//! The encoding of instructions, derived from the table.

use super::{Reader, Wire, Writer};
use crate::*;

/// An operand of the instruction with the index `at`.
pub(super) trait Operand: Sized {
    fn encode(&self, out: &mut Writer, at: u32);
    fn decode(input: &mut Reader, at: u32) -> Result<Self, Defect>;
}

impl<T: Wire> Operand for T {
    #[inline]
    fn encode(&self, out: &mut Writer, _at: u32) {
        self.write(out);
    }

    #[inline]
    fn decode(input: &mut Reader, _at: u32) -> Result<Self, Defect> {
        input.read()
    }
}

// A label is a distance. One in the wrong direction wraps around, and the verifier refuses it.
impl Operand for Label {
    fn encode(&self, out: &mut Writer, at: u32) {
        out.varint(self.0.wrapping_sub(at));
    }

    fn decode(input: &mut Reader, at: u32) -> Result<Self, Defect> {
        Ok(Self(at.wrapping_add(input.varint()?)))
    }
}

impl Operand for LoopLabel {
    fn encode(&self, out: &mut Writer, at: u32) {
        out.varint(at.wrapping_sub(self.0));
    }

    fn decode(input: &mut Reader, at: u32) -> Result<Self, Defect> {
        Ok(Self(at.wrapping_sub(input.varint()?)))
    }
}

macro_rules! lists {
    ($($list:ty),*) => {$(
        impl Operand for $list {
            fn encode(&self, out: &mut Writer, at: u32) {
                out.length(self.len());
                self.iter().for_each(|item| item.encode(out, at));
            }

            fn decode(input: &mut Reader, at: u32) -> Result<Self, Defect> {
                (0..input.count(1)?).map(|_| Operand::decode(input, at)).collect()
            }
        }
    )*};
}
lists!(Sources, Labels, Fields, SlotMap);

macro_rules! define_codec {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $operand:ident),* } [$flow:ident, $site:ident];)*) => {
        pub(super) fn encode_instruction(instruction: &Instruction, out: &mut Writer, at: u32) {
            instruction.opcode().write(out);
            match instruction {
                $(Instruction::$name { $($field),* } => { $($field.encode(out, at);)* })*
            }
        }

        pub(crate) fn decode_instruction(input: &mut Reader, at: u32) -> Result<Instruction, Defect> {
            Ok(match input.read()? {
                $(Opcode::$name => Instruction::$name { $($field: <$operand>::decode(input, at)?),* },)*
            })
        }
    };
}
crate::for_each_instruction!(define_codec);
