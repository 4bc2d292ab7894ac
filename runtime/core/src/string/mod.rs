//! Operations on strings.

mod atoms;
mod builder;
mod chars;
pub mod slices;
mod utf8;

use std::cmp::Ordering;
use std::fmt;

pub(crate) use atoms::Atoms;
pub use builder::StringBuilder;
pub use chars::{Chars, Unit, is_whitespace};
pub use utf8::utf8_to_utf16;

use crate::{Completion, JsString, Termination, Thrown, Vm};

/// Shorter results are copied: they fit in a cell that is little larger than a rope or a view.
const MIN_SHARED_LENGTH: usize = 25;

impl Vm {
    /// Panics above [`JsString::MAX_LENGTH`]: use a [`StringBuilder`] for text whose size a script chooses.
    #[inline]
    pub fn string(&self, text: &str) -> JsString {
        if text.is_ascii() {
            self.string_from(Chars::Latin1(text.as_bytes()))
        } else {
            self.string_from(Chars::Utf16(&utf8_to_utf16(text.as_bytes())))
        }
    }

    /// Copies `chars`, as Latin-1 where they allow it.
    #[inline]
    pub fn string_from(&self, chars: Chars) -> JsString {
        match chars {
            Chars::Latin1([]) | Chars::Utf16([]) => self.empty_string(),
            Chars::Latin1(&[unit]) => self.unit_string(unit.into()),
            _ => chars.to_cell(self),
        }
    }

    #[inline]
    pub fn empty_string(&self) -> JsString {
        self.empty_string
    }

    /// The string of one code unit.
    #[inline]
    pub fn unit_string(&self, unit: u16) -> JsString {
        match self.unit_strings.get(usize::from(unit)).and_then(|known| known.get()) {
            Some(known) => known,
            None => self.new_unit_string(unit),
        }
    }

    #[inline(never)]
    fn new_unit_string(&self, unit: u16) -> JsString {
        let Ok(byte) = u8::try_from(unit) else { return JsString::build(self, 1, |out| out[0] = unit) };
        let string = self.intern(Chars::Latin1(&[byte]));
        self.unit_strings[usize::from(byte)].set(Some(string));
        string
    }

    /// Throws unless a string of `length` code units may be made.
    #[inline]
    pub fn check_string_length(&self, length: usize) -> Completion<()> {
        if length > JsString::MAX_LENGTH { Err(self.string_too_long()) } else { self.reserve_memory(length) }
    }

    #[cold]
    fn string_too_long(&self) -> Thrown {
        self.range_error("Invalid string length")
    }

    /// Joins the strings into one flat string.
    pub fn join(&self, parts: impl Iterator<Item = JsString> + Clone) -> Completion<JsString> {
        fn fill<U: Unit>(mut out: &mut [U], parts: impl Iterator<Item = JsString>) {
            for part in parts {
                let (here, rest) = out.split_at_mut(part.len());
                part.copy_to(here);
                out = rest;
            }
        }

        let (length, wide) =
            parts.clone().fold((0, false), |(sum, wide), part| (sum + part.len(), wide | part.is_wide()));
        self.check_string_length(length)?;
        Ok(if wide {
            JsString::build::<u16>(self, length, |out| fill(out, parts))
        } else {
            JsString::build::<u8>(self, length, |out| fill(out, parts))
        })
    }
}

impl JsString {
    #[inline]
    pub fn concat(self, vm: &Vm, right: Self) -> Completion<Self> {
        let length = self.len() + right.len();
        if self.is_empty() {
            Ok(right)
        } else if right.is_empty() {
            Ok(self)
        } else if length < MIN_SHARED_LENGTH {
            match (self.chars(), right.chars()) {
                (Chars::Latin1(left), Chars::Latin1(right)) => Ok(Self::flat(vm, [left, right])),
                _ => vm.join([self, right].into_iter()),
            }
        } else if length <= Self::MAX_LENGTH {
            // Flattening cannot fail, so a rope must fit under the memory limit as if it were flat.
            if length > vm.limit() {
                return Err(vm.terminate(Termination::OutOfMemory));
            }
            Ok(Self::rope(vm, self, right))
        } else {
            Err(vm.string_too_long())
        }
    }

    /// Panics unless `start <= end <= len`.
    #[inline]
    pub fn substring(self, vm: &Vm, start: usize, end: usize) -> Self {
        if end - start == self.len() {
            self
        } else if end - start == 1 {
            vm.unit_string(self.chars().at(start))
        } else if end - start < MIN_SHARED_LENGTH {
            vm.string_from(self.chars().slice(start..end))
        } else {
            self.view(start, end)
        }
    }

    #[inline]
    pub fn equals(self, other: Self) -> bool {
        if self == other {
            true
        } else if self.len() != other.len() || (self.is_interned() && other.is_interned()) {
            false
        } else {
            self.chars() == other.chars()
        }
    }

    /// Orders by code unit.
    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        self.chars().cmp(&other.chars())
    }

    /// Equal for equal strings within one VM.
    #[inline]
    pub fn hash_code(self, vm: &Vm) -> u32 {
        self.cached_hash(|| vm.atoms.hash(self.chars()))
    }
}

/// Lone surrogates become U+FFFD.
impl fmt::Display for JsString {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.chars().fmt(f)
    }
}
