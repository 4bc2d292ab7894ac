//! The operations of the IR.

use std::num::NonZero;

use gbc_core::Kind;
use serde::{Deserialize, Serialize};

use super::{Rep, Type};
use crate::machine::Shared;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Int(i32),
    Float(u64),
    Bool(bool),
    /// The bits of a tagged value that is not a cell, or of a raw word.
    Bits(u64),
    /// A word of the link table.
    Link(u32),
    /// A link that holds the id of a cell. The id, which is no address, is an immediate if it is known.
    Id(u32, Option<NonZero<u32>>),
    /// A word of the table that all code shares.
    Shared(Shared),
    /// A parameter of the machine function, as [`Entry`](gbc_core::Entry) lists them.
    Parameter(Parameter),
    Phi,

    /// Argument `n` of the call, or undefined.
    Argument(u32),
    /// `(base [, index])`
    Load(Access),
    /// `(base [, index], value)`
    Store(Access),
    /// A store to a cell that nothing else refers to yet.
    Initialize(Access),
    /// A cell of this many bytes, which must be initialised before anything else is allocated.
    Allocate(u32),
    /// An allocation that has been removed. Only checkpoints refer to it.
    Virtual,
    /// `(base)`: an address this many bytes into a cell.
    Offset(i32),
    /// `(id)`
    CellWithId,
    /// `(owner, value)`: the write barrier.
    Barrier,

    IntOp(IntOp),
    /// Exits unless the exact result is an int32.
    Checked(IntOp),
    FloatOp(FloatOp),
    /// Exits unless the operand is an int32, or an unboxed double that holds one.
    ToInt,
    /// The operand is known to be an int32.
    AsInt,
    /// Exits unless the operand is a number.
    ToFloat,
    /// `ToInt32`. Exits unless the operand is a number.
    Truncate,
    UnsignedToFloat,
    /// Tests a condition here, and keeps the answer.
    Evaluate,
    /// `(condition, yes, no)`
    Select,

    // Conditions cost nothing until they are used, and are then tested in place.
    Is(Type),
    /// The operand is a cell of this kind.
    HasKind(Kind),
    Compare(Relation, Rep),
    /// `(id, ids…)`: the first is one of the others, which are constants.
    IsOneOf,
    /// Some bit is set in both operands.
    Intersects,
    Truthy,
    StrictEqual,
    Not,

    /// `(value, prototype)`: whether the prototype is in the value's chain. Exits at a proxy.
    Inherits,
    /// `(string)`: the address of its characters, after flattening it.
    Chars,

    /// Exits unless the condition has this value.
    Guard(bool),
    /// `(condition, value)`: a guard that, before it exits, tries to make the condition true by binding one of the
    /// cells of this choice to the value or its shape.
    Bind(u32),
    /// Counts down the code's budget, and exits when that is spent.
    Spend,
    /// Handles interrupts, and exits if that throws.
    Poll,
    /// `(target, operands…, list…)`
    Call(CallKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    Vm,
    Callee,
    This,
    Arguments,
    Count,
    NewTarget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    UShr,
    Min,
    Max,
    Clz,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Fround,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    Less,
    LessEqual,
    /// Unsigned.
    Below,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Width {
    I8,
    U8,
    I16,
    U16,
    I32,
    F32,
    F64,
    Tagged,
    Raw,
}

impl Width {
    pub fn rep(self) -> Rep {
        match self {
            Self::I8 | Self::U8 | Self::I16 | Self::U16 | Self::I32 => Rep::Int,
            Self::F32 | Self::F64 => Rep::Float,
            Self::Tagged => Rep::Tagged,
            Self::Raw => Rep::Raw,
        }
    }

    pub const fn bytes(self) -> i32 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::F64 | Self::Tagged | Self::Raw => 8,
        }
    }
}

/// A part of memory that a store to another part cannot change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    Immutable,
    /// Changes with no store that the graph can see.
    Volatile,
    Shape,
    /// The pointer to an object's out-of-line slots.
    Storage,
    /// The flags, data pointer and capacity of an array.
    Array,
    Length,
    Element,
    TypedElement,
    /// Properties and variables, which are also told apart by their offset.
    Slot,
    Variable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub region: Region,
    pub width: Width,
    pub offset: i32,
    /// The size of what an index counts.
    pub stride: u8,
    pub is_big_endian: bool,
}

impl Access {
    pub const fn new(region: Region, width: Width, offset: i32) -> Self {
        Self { region, width, offset, stride: width.bytes() as u8, is_big_endian: false }
    }

    pub fn writes(self) -> Writes {
        let by_offset = |first: u32, count: i32| first + (self.offset / 8 % count) as u32;
        Writes(match self.region {
            Region::Immutable | Region::Volatile => 0,
            Region::Slot => 1 << by_offset(8, 16),
            Region::Variable => 1 << by_offset(24, 8),
            region => 1 << region as u32,
        })
    }
}

/// A set of parts of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Writes(pub u32);

impl Writes {
    pub const NOTHING: Self = Self(0);
    pub const EVERYTHING: Self = Self(u32::MAX);

    pub fn region(region: Region) -> Self {
        Access::new(region, Width::Raw, 0).writes()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// It cannot fail.
    None,
    /// A zero result is an exception.
    Exception,
    /// It may also have invalidated this code, which then leaves with the result of the instruction.
    Validity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallKind {
    pub check: Check,
    pub writes: Writes,
    /// The operands go in registers. With `Some((place, count))`, the last `count` are stored in a list
    /// instead, whose address and length go at that place among the others.
    pub list: Option<(u8, u32)>,
    /// For a rare call with at most three operands: it saves the registers, so its caller need not.
    pub preserves: bool,
    /// It can be left out if its result is unused.
    pub is_removable: bool,
}

impl Op {
    pub fn is_constant(self) -> bool {
        matches!(
            self,
            Op::Int(_) | Op::Float(_) | Op::Bool(_) | Op::Bits(_) | Op::Link(_) | Op::Id(..) | Op::Shared(_)
        )
    }

    pub fn is_condition(self) -> bool {
        matches!(
            self,
            Op::Is(_)
                | Op::HasKind(_)
                | Op::Compare(..)
                | Op::IsOneOf
                | Op::Intersects
                | Op::Truthy
                | Op::StrictEqual
                | Op::Not
        )
    }

    /// Whether it must stay even if nothing uses its result. A conversion may be all that shows an operand
    /// to have no `valueOf` to call.
    pub fn is_required(self) -> bool {
        match self {
            Op::Call(kind) => !kind.is_removable,
            Op::Store(_) | Op::Initialize(_) | Op::Barrier | Op::Inherits => true,
            Op::Guard(_) | Op::Bind(_) | Op::Spend | Op::Poll => true,
            Op::ToInt | Op::ToFloat | Op::Truncate | Op::Checked(_) => true,
            _ => false,
        }
    }

    pub fn writes(self) -> Writes {
        match self {
            Op::Store(access) => access.writes(),
            Op::Call(kind) => kind.writes,
            _ => Writes::NOTHING,
        }
    }

    /// Whether a collection can happen in it. A condition can flatten a string wherever it is used.
    pub fn may_collect(self) -> bool {
        matches!(self, Op::Allocate(_) | Op::Call(_) | Op::Chars | Op::Poll)
    }
}
