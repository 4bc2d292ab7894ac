//! Borrowed code units of either width.

use std::cmp::Ordering;
use std::ops::Range;

use gbc_heap::Heap;

use super::slices;
use crate::{JsString, Key};

mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for u16 {}
}

/// `u8` for Latin-1 or `u16` for UTF-16.
pub trait Unit: Copy + Ord + Into<u16> + From<u8> + sealed::Sealed + 'static {
    /// Keeps the low bits.
    fn truncate(unit: u16) -> Self;
    fn chars(units: &[Self]) -> Chars<'_>;
    /// The units, if they have this width.
    fn units(chars: Chars<'_>) -> Option<&[Self]>;
}

macro_rules! units {
    ($($unit:ty: $variant:ident),*) => {$(
        impl Unit for $unit {
            #[inline(always)]
            fn truncate(unit: u16) -> Self {
                unit as Self
            }

            #[inline(always)]
            fn chars(units: &[Self]) -> Chars<'_> {
                Chars::$variant(units)
            }

            #[inline(always)]
            fn units(chars: Chars<'_>) -> Option<&[Self]> {
                if let Chars::$variant(units) = chars { Some(units) } else { None }
            }
        }
    )*};
}
units!(u8: Latin1, u16: Utf16);

/// Comparisons ignore the width.
#[derive(Clone, Copy)]
pub enum Chars<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// Evaluates `$body` with `$units` as a slice of whichever [`Unit`] the [`Chars`] hold.
#[macro_export]
macro_rules! with_units {
    ($chars:expr, |$units:ident| $body:expr) => {
        match $chars {
            $crate::Chars::Latin1($units) => $body,
            $crate::Chars::Utf16($units) => $body,
        }
    };
}

/// `WhiteSpace` or `LineTerminator`.
#[inline]
pub fn is_whitespace(unit: u16) -> bool {
    matches!(unit, 9..=13 | 32 | 0xa0 | 0x1680 | 0x2000..=0x200a | 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000 | 0xfeff)
}

#[inline(always)]
fn is_visible<U: Unit>(unit: &U) -> bool {
    let unit: u16 = (*unit).into();
    (0x21..0xa0).contains(&unit) || !is_whitespace(unit)
}

impl<'a> Chars<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        with_units!(self, |units| units.len())
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Self::Latin1(units) => units.get(index).map(|&unit| unit.into()),
            Self::Utf16(units) => units.get(index).copied(),
        }
    }

    /// Panics if `index` is out of range.
    #[inline(always)]
    pub fn at(self, index: usize) -> u16 {
        self.get(index).expect("index out of range")
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Self {
        with_units!(self, |units| Unit::chars(&units[range]))
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// The code point at `index` and how many units it takes. A lone surrogate is its own code point.
    #[inline]
    pub fn code_point_at(self, index: usize) -> (u32, usize) {
        match (self.at(index), self.get(index + 1)) {
            (high @ 0xd800..=0xdbff, Some(low @ 0xdc00..=0xdfff)) => {
                (0x10000 + (u32::from(high - 0xd800) << 10) + u32::from(low - 0xdc00), 2)
            }
            (unit, _) => (unit.into(), 1),
        }
    }

    #[inline]
    pub fn trim_start(self) -> Self {
        with_units!(self, |units| Unit::chars(
            &units[units.iter().position(is_visible).unwrap_or(units.len())..]
        ))
    }

    #[inline]
    pub fn trim_end(self) -> Self {
        with_units!(self, |units| Unit::chars(
            &units[..units.iter().rposition(is_visible).map_or(0, |last| last + 1)]
        ))
    }

    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Self::Latin1(_) => true,
            Self::Utf16(units) => {
                units.chunks(32).all(|chunk| chunk.iter().fold(0, |all, unit| all | unit) <= 0xff)
            }
        }
    }

    /// Panics unless the lengths are equal. Narrowing keeps the low bits.
    #[inline]
    pub fn copy_to<U: Unit>(self, out: &mut [U]) {
        match U::units(self) {
            Some(same_width) => slices::copy(same_width, out),
            None => with_units!(self, |units| convert(units, out)),
        }
    }

    /// Lends the units as UTF-16.
    #[inline]
    pub fn with_utf16<R>(self, body: impl FnOnce(&[u16]) -> R) -> R {
        let mut widened;
        body(match self {
            Self::Utf16(units) => units,
            Self::Latin1(units) => {
                widened = smallvec::SmallVec::<[u16; 32]>::from_elem(0, units.len());
                convert(units, &mut widened);
                &widened
            }
        })
    }

    #[inline]
    pub(crate) fn to_cell(self, heap: &Heap) -> JsString {
        match self {
            Self::Latin1(units) => JsString::flat(heap, [units]),
            Self::Utf16(units) if !self.fits_latin1() => JsString::flat(heap, [units]),
            Self::Utf16(_) => JsString::build::<u8>(heap, self.len(), |out| self.copy_to(out)),
        }
    }

    /// The array index that these characters spell in canonical form.
    #[inline]
    pub fn to_index(self) -> Option<u32> {
        with_units!(self, |units| to_index(units))
    }
}

#[inline(always)]
fn to_index<U: Unit>(units: &[U]) -> Option<u32> {
    if !(1..=10).contains(&units.len()) || (units.len() > 1 && units[0] == b'0'.into()) {
        return None;
    }
    let mut sum = 0u64;
    for &unit in units {
        let digit = u16::wrapping_sub(unit.into(), b'0'.into());
        sum = sum * 10 + u64::from((digit < 10).then_some(digit)?);
    }
    u32::try_from(sum).ok().filter(|&index| index <= Key::MAX_INDEX)
}

fn convert<From: Unit, To: Unit>(from: &[From], to: &mut [To]) {
    assert_eq!(from.len(), to.len());
    to.iter_mut().zip(from).for_each(|(to, &from)| *to = To::truncate(from.into()));
}

fn compare_widths(narrow: &[u8], wide: &[u16]) -> Ordering {
    narrow.iter().map(|&unit| u16::from(unit)).cmp(wide.iter().copied())
}

impl PartialEq for Chars<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Latin1(left), Self::Latin1(right)) => slices::equal(left, right),
            (Self::Utf16([left]), Self::Utf16([right])) => left == right,
            (Self::Utf16(left), Self::Utf16(right)) => left == right,
            (Self::Latin1(narrow), Self::Utf16(wide)) | (Self::Utf16(wide), Self::Latin1(narrow)) => {
                narrow.len() == wide.len() && compare_widths(narrow, wide).is_eq()
            }
        }
    }
}
impl Eq for Chars<'_> {}

impl PartialEq<&str> for Chars<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.iter().eq(other.encode_utf16())
    }
}

impl Ord for Chars<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            // Most strings differ at once, which is quicker to see than to call for.
            (Self::Latin1([left, ..]), Self::Latin1([right, ..])) if left != right => left.cmp(right),
            (Self::Latin1(left), Self::Latin1(right)) => left.cmp(right),
            (Self::Utf16(left), Self::Utf16(right)) => {
                let blocks = left.as_chunks::<32>().0.iter().zip(right.as_chunks().0);
                let same = 32 * blocks.take_while(|(left, right)| left == right).count();
                left[same..].cmp(&right[same..])
            }
            (Self::Latin1(left), Self::Utf16(right)) => compare_widths(left, right),
            (Self::Utf16(left), Self::Latin1(right)) => compare_widths(right, left).reverse(),
        }
    }
}

impl PartialOrd for Chars<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
