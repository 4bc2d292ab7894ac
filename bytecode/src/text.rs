//! Strings that are read in place from an artifact.

use std::fmt::{self, Write};

use crate::Text;

/// An entry of a module's string table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextRef<'a> {
    Latin1(&'a [u8]),
    /// Little-endian code units, with no alignment.
    Utf16(&'a [u8]),
}

impl<'a> TextRef<'a> {
    pub fn to_text(self) -> Text {
        match self {
            Self::Latin1(bytes) => Text::Latin1(bytes.into()),
            Self::Utf16(bytes) => Text::Utf16(wide_units(bytes).collect()),
        }
    }

    pub fn code_units(self) -> impl Iterator<Item = u16> + 'a {
        let (narrow, wide) = match self {
            Self::Latin1(bytes) => (bytes, &[][..]),
            Self::Utf16(bytes) => (&[][..], bytes),
        };
        narrow.iter().map(|&byte| u16::from(byte)).chain(wide_units(wide))
    }

    /// Whether this is the canonical decimal form of an integer in `0..=2^32 - 2`.
    pub fn is_array_index(self) -> bool {
        match self {
            Self::Latin1(b"0") => true,
            Self::Latin1(digits @ [b'1'..=b'9', ..]) if digits.len() <= 10 => str::from_utf8(digits)
                .is_ok_and(|text| text.parse::<u32>().is_ok_and(|index| index != u32::MAX)),
            _ => false,
        }
    }
}

fn wide_units(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))
}

/// A lone surrogate is shown as U+FFFD.
impl fmt::Display for TextRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        char::decode_utf16(self.code_units())
            .try_for_each(|decoded| f.write_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER)))
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        match text.chars().map(u8::try_from).collect() {
            Ok(bytes) => Self::Latin1(bytes),
            Err(_) => Self::Utf16(text.encode_utf16().collect()),
        }
    }
}
