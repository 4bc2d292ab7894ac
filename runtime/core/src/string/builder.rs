//! Builds a string piece by piece.

use super::slices;
use std::cell::Cell;

use crate::{Chars, Completion, JsString, Vm};

/// A larger buffer is not kept for the next builder.
const MAX_SPARE: usize = 4096;

thread_local! {
    /// The last builder's buffer. Allocating one takes longer than building a short string.
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Stays Latin-1 until a wider character arrives. Past the longest string, it drops what it is given and
/// `finish` throws.
#[derive(Default)]
pub struct StringBuilder {
    narrow: Vec<u8>,
    /// Once this is in use, `narrow` is empty.
    wide: Option<Vec<u16>>,
}

impl StringBuilder {
    pub fn new() -> Self {
        Self::with_capacity(64)
    }

    pub fn with_capacity(capacity: usize) -> Self {
        let mut narrow = SPARE.take();
        narrow.reserve(capacity.min(JsString::MAX_LENGTH));
        Self { narrow, wide: None }
    }

    #[inline]
    pub fn chars(&self) -> Chars<'_> {
        self.wide.as_deref().map_or(Chars::Latin1(&self.narrow), Chars::Utf16)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.chars().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn truncate(&mut self, length: usize) {
        match &mut self.wide {
            Some(wide) => wide.truncate(length),
            None => self.narrow.truncate(length),
        }
    }

    fn widen(&mut self) -> &mut Vec<u16> {
        self.wide.get_or_insert_with(|| {
            let mut wide = Vec::with_capacity(self.narrow.len() + 64);
            wide.extend(self.narrow.drain(..).map(u16::from));
            self.narrow.shrink_to(MAX_SPARE);
            wide
        })
    }

    #[inline]
    pub fn push_unit(&mut self, unit: u16) {
        match u8::try_from(unit) {
            Ok(byte) if self.wide.is_none() => self.narrow.push(byte),
            _ => self.widen().push(unit),
        }
    }

    /// Takes lone surrogates too.
    #[inline]
    pub fn push_code_point(&mut self, code_point: u32) {
        match code_point.checked_sub(0x10000) {
            None => self.push_unit(code_point as u16),
            Some(bits) => self.widen().extend([0xd800 | (bits >> 10) as u16, 0xdc00 | (bits & 0x3ff) as u16]),
        }
    }

    #[inline]
    pub fn push_chars(&mut self, chars: Chars) {
        if self.len() > JsString::MAX_LENGTH {
            return;
        }
        match (chars, &mut self.wide) {
            (Chars::Latin1(units), None) => slices::append(&mut self.narrow, units),
            (Chars::Latin1(units), Some(wide)) => wide.extend(units.iter().map(|&unit| u16::from(unit))),
            (Chars::Utf16(units), None) if chars.fits_latin1() => {
                self.narrow.extend(units.iter().map(|&unit| unit as u8))
            }
            (Chars::Utf16(units), _) => self.widen().extend_from_slice(units),
        }
    }

    /// Gives the storage while it is Latin-1, for appending a few bytes.
    #[inline(always)]
    pub fn as_narrow(&mut self) -> Option<&mut Vec<u8>> {
        self.wide.is_none().then_some(&mut self.narrow)
    }

    #[inline]
    pub fn push(&mut self, string: JsString) {
        self.push_chars(string.chars());
    }

    #[inline]
    pub fn push_str(&mut self, text: &str) {
        if text.is_ascii() {
            self.push_chars(Chars::Latin1(text.as_bytes()));
        } else {
            text.encode_utf16().for_each(|unit| self.push_unit(unit));
        }
    }

    pub fn finish(&self, vm: &Vm) -> Completion<JsString> {
        vm.check_string_length(self.len())?;
        Ok(vm.string_from(self.chars()))
    }
}

impl Drop for StringBuilder {
    #[inline]
    fn drop(&mut self) {
        if (1..=MAX_SPARE).contains(&self.narrow.capacity()) {
            self.narrow.clear();
            SPARE.set(std::mem::take(&mut self.narrow));
        }
    }
}

impl std::fmt::Write for StringBuilder {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
