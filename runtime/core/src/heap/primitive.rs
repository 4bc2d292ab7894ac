//! Symbol and BigInt cells.

use gbc_heap::{CellType, Gc, Header, Heap, Trace, Tracer};

use super::{JsString, Kind, Scope};
use crate::Key;

const PRIVATE: u8 = 1 << 0;
const REGISTERED: u8 = 1 << 1;

#[repr(C)]
pub struct SymbolCell {
    header: Header,
    description: Option<JsString>,
    /// The scope that declares a private name, which holds its class.
    declared_in: Option<Scope>,
}

// SAFETY: it is `repr(C)` and starts with a header.
unsafe impl CellType for SymbolCell {}

handle!(Symbol(SymbolCell));
value_conversions!(Symbol, as_symbol, |kind| kind == Kind::Symbol as u8);

impl Symbol {
    fn allocate(heap: &Heap, flags: u8, description: Option<JsString>, declared_in: Option<Scope>) -> Self {
        let header = Header::new(Kind::SYMBOL_SHAPE, Kind::Symbol as u8, flags);
        // SAFETY: the cell holds nothing beyond its fields.
        Self(unsafe {
            heap.allocate(size_of::<SymbolCell>(), SymbolCell { header, description, declared_in })
        })
    }

    pub fn new(heap: &Heap, description: Option<JsString>) -> Self {
        Self::allocate(heap, 0, description, None)
    }

    /// A symbol for the registry of `Symbol.for`.
    pub fn new_registered(heap: &Heap, description: JsString) -> Self {
        Self::allocate(heap, REGISTERED, Some(description), None)
    }

    /// A key that reflection and proxies never see.
    pub fn new_private(heap: &Heap, description: Option<JsString>, declared_in: Option<Scope>) -> Self {
        Self::allocate(heap, PRIVATE, description, declared_in)
    }

    pub fn description(self) -> Option<JsString> {
        self.0.description
    }

    #[inline]
    pub fn is_private(self) -> bool {
        self.0.header.flags.get() & PRIVATE != 0
    }

    pub fn is_registered(self) -> bool {
        self.0.header.flags.get() & REGISTERED != 0
    }

    pub(super) fn trace_contents(self, tracer: &mut Tracer) {
        (self.0.description, self.0.declared_in).trace(tracer);
    }
}

impl From<Symbol> for Key {
    #[inline(always)]
    fn from(symbol: Symbol) -> Self {
        Key::from_cell(symbol.0.erase())
    }
}

/// Followed by the limbs of the magnitude.
#[repr(C)]
pub struct BigIntCell {
    header: Header,
    pub(super) length: u32,
    negative: bool,
}

// SAFETY: it is `repr(C)` and starts with a header.
unsafe impl CellType for BigIntCell {}

handle! {
    /// `==` compares identity: see [`BigInt::compare`].
    BigInt(BigIntCell)
}
value_conversions!(BigInt, as_bigint, |kind| kind == Kind::BigInt as u8);

impl BigInt {
    /// `limbs` is the magnitude, least significant first. High zeros are dropped.
    #[inline(always)]
    pub fn from_limbs(heap: &Heap, negative: bool, limbs: &[u64]) -> Self {
        let length = limbs.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1);
        // A few limbs are copied whole, since the caller's size is often a constant.
        let limbs = if limbs.len() <= 18 { limbs } else { &limbs[..length] };
        let header = Header::new(Kind::BIGINT_SHAPE, Kind::BigInt as u8, 0);
        let length = u32::try_from(length).expect("the size of a BigInt is checked before it is computed");
        let cell = BigIntCell { header, length, negative: negative && length > 0 };
        // SAFETY: the cell has room for the limbs, which tracing does not read.
        unsafe {
            let cell = heap.allocate(size_of::<BigIntCell>() + size_of_val(limbs), cell);
            Self::start(cell).copy_from_nonoverlapping(limbs.as_ptr(), limbs.len());
            Self(cell)
        }
    }

    fn start(cell: Gc<BigIntCell>) -> *mut u64 {
        (cell.address() + size_of::<BigIntCell>()) as *mut u64
    }

    /// The magnitude, least significant first, with no high zeros.
    #[inline]
    pub fn limbs(&self) -> &[u64] {
        // SAFETY: `from_limbs` wrote this many limbs, and they never change.
        unsafe { std::slice::from_raw_parts(Self::start(self.0), self.0.length as usize) }
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.0.negative
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.0.length == 0
    }
}
