//! NaN-boxed values and property keys.
//!
//! A cell pointer is stored as it is, an int32 has the top 15 bits set, and a double is offset by 2^49 so
//! that it falls between them. No value is zero, which leaves zero for [`Thrown`].

#![allow(unsafe_code)]

use std::num::NonZeroU64;

use gbc_heap::{Gc, Header, Reference, Trace, Tracer};

use crate::{BigInt, JsString, Kind, Object, Symbol};

/// An exception is pending in the VM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thrown;

pub type Completion<T = Value> = Result<T, Thrown>;

/// `==` compares bits: use [`Value::strictly_equals`] or [`Value::same_value`] for JavaScript's equalities.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(NonZeroU64, std::marker::PhantomData<Gc<Header>>);

#[derive(Clone, Copy)]
pub enum Unpacked {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(JsString),
    Symbol(Symbol),
    BigInt(BigInt),
    Object(Object),
}

impl Value {
    pub const INT_TAG: u64 = 0xfffe << 48;
    pub const DOUBLE_OFFSET: u64 = 1 << 49;
    pub const NOT_CELL_MASK: u64 = Self::INT_TAG | 2;
    /// The bit in which undefined differs from null.
    pub const UNDEFINED_BIT: u64 = 8;

    pub const NULL: Self = Self::immediate(2);
    pub const FALSE: Self = Self::immediate(6);
    pub const TRUE: Self = Self::immediate(7);
    pub const UNDEFINED: Self = Self::immediate(2 | Self::UNDEFINED_BIT);
    /// Marks a binding in its temporal dead zone. It acts as undefined if a script gets hold of it.
    pub const UNINITIALIZED: Self = Self::immediate(0x12);
    /// Marks an absent element. It never reaches a script.
    pub const HOLE: Self = Self::immediate(0x1a);
    pub const NAN: Self = Self::immediate(f64::NAN.to_bits() + Self::DOUBLE_OFFSET);

    #[inline(always)]
    const fn immediate(bits: u64) -> Self {
        // SAFETY: every caller passes a constant, a tagged int32, or a double whose NaNs are canonical and so do not
        // wrap around. None of these is zero or a pointer.
        unsafe { Self::from_bits(bits) }
    }

    /// # Safety
    /// `bits` must be those of a value, and of a live cell if they are a pointer.
    #[inline(always)]
    pub const unsafe fn from_bits(bits: u64) -> Self {
        // SAFETY: no value is zero.
        Self(unsafe { NonZeroU64::new_unchecked(bits) }, std::marker::PhantomData)
    }

    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    pub const fn int(value: i32) -> Self {
        Self::immediate(Self::INT_TAG | value as u32 as u64)
    }

    /// Keeps the double form even for a whole number. [`Value::number`] is the usual choice.
    #[inline(always)]
    pub const fn double(value: f64) -> Self {
        // A NaN with an arbitrary payload could look like an int32 or a pointer.
        if value.is_nan() { Self::NAN } else { Self::immediate(value.to_bits() + Self::DOUBLE_OFFSET) }
    }

    #[inline]
    pub const fn number(value: f64) -> Self {
        let int = value as i32;
        if (int as f64).to_bits() == value.to_bits() { Self::int(int) } else { Self::double(value) }
    }

    #[inline(always)]
    pub const fn boolean(value: bool) -> Self {
        Self::immediate(Self::FALSE.bits() | value as u64)
    }

    /// Wraps any cell, including those that scripts must never see.
    #[inline(always)]
    pub(crate) fn from_cell(cell: Gc<Header>) -> Self {
        // SAFETY: the pointer is to a live cell.
        unsafe { Self::from_bits(cell.address() as u64) }
    }

    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self == Self::UNDEFINED
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    #[inline(always)]
    pub fn is_nullish(self) -> bool {
        self.bits() & !Self::UNDEFINED_BIT == Self::NULL.bits()
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.bits() & Self::INT_TAG != 0
    }

    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        (self.bits() & !1 == Self::FALSE.bits()).then_some(self == Self::TRUE)
    }

    /// Only the int32 form: a double that holds a whole number gives `None`.
    #[inline(always)]
    pub fn as_int(self) -> Option<i32> {
        (self.bits() >= Self::INT_TAG).then_some(self.bits() as i32)
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        match self.as_int() {
            Some(int) => Some(int.into()),
            None => self.is_number().then(|| f64::from_bits(self.bits().wrapping_sub(Self::DOUBLE_OFFSET))),
        }
    }

    #[inline(always)]
    pub fn as_cell(self) -> Option<Gc<Header>> {
        // SAFETY: an untagged value is a pointer to a live cell.
        (self.bits() & Self::NOT_CELL_MASK == 0).then(|| unsafe { Gc::from_address(self.bits() as usize) })
    }

    #[inline(always)]
    pub fn is_object(self) -> bool {
        self.as_object().is_some()
    }

    #[inline(always)]
    pub fn is_string(self) -> bool {
        self.as_string().is_some()
    }

    #[inline(always)]
    pub fn is_callable(self) -> bool {
        self.as_cell().is_some_and(|cell| cell.kind >= Kind::FIRST_CALLABLE)
    }

    #[inline]
    pub fn unpack(self) -> Unpacked {
        if let Some(number) = self.as_number() {
            Unpacked::Number(number)
        } else if let Some(string) = self.as_string() {
            Unpacked::String(string)
        } else if let Some(object) = self.as_object() {
            Unpacked::Object(object)
        } else if let Some(boolean) = self.as_boolean() {
            Unpacked::Boolean(boolean)
        } else if let Some(symbol) = self.as_symbol() {
            Unpacked::Symbol(symbol)
        } else if let Some(bigint) = self.as_bigint() {
            Unpacked::BigInt(bigint)
        } else if self.is_null() {
            Unpacked::Null
        } else {
            Unpacked::Undefined
        }
    }
}

impl Default for Value {
    #[inline(always)]
    fn default() -> Self {
        Self::UNDEFINED
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.describe())
    }
}

impl Reference for Value {
    #[inline(always)]
    fn cell(self) -> Option<Gc<Header>> {
        self.as_cell()
    }
}

impl Trace for Value {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        if let Some(cell) = self.as_cell() {
            tracer.visit(cell);
        }
    }
}

macro_rules! values_from {
    ($($type:ty => $convert:expr;)*) => {$(
        impl From<$type> for Value {
            #[inline(always)]
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

values_from! {
    bool => Value::boolean;
    i32 => Value::int;
    f64 => Value::number;
    u32 => |value| Value::from(u64::from(value));
    usize => |value| Value::from(value as u64);
    u64 => |value| i32::try_from(value).map_or_else(|_| Value::double(value as f64), Value::int);
    i64 => |value| i32::try_from(value).map_or_else(|_| Value::double(value as f64), Value::int);
}

/// A property key: an array index, an interned string that is not one, or a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Key(Value);

impl Key {
    pub const MAX_INDEX: u32 = u32::MAX - 1;

    /// `index` must be at most [`Key::MAX_INDEX`]; `vm.integer_key` takes any integer.
    #[inline(always)]
    pub fn index(index: u32) -> Self {
        debug_assert!(index <= Self::MAX_INDEX);
        Self(Value::int(index as i32))
    }

    #[inline(always)]
    pub fn as_index(self) -> Option<u32> {
        self.0.as_int().map(|index| index as u32)
    }

    /// The name, unless the key is an index or a symbol.
    #[inline]
    pub fn as_string(self) -> Option<JsString> {
        self.0.as_string()
    }

    #[inline]
    pub fn as_symbol(self) -> Option<Symbol> {
        self.0.as_symbol()
    }

    /// The cell must be a symbol, or an interned string that is not an index.
    #[inline(always)]
    pub(crate) fn from_cell(cell: Gc<Header>) -> Self {
        Self(Value::from_cell(cell))
    }

    /// Identifies a key that is not an index. It is never zero, which would match an emptied entry of a shared cache.
    #[inline(always)]
    pub fn id(self) -> u32 {
        self.0.as_cell().map_or(1, Gc::id)
    }
}

impl Reference for Key {
    #[inline(always)]
    fn cell(self) -> Option<Gc<Header>> {
        self.0.as_cell()
    }
}

impl Trace for Key {
    #[inline(always)]
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

/// What a [`List`](crate::List) can hold.
pub trait Item: Copy {
    #[doc(hidden)]
    fn pack(self) -> Value;

    /// # Safety
    /// `value` must come from `pack` of this type.
    #[doc(hidden)]
    unsafe fn unpack(value: Value) -> Self;
}

impl Item for Value {
    #[inline(always)]
    fn pack(self) -> Value {
        self
    }

    #[inline(always)]
    unsafe fn unpack(value: Value) -> Self {
        value
    }
}

impl Item for Key {
    #[inline(always)]
    fn pack(self) -> Value {
        self.0
    }

    #[inline(always)]
    unsafe fn unpack(value: Value) -> Self {
        Self(value)
    }
}

impl<T: gbc_heap::CellType> Item for Gc<T> {
    #[inline(always)]
    fn pack(self) -> Value {
        Value::from_cell(self.erase())
    }

    #[inline(always)]
    unsafe fn unpack(value: Value) -> Self {
        // SAFETY: the caller's contract.
        unsafe { Gc::from_address(value.bits() as usize) }
    }
}
