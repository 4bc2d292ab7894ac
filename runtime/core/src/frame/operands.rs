//! The layout of each instruction in a [`Stream`](super::Stream): a head word, its cache, and one word for
//! each operand, with names, constants and scopes already resolved.

use std::cell::Cell;
use std::mem::offset_of;

use gbc_bytecode::{self as wire, CodeReader, Scalar};

use super::stream::Packer;
use crate::cache::{CallSite, PropertySite};
use crate::{Id, Key, ScopeInfo, Value};

/// A register of the function that the stream belongs to.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Register(pub(super) u32);

impl Register {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A register, or the id of a word in the heap that holds a value.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Source(pub(super) u32);

/// How many words away an instruction's target is.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Target(pub(super) i32);

/// A slot in the scope chain.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Place {
    pub(super) depth: u32,
    pub(super) slot: u32,
}

impl Place {
    #[inline(always)]
    pub fn slot(self) -> u32 {
        self.slot
    }
}

/// A one-byte operand in a word of its own.
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub struct Small<T>(pub T);

/// A cell that the stream keeps alive.
#[repr(transparent)]
pub struct Resolved<T>(Id<T>);

impl<T: crate::Item> Resolved<T> {
    #[inline(always)]
    pub fn get(&self, vm: &crate::Vm) -> T {
        // SAFETY: packing put a cell of this type here.
        unsafe { self.0.get_unchecked(vm) }
    }
}

/// The start of the items that follow an instruction. Their number is in its head.
#[repr(C)]
pub struct Items<T>(pub(super) [T; 0]);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct FieldItem {
    pub name: u32,
    pub value: Source,
}

pub trait Operand {
    type Packed;
    #[doc(hidden)]
    fn pack(code: &mut CodeReader, packer: &mut Packer);
}

macro_rules! operands {
    ($($($wire:ident)|+ => $packed:ty, |$operand:ident, $packer:ident| $pack:expr;)*) => {$($(
        impl Operand for wire::$wire {
            type Packed = $packed;

            #[inline(always)]
            fn pack(code: &mut CodeReader, $packer: &mut Packer) {
                let $operand = Self::read(code);
                $pack
            }
        }
    )+)*};
}

operands! {
    In | Out | InOut => Register, |register, packer| packer.word(register.0);
    Src => Source, |source, packer| packer.source(source);
    ImportIndex => Import, |import, packer| packer.import(import.0);
    Label | LoopLabel => Target, |label, packer| packer.label(label.0);
    Count | StringIndex | FunctionIndex => u32, |number, packer| packer.word(number.0);
    Int => i32, |int, packer| packer.word(int.0 as u32);
    Flag | TypeName | Comparison | RuntimeOp => Small<Self>, |small, packer| packer.word(u32::from_ne_bytes([small as u8, 0, 0, 0]));
    Name => Resolved<Key>, |name, packer| packer.name(name);
    ScopeIndex => Resolved<ScopeInfo>, |scope, packer| packer.scope(scope);
    Variable | PrivateKey => Place, |place, packer| [place.depth, place.slot].into_iter().for_each(|word| packer.word(word));
}

macro_rules! lists {
    ($($wire:ident => $item:ty, |$code:ident, $packer:ident| $pack:expr;)*) => {$(
        impl Operand for wire::$wire {
            type Packed = Items<$item>;

            #[inline(always)]
            fn pack($code: &mut CodeReader, $packer: &mut Packer) {
                let length = $code.list_length();
                $packer.list_length(length);
                (0..length).for_each(|_| $pack);
            }
        }
    )*};
}

lists! {
    Sources => Source, |code, packer| wire::Src::pack(code, packer);
    Labels => Target, |code, packer| wire::Label::pack(code, packer);
    SlotMap => u32, |code, packer| packer.word(Option::read(code).unwrap_or(u32::MAX));
    Fields => FieldItem, |code, packer| {
        packer.word(wire::Name::read(code).0);
        wire::Src::pack(code, packer);
    };
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Import {
    pub binding: Source,
    pub index: u32,
}

/// Holds a cell that is made when the instruction first runs.
pub type CellSite = Cell<Id<Value>>;

macro_rules! site_type {
    (none) => {
        ()
    };
    (element) => {
        ()
    };
    (cell) => {
        CellSite
    };
    (call) => {
        CallSite
    };
    (property) => {
        PropertySite
    };
}

macro_rules! define_layouts {
    ($($(#[$doc:meta])* $number:literal $name:ident { $($field:ident: $operand:ident),* } [$flow:ident, $site:ident];)*) => {
        $(
            #[repr(C, align(4))]
            pub struct $name {
                pub site: site_type!($site),
                $(pub $field: <wire::$operand as Operand>::Packed,)*
            }
        )*

        /// An instruction in place. The last variants are specialised forms, which no file can hold.
        #[repr(u8)]
        pub enum Op {
            $($name($name) = $number,)*
            JumpStrictEqual(JumpCompare) = Quick::JumpStrictEqual as u8,
            JumpLess(JumpCompare) = Quick::JumpLess as u8,
            GetLocalScoped(GetScoped) = Quick::GetLocalScoped as u8,
            /// `SetScoped` of a variable that is known to be reassigned.
            Reassign(SetScoped) = Quick::Reassign as u8,
            /// `Return` in a VM that is profiled.
            SampledReturn(Return) = Quick::SampledReturn as u8,
        }

        #[inline(always)]
        pub(super) fn pack(opcode: wire::Opcode, code: &mut CodeReader, packer: &mut Packer) {
            match opcode {
                $(wire::Opcode::$name => {
                    packer.head($number);
                    packer.$site();
                    $(wire::$operand::pack(code, packer);)*
                })*
            }
        }
    };
}
gbc_bytecode::for_each_instruction!(define_layouts);

#[derive(Clone, Copy)]
pub(super) enum Quick {
    JumpStrictEqual = 0xa0,
    JumpLess,
    GetLocalScoped,
    Reassign,
    SampledReturn,
}

impl Quick {
    /// The specialised form that an instruction starts with. `words` are those after its head.
    #[inline(always)]
    pub(super) fn of(opcode: wire::Opcode, words: &[u32], is_profiled: bool) -> Option<Self> {
        let word = |offset: usize| words[offset / 4];
        let compares = |how| word(offset_of!(JumpCompare, comparison)).to_ne_bytes()[0] == how as u8;
        match opcode {
            wire::Opcode::JumpCompare if compares(wire::Comparison::StrictEqual) => {
                Some(Self::JumpStrictEqual)
            }
            wire::Opcode::JumpCompare if compares(wire::Comparison::Less) => Some(Self::JumpLess),
            wire::Opcode::GetScoped if word(offset_of!(GetScoped, variable.depth)) == 0 => {
                Some(Self::GetLocalScoped)
            }
            wire::Opcode::Return if is_profiled => Some(Self::SampledReturn),
            _ => None,
        }
    }
}
