//! What each cell is.

use gbc_heap::{Gc, Header};

/// The order matters: objects follow everything else, and callable objects come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Kind {
    Leaf = gbc_heap::KIND_LEAF,
    Managed = gbc_heap::KIND_MANAGED,
    /// The out-of-line slots or elements of an object.
    Values,
    /// A list, or the indexed properties of an object that has no room for them.
    Elements,
    Scope,
    Symbol,
    String,
    BigInt,

    Ordinary,
    /// An ordinary object with an `[[ErrorData]]` slot.
    Error,
    Array,
    /// An `arguments` object that aliases no parameter.
    Arguments,
    /// An ordinary object that carries [`ObjectData`](crate::ObjectData), as all later kinds but `Closure` do.
    Data,
    /// Its [`Exotic`](crate::Exotic) methods handle index keys, and list its keys.
    IndexExotic,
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
    /// Its [`Exotic`](crate::Exotic) methods handle everything.
    Exotic,

    CallableExotic,
    Native,
    Closure,
}

gbc_heap::untraced!(Kind);

impl Kind {
    pub const FIRST_OBJECT: u8 = Self::Ordinary as u8;
    pub const FIRST_CALLABLE: u8 = Self::CallableExotic as u8;

    /// The header words of primitives, which inline caches treat as shapes. No cell has so low an id.
    pub const STRING_SHAPE: u32 = 1;
    pub const SYMBOL_SHAPE: u32 = 2;
    pub const BIGINT_SHAPE: u32 = 3;
    pub const NUMBER_SHAPE: u32 = 4;
    /// The shape in an empty cache, which no value has.
    pub const NO_SHAPE: u32 = 5;

    #[inline(always)]
    pub fn of(cell: Gc<Header>) -> Self {
        // SAFETY: every header is made from a `Kind`.
        unsafe { std::mem::transmute::<u8, Self>(cell.kind) }
    }

    #[inline(always)]
    pub fn is_typed_array(self) -> bool {
        (Self::Int8Array..=Self::BigUint64Array).contains(&self)
    }

    #[inline(always)]
    pub fn is_fully_exotic(self) -> bool {
        matches!(self, Self::Exotic | Self::CallableExotic)
    }

    #[inline(always)]
    pub fn has_data(self) -> bool {
        (Self::Data..=Self::Native).contains(&self)
    }

    /// The size in bytes of an element of a typed array of this kind.
    #[inline]
    pub fn element_size(self) -> usize {
        match self {
            Self::Int16Array | Self::Uint16Array | Self::Float16Array => 2,
            Self::Int32Array | Self::Uint32Array | Self::Float32Array => 4,
            Self::Float64Array | Self::BigInt64Array | Self::BigUint64Array => 8,
            _ => 1,
        }
    }

    pub fn holds_bigints(self) -> bool {
        matches!(self, Self::BigInt64Array | Self::BigUint64Array)
    }
}
