//! Between code units and UTF-8. A lone surrogate, or a byte out of place, becomes U+FFFD.

use std::borrow::Cow;
use std::fmt;

use encoding_rs::mem;

use crate::Chars;

impl<'a> Chars<'a> {
    #[inline]
    pub fn as_ascii(self) -> Option<&'a [u8]> {
        match self {
            Self::Latin1(units) if units.is_ascii() => Some(units),
            _ => None,
        }
    }

    /// Converts as many whole characters as fit, and says how many units were read and bytes written. It may
    /// scribble on the rest of `out`.
    pub fn write_utf8(self, out: &mut [u8]) -> (usize, usize) {
        match self {
            Self::Latin1(units) => mem::convert_latin1_to_utf8_partial(units, out),
            Self::Utf16(units) => mem::convert_utf16_to_utf8_partial(units, out),
        }
    }

    #[inline]
    pub fn to_utf8(self) -> Cow<'a, [u8]> {
        self.as_ascii().map_or_else(|| self.convert_to_utf8().into(), Cow::Borrowed)
    }

    fn convert_to_utf8(self) -> Vec<u8> {
        // Most text is nearly all ASCII, so long text gets room for the worst case only once the rest is full.
        let mut bytes = vec![0; self.len() + 2 * self.len().min(256)];
        let (read, written) = self.write_utf8(&mut bytes);
        bytes.resize(written + 3 * (self.len() - read), 0);
        let (_, more) = self.slice(read..self.len()).write_utf8(&mut bytes[written..]);
        bytes.truncate(written + more);
        bytes
    }
}

pub fn utf8_to_utf16(bytes: &[u8]) -> Vec<u16> {
    let mut units = vec![0; bytes.len() + 1];
    let length = mem::convert_utf8_to_utf16(bytes, &mut units);
    units.truncate(length);
    units
}

impl fmt::Display for Chars<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(str::from_utf8(&self.to_utf8()).map_err(|_| fmt::Error)?)
    }
}
