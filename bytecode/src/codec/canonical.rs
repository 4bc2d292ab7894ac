//! The code of one function, encoded without reference to the tables of its module.

use super::code::Operand;
use super::{Wire, Writer};
use crate::*;

macro_rules! operand {
    (Name, $operand:ident, $module:ident, $out:ident, $at:ident) => {
        $module.write_text(StringIndex($operand.0), $out)
    };
    (StringIndex, $operand:ident, $module:ident, $out:ident, $at:ident) => {
        $module.write_text(*$operand, $out)
    };
    (FunctionIndex, $operand:ident, $module:ident, $out:ident, $at:ident) => {
        _ = $operand
    };
    (ScopeIndex, $operand:ident, $module:ident, $out:ident, $at:ident) => {{
        let slots = $module.scope(*$operand).slots;
        $out.length(slots.len());
        slots.iter().for_each(|slot| slot.kind.write($out));
    }};
    (Fields, $operand:ident, $module:ident, $out:ident, $at:ident) => {{
        $out.length($operand.len());
        for (name, value) in $operand.iter() {
            $module.write_text(StringIndex(name.0), $out);
            value.write($out);
        }
    }};
    ($other:ident, $operand:ident, $module:ident, $out:ident, $at:ident) => {
        $operand.encode($out, $at)
    };
}

macro_rules! define_canonical {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $operand:ident),* } [$flow:ident, $site:ident];)*) => {
        fn write_instruction(module: &VerifiedModule, instruction: &Instruction, out: &mut Writer, at: u32) {
            instruction.opcode().write(out);
            match instruction {
                $(Instruction::$name { $($field),* } => { $(operand!($operand, $field, module, out, at);)* })*
            }
        }
    };
}
crate::for_each_instruction!(define_canonical);

impl VerifiedModule {
    fn write_text(&self, index: StringIndex, out: &mut Writer) {
        out.bytes.extend_from_slice(self.encoded_string(index));
    }

    /// Bytes that are equal for two functions, of any modules, exactly if they have the same name and do the
    /// same. The functions that they create and the scopes around them are left out.
    pub fn canonical_code(&self, function: FunctionIndex) -> Vec<u8> {
        let (header, code) = (self.function_header(function), self.instructions(function));
        let out = &mut Writer { bytes: Vec::with_capacity(code.len() * 10 + 64) };
        self.write_text(header.name, out);
        [header.kind as u32, header.flags.bits().into(), header.parameters, header.registers]
            .into_iter()
            .for_each(|number| out.varint(number));
        out.length(code.len());
        (0..).zip(code).for_each(|(at, instruction)| write_instruction(self, &instruction, out, at));
        let constants = self.constants(function);
        out.length(constants.len());
        for constant in constants {
            if let Constant::String(index) = constant {
                Constant::String(StringIndex(0)).write(out);
                self.write_text(index, out);
            } else {
                constant.write(out);
            }
        }
        for handler in self.handlers(function) {
            Handler { scope: None, ..handler }.write(out);
        }
        std::mem::take(&mut out.bytes)
    }
}
