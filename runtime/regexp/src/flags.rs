//! The flags that follow a pattern.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::SyntaxError;

/// The flags of a regular expression. They print in the order of `RegExp.prototype.flags`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags(u8);

bitflags::bitflags! {
    impl Flags: u8 {
        /// `d`
        const HAS_INDICES = 1 << 0;
        /// `g`
        const GLOBAL = 1 << 1;
        /// `i`
        const IGNORE_CASE = 1 << 2;
        /// `m`
        const MULTILINE = 1 << 3;
        /// `s`
        const DOT_ALL = 1 << 4;
        /// `u`
        const UNICODE = 1 << 5;
        /// `v`
        const UNICODE_SETS = 1 << 6;
        /// `y`
        const STICKY = 1 << 7;
    }
}

/// The letter of each flag, by bit number.
const LETTERS: [u8; 8] = *b"dgimsuvy";

impl Flags {
    /// Reads flags from UTF-16 code units.
    pub fn parse(text: impl IntoIterator<Item = u16>) -> Result<Self, SyntaxError> {
        let mut flags = Self::empty();
        for unit in text {
            let letter = char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
            let bit = LETTERS.iter().position(|&known| u16::from(known) == unit);
            let flag = Self::from_bits_retain(1 << bit.ok_or(SyntaxError::UnknownFlag(letter))?);
            if flags.contains(flag) {
                return Err(SyntaxError::RepeatedFlag(letter));
            }
            flags |= flag;
        }
        if flags.contains(Self::UNICODE | Self::UNICODE_SETS) {
            return Err(SyntaxError::BothUnicodeFlags);
        }
        Ok(flags)
    }

    /// Whether `u` or `v` is set, so that a surrogate pair counts as one character.
    #[inline]
    pub fn is_unicode(self) -> bool {
        self.intersects(Self::UNICODE | Self::UNICODE_SETS)
    }
}

impl FromStr for Flags {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        Self::parse(text.encode_utf16())
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|flag| f.write_char(LETTERS[flag.bits().trailing_zeros() as usize].into()))
    }
}
