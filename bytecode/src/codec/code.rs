//! The encoding of instructions, derived from the table.

use super::{Reader, Wire, Writer};
use crate::verified::verified;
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

/// Reads verified code one operand at a time, for a reader that has no use for whole instructions.
pub struct CodeReader<'a> {
    input: Reader<'a>,
    /// The index of the instruction whose opcode was read last.
    at: u32,
    count: u32,
}

/// An operand that is not a list, or an item of a list.
pub trait Scalar: Sized {
    /// Panics, or gives nonsense, unless the instruction table puts one of these next.
    fn read(code: &mut CodeReader) -> Self;
}

macro_rules! scalars {
    ($($scalar:ty),*) => {$(
        impl Scalar for $scalar {
            #[inline(always)]
            fn read(code: &mut CodeReader) -> Self {
                verified(Self::decode(&mut code.input, code.at))
            }
        }
    )*};
}
scalars!(
    In,
    Out,
    InOut,
    Src,
    StringIndex,
    Name,
    ScopeIndex,
    FunctionIndex,
    ImportIndex,
    Label,
    LoopLabel,
    Count
);
scalars!(Int, Flag, Variable, PrivateKey, TypeName, Comparison, RuntimeOp, Option<u32>);

impl<'a> CodeReader<'a> {
    pub(crate) fn new(mut input: Reader<'a>) -> Self {
        Self { count: verified(input.varint()), input, at: u32::MAX }
    }

    /// Starts the next instruction, once every operand of the last has been read.
    #[inline(always)]
    pub fn opcode(&mut self) -> Option<Opcode> {
        self.at = self.at.wrapping_add(1);
        (self.at < self.count).then(|| verified(self.input.read()))
    }

    #[inline(always)]
    pub fn list_length(&mut self) -> u32 {
        verified(self.input.varint())
    }
}
