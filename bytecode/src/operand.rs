//! The types of instruction operands.

use smallvec::SmallVec;

/// The most registers that one function may have.
pub const MAX_REGISTERS: u32 = 1 << 20;
/// The most items in a list operand.
pub const MAX_LIST_LENGTH: usize = u16::MAX as usize;

macro_rules! index_operands {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);
    )*};
}

index_operands! {
    /// A register that is read.
    In;
    /// A register that is written.
    Out;
    /// A register that is read and written.
    InOut;
    /// An entry of the module's string table.
    StringIndex;
    /// An entry of the module's string table that names a property or variable, and is not an array index.
    Name;
    /// An entry of the module's scope table.
    ScopeIndex;
    /// An entry of the module's function table.
    FunctionIndex;
    /// An entry of the plan's import table.
    ImportIndex;
    /// The index of a later instruction.
    Label;
    /// The index of this or an earlier instruction.
    LoopLabel;
    /// An unsigned immediate.
    Count;
}

/// A signed immediate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Int(pub i32);

/// A boolean immediate.
pub type Flag = bool;

/// A register or an entry of the function's constant table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Src {
    Register(u32),
    Constant(u32),
}

/// A value slot of the scope that lies `depth` parents above the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub depth: u32,
    pub slot: u32,
}

/// A private-key slot of the scope that lies `depth` parents above the current one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PrivateKey {
    pub depth: u32,
    pub slot: u32,
}

pub type Sources = SmallVec<[Src; 3]>;
pub type Labels = Box<[Label]>;
pub type Fields = Box<[(Name, Src)]>;
/// For each parameter, the value slot that it lives in, or `None` if a later parameter has its name.
pub type SlotMap = Box<[Option<u32>]>;

/// Defines a fieldless enum whose numbers are part of the file format.
macro_rules! wire_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $number:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum $name {
            $($(#[$variant_doc])* $variant = $number,)*
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            #[inline]
            pub const fn from_number(number: u8) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use wire_enum;

wire_enum! {
    /// A result of `typeof`.
    TypeName {
        Undefined = 0,
        Object = 1,
        Boolean = 2,
        Number = 3,
        String = 4,
        Symbol = 5,
        BigInt = 6,
        Function = 7,
    }
}

wire_enum! {
    Comparison {
        StrictEqual = 0,
        LooseEqual = 1,
        Less = 2,
        LessEqual = 3,
        Greater = 4,
        GreaterEqual = 5,
    }
}

/// How an instruction uses one of its operands, for analyses that treat all instructions alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Read(u32),
    Write(u32),
    Branch(u32),
}

pub(crate) trait Uses {
    #[inline]
    fn uses(&self, _visit: &mut impl FnMut(Use)) {}

    #[inline]
    fn labels_mut(&mut self, _visit: &mut impl FnMut(&mut u32)) {}
}

macro_rules! no_uses {
    ($($operand:ty),*) => { $(impl Uses for $operand {})* };
}
no_uses!(StringIndex, Name, ScopeIndex, FunctionIndex, ImportIndex, Count, Int, Flag, Variable, PrivateKey);
no_uses!(TypeName, Comparison, SlotMap, crate::RuntimeOp);

impl Uses for In {
    fn uses(&self, visit: &mut impl FnMut(Use)) {
        visit(Use::Read(self.0));
    }
}

impl Uses for Out {
    fn uses(&self, visit: &mut impl FnMut(Use)) {
        visit(Use::Write(self.0));
    }
}

impl Uses for InOut {
    fn uses(&self, visit: &mut impl FnMut(Use)) {
        visit(Use::Read(self.0));
        visit(Use::Write(self.0));
    }
}

impl Uses for Src {
    fn uses(&self, visit: &mut impl FnMut(Use)) {
        if let Src::Register(register) = *self {
            visit(Use::Read(register));
        }
    }
}

impl Uses for Sources {
    fn uses(&self, visit: &mut impl FnMut(Use)) {
        self.iter().for_each(|source| source.uses(visit));
    }
}

impl Uses for Fields {
    fn uses(&self, visit: &mut impl FnMut(Use)) {
        self.iter().for_each(|(_, source)| source.uses(visit));
    }
}

macro_rules! label_uses {
    ($($label:ty),*) => {$(
        impl Uses for $label {
            fn uses(&self, visit: &mut impl FnMut(Use)) {
                visit(Use::Branch(self.0));
            }

            fn labels_mut(&mut self, visit: &mut impl FnMut(&mut u32)) {
                visit(&mut self.0);
            }
        }
    )*};
}
label_uses!(Label, LoopLabel);

impl Uses for Labels {
    fn uses(&self, visit: &mut impl FnMut(Use)) {
        self.iter().for_each(|label| label.uses(visit));
    }

    fn labels_mut(&mut self, visit: &mut impl FnMut(&mut u32)) {
        self.iter_mut().for_each(|label| label.labels_mut(visit));
    }
}
