//! What the interpreter records in the head of an instruction.

use crate::{Kind, Value};

bitflags::bitflags! {
    /// The operands that arithmetic or a comparison has had. Arithmetic on int32s that gives an int32
    /// records nothing.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Seen: u8 {
        const INT = 1 << 0;
        const DOUBLE = 1 << 1;
        const STRING = 1 << 2;
        const BIGINT = 1 << 3;
        /// Undefined, null or a boolean.
        const ODDBALL = 1 << 4;
        /// An object or a symbol.
        const REFERENCE = 1 << 5;
        /// For an element access: a hole, or an index beyond the end.
        const MISSING = 1 << 6;
        /// For arithmetic: a result that was a double.
        const OVERFLOW = 1 << 6;
        /// For an element access: a number that is negative, fractional or beyond int32.
        const NOT_AN_INDEX = 1 << 7;
        /// For `===`: a string that is not interned.
        const UNINTERNED = 1 << 7;

        const NUMBER = Self::INT.bits() | Self::DOUBLE.bits();
    }
}

impl Seen {
    #[inline(always)]
    pub fn of(value: Value) -> Self {
        match value.as_cell().map(Kind::of) {
            Some(Kind::String) => Self::STRING,
            Some(Kind::BigInt) => Self::BIGINT,
            Some(_) => Self::REFERENCE,
            None if value.as_int().is_some() => Self::INT,
            None if value.is_number() => Self::DOUBLE,
            None => Self::ODDBALL,
        }
    }
}

bitflags::bitflags! {
    /// What an element access has been applied to with a numeric key. The low bits are the typed arrays.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Receivers: u16 {
        const TYPED_ARRAYS = (1 << 12) - 1;
        const ARRAY = 1 << 12;
        const ARGUMENTS = 1 << 13;
        const STRING = 1 << 14;
        const OTHER = 1 << 15;
    }
}

impl Receivers {
    #[inline]
    pub fn of(value: Value) -> Self {
        match value.as_cell().map(Kind::of) {
            Some(Kind::Array) => Self::ARRAY,
            Some(Kind::Arguments) => Self::ARGUMENTS,
            Some(Kind::String) => Self::STRING,
            Some(kind) if kind.is_typed_array() => {
                Self::from_bits_retain(1 << (kind as u8 - Kind::Int8Array as u8))
            }
            _ => Self::OTHER,
        }
    }

    /// The kinds of typed array among them.
    pub fn typed_arrays(self) -> impl Iterator<Item = Kind> {
        use Kind::*;
        let kinds = [
            Int8Array,
            Uint8Array,
            Uint8ClampedArray,
            Int16Array,
            Uint16Array,
            Int32Array,
            Uint32Array,
            Float16Array,
            Float32Array,
            Float64Array,
            BigInt64Array,
            BigUint64Array,
        ];
        (0..).zip(kinds).filter(move |(bit, _)| self.bits() & (1 << bit) != 0).map(|(_, kind)| kind)
    }
}
