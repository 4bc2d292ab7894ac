//! The decoded form of an instruction.

use crate::RuntimeOp;
use crate::operand::*;

macro_rules! continues {
    (next) => {
        true
    };
    (ends) => {
        false
    };
}

macro_rules! define_instructions {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $operand:ident),* } [$flow:ident, $site:ident];)*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Instruction {
            $($(#[$doc])* $name { $($field: $operand),* },)*
        }

        wire_enum! {
            Opcode { $($name = $number,)* }
        }

        impl Opcode {
            /// Whether control can reach the following instruction.
            pub const fn continues(self) -> bool {
                match self {
                    $(Self::$name => continues!($flow),)*
                }
            }
        }

        impl Instruction {
            pub const fn opcode(&self) -> Opcode {
                match self {
                    $(Self::$name { .. } => Opcode::$name,)*
                }
            }

            /// Reports each register and label operand, in table order.
            #[inline]
            pub fn uses(&self, mut visit: impl FnMut(Use)) {
                match self {
                    $(Self::$name { $($field),* } => { $($field.uses(&mut visit);)* })*
                }
            }

            /// Lets a compiler replace its symbolic labels with instruction indexes.
            #[inline]
            pub fn labels_mut(&mut self, mut visit: impl FnMut(&mut u32)) {
                match self {
                    $(Self::$name { $($field),* } => { $($field.labels_mut(&mut visit);)* })*
                }
            }
        }
    };
}
crate::for_each_instruction!(define_instructions);

impl Instruction {
    /// The register that it copies, calls, iterates or uses a property of.
    #[inline]
    pub fn subject(&self) -> Option<u32> {
        use Instruction::*;
        match self {
            GetProp { object, .. }
            | SetProp { object, .. }
            | GetElem { object, .. }
            | SetElem { object, .. } => Some(object.0),
            Call { callee, .. }
            | Construct { callee, .. }
            | CallSpread { callee, .. }
            | ConstructSpread { callee, .. }
            | CallEval { callee, .. } => Some(callee.0),
            IterOpen { iterable, .. } => Some(iterable.0),
            Move { src: Src::Register(register), .. } => Some(*register),
            Runtime { op: RuntimeOp::ArraySpread, args, .. } => match args.get(1)? {
                Src::Register(register) => Some(*register),
                Src::Constant(_) => None,
            },
            _ => None,
        }
    }
}
