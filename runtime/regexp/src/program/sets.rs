//! The character sets of a program, in forms that are quick to test.

use std::ops::{BitAnd, BitOr, Sub};

use crate::charset::CharSet;

/// What may come next in the text: exact for Latin-1 and for the end, with one bit for all wider units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard([u64; 5]);

impl Guard {
    /// The number of symbols: the 256 Latin-1 units, [`Self::WIDE_SYMBOL`] and [`Self::END_SYMBOL`].
    pub const SYMBOLS: usize = 258;
    /// Any code unit above U+00FF.
    pub const WIDE_SYMBOL: usize = 256;
    /// The end of the text.
    pub const END_SYMBOL: usize = 257;

    pub const NOTHING: Self = Self([0; 5]);
    pub const ANYTHING: Self = Self([!0, !0, !0, !0, 0b11]);
    pub(crate) const WIDE: Self = Self([0, 0, 0, 0, 0b01]);
    pub(crate) const END: Self = Self([0, 0, 0, 0, 0b10]);

    pub(crate) fn of(ranges: &[(u32, u32)]) -> Self {
        let mut words = [0; 5];
        for &(low, high) in ranges {
            let (low, high) = (low.min(256), high.min(256));
            for word in low / 64..=high / 64 {
                let (from, to) = (low.max(word * 64) % 64, high.min(word * 64 + 63) % 64);
                words[word as usize] |= (!0 << from) & (!0 >> (63 - to));
            }
            if high == 256 {
                break;
            }
        }
        Self(words)
    }

    #[inline(always)]
    pub fn admits(&self, symbol: usize) -> bool {
        self.0[symbol / 64] >> (symbol % 64) & 1 != 0
    }

    /// The admitted symbols in ascending order.
    pub fn symbols(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().enumerate().flat_map(|(index, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros() as usize)?;
                word &= word - 1;
                Some(index * 64 + bit)
            })
        })
    }

    pub(crate) fn latin1_only(self) -> Self {
        self - Self::WIDE - Self::END
    }

    /// The admitted Latin-1 characters.
    pub(crate) fn to_set(self) -> CharSet {
        let mut ranges = crate::charset::Ranges::new();
        for character in self.latin1_only().symbols().map(|symbol| symbol as u32) {
            match ranges.last_mut() {
                Some((_, high)) if *high + 1 == character => *high = character,
                _ => ranges.push((character, character)),
            }
        }
        CharSet::new(ranges)
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(std::array::from_fn(|index| operation(self.0[index], other.0[index])))
    }
}

impl BitOr for Guard {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for Guard {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for Guard {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

/// A set of bytes, spelled out if it is small enough for a vectorised search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needles {
    None,
    One(u8),
    Two(u8, u8),
    Three(u8, u8, u8),
    Many,
}

impl Needles {
    pub(crate) fn of(guard: Guard) -> Self {
        let mut bytes = guard.latin1_only().symbols().map(|symbol| symbol as u8);
        match (bytes.next(), bytes.next(), bytes.next(), bytes.next()) {
            (None, ..) => Self::None,
            (Some(a), None, ..) => Self::One(a),
            (Some(a), Some(b), None, _) => Self::Two(a, b),
            (Some(a), Some(b), Some(c), None) => Self::Three(a, b, c),
            _ => Self::Many,
        }
    }
}

/// An exact set of characters.
#[derive(Debug)]
pub struct Class {
    pub latin1: [bool; 256],
    /// The Latin-1 characters that are not members.
    pub stops: Needles,
    /// The members above U+00FF, as ascending inclusive ranges.
    pub wide: Box<[(u32, u32)]>,
    /// Whether a surrogate pair must be decoded before it is tested. If not, every member is one code unit.
    pub decodes_pairs: bool,
}

impl Class {
    pub(crate) fn new(set: &CharSet, unicode: bool) -> Self {
        let ranges = set.ranges();
        let mut latin1 = [false; 256];
        for &(low, high) in ranges.iter().take_while(|&&(low, _)| low <= 0xFF) {
            latin1[low as usize..=high.min(0xFF) as usize].fill(true);
        }
        let wide = &ranges[ranges.partition_point(|&(_, high)| high <= 0xFF)..];
        Self {
            latin1,
            stops: Needles::of(Guard::ANYTHING - Guard::of(ranges)),
            wide: wide.iter().map(|&(low, high)| (low.max(0x100), high)).collect(),
            decodes_pairs: unicode
                && wide.iter().any(|&(low, high)| high > 0xFFFF || (low <= 0xDFFF && high >= 0xD800)),
        }
    }

    #[inline(always)]
    pub fn contains(&self, character: u32) -> bool {
        match self.latin1.get(character as usize) {
            Some(&member) => member,
            None => self.contains_wide(character),
        }
    }

    fn contains_wide(&self, character: u32) -> bool {
        let index = self.wide.partition_point(|&(_, high)| high < character);
        self.wide.get(index).is_some_and(|&(low, _)| low <= character)
    }
}
