//! Arbitrary instructions, derived from the table. Most operands are plausible, so that the code gets somewhere.

use gbc_bytecode::*;

use crate::Dice;

/// The registers that hold the parameters of the host's functions.
const ROLES: [(&[&str], &[u32]); 5] = [
    (&["lhs", "rhs", "key"], &[1, 2]),
    (&["object"], &[3, 4]),
    (&["iterable", "iterator", "args"], &[3, 4, 4, 5]),
    (&["coroutine"], &[5]),
    (&["callee", "new_target", "target"], &[6]),
];

/// Makes the operands of an instruction at one place of a function.
pub struct Maker<'m, 'd> {
    pub dice: &'m mut Dice<'d>,
    pub module: &'m Module,
    pub function: &'m Function,
    pub at: u32,
    /// The name of the operand in hand.
    pub operand: &'static str,
}

impl Maker<'_, '_> {
    pub fn make<T: Arbitrary>(&mut self) -> T {
        T::arbitrary(self)
    }

    fn register(&mut self) -> u32 {
        let role = ROLES.iter().find(|role| role.0.contains(&self.operand)).filter(|_| !self.dice.one_in(3));
        let registers = self.function.header.registers;
        match role {
            Some((_, usual)) => self.dice.pick(usual) % registers,
            None => self.dice.index(registers.min(12) as usize),
        }
    }

    fn list<T: Arbitrary, List: FromIterator<T>>(&mut self) -> List {
        (0..self.dice.pick(&[0, 1, 1, 2, 2, 3, 4, 5])).map(|_| self.make::<T>()).collect()
    }
}

pub trait Arbitrary {
    fn arbitrary(maker: &mut Maker) -> Self;
}

macro_rules! arbitrary {
    ($maker:ident; $($($operand:ty),+ => $body:expr;)*) => { $($(
        impl Arbitrary for $operand {
            fn arbitrary($maker: &mut Maker) -> Self {
                $body
            }
        }
    )+)* };
}

arbitrary! { it;
    In, Out, InOut => Self(it.register());
    Src => if it.dice.one_in(3) { Self::Constant(it.dice.index(it.function.constants.len())) } else { Self::Register(it.register()) };
    StringIndex, Name => Self(it.dice.index(it.module.strings.len()));
    ScopeIndex => Self(it.dice.index(it.module.scopes.len()));
    FunctionIndex => Self(it.dice.index(it.module.functions.len()));
    ImportIndex => Self(it.dice.index(it.module.plan.imports.len()));
    Label => Self((it.at + 1 + it.dice.index(5)).min(it.function.code.len() as u32));
    LoopLabel => Self(it.at.saturating_sub(it.dice.index(8)));
    Count => Self(it.dice.pick(&[0, 1, 2, 7, 255, 65_536, i32::MAX as u32, u32::MAX]));
    Int => Self(it.dice.pick(&[0, 1, -1, i32::MIN, i32::MAX]));
    Flag => it.dice.one_in(2);
    Variable, PrivateKey => Self { depth: it.dice.pick(&[0, 0, 0, 1, 1, 2]), slot: it.dice.pick(&[0, 0, 1, 1, 2, 3, 5, 8, 13]) };
    TypeName, Comparison, RuntimeOp, FunctionKind, SlotKind, BindingKind, Phase => it.dice.pick(Self::ALL);
    (Name, Src) => (it.make(), it.make());
    Option<u32> => it.dice.index(4).checked_sub(1);
    Sources => it.list::<Src, _>();
    Labels => it.list::<Label, _>();
    Fields => it.list::<(Name, Src), _>();
    SlotMap => it.list::<Option<u32>, _>();
}

macro_rules! define_maker {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $operand:ident),* } [$flow:ident, $site:ident];)*) => {
        impl Maker<'_, '_> {
            pub fn instruction(&mut self, opcode: Opcode) -> Instruction {
                match opcode {
                    $(Opcode::$name => Instruction::$name { $($field: self.named(stringify!($field))),* },)*
                }
            }

            /// The same instruction with some other operands.
            pub fn variant(&mut self, instruction: Instruction) -> Instruction {
                match instruction {
                    $(Instruction::$name { $($field),* } => Instruction::$name {
                        $($field: if self.dice.one_in(3) { self.named(stringify!($field)) } else { $field }),*
                    },)*
                }
            }

            fn named<T: Arbitrary>(&mut self, operand: &'static str) -> T {
                self.operand = operand;
                self.make()
            }
        }
    };
}
for_each_instruction!(define_maker);
