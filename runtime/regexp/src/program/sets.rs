//! The character sets of a program, in forms that are quick to test.

use std::ops::{BitAnd, BitOr, Sub};

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use crate::charset::{CharSet, MAX_CODE_POINT, Ranges};

/// What may come next in the text: exact for Latin-1 and for the end, with one bit for all wider units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    pub const WIDE: Self = Self([0, 0, 0, 0, 0b01]);
    pub(crate) const END: Self = Self([0, 0, 0, 0, 0b10]);

    pub(crate) fn of(ranges: &[(u32, u32)]) -> Self {
        let mut words = [0; 5];
        for &(low, high) in ranges {
            let (low, high) = (low.min(256), high.min(256));
            if low / 64 == high / 64 && high < 256 {
                words[low as usize / 64] |= (!0 << (low % 64)) & (!0 >> (63 - high % 64));
                continue;
            }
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

    pub(crate) fn of_units<const N: usize>(units: [u16; N]) -> Self {
        let mut words = [0; 5];
        for symbol in units.map(|unit| usize::from(unit).min(Self::WIDE_SYMBOL)) {
            words[symbol / 64] |= 1 << (symbol % 64);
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

    /// The characters that it admits.
    pub fn members(self) -> CharSet {
        // A bit for each symbol that differs from the one before it.
        let [a, b, c, d, last] = self.0;
        let words = [0, a, b, c, d, last];
        let edges = Self(std::array::from_fn(|at| words[at + 1] ^ (words[at + 1] << 1 | words[at] >> 63)));
        let mut edges = edges.symbols().map(|symbol| symbol as u32).take_while(|&symbol| symbol <= 0x100);
        let ranges =
            std::iter::from_fn(|| Some((edges.next()?, edges.next().map_or(MAX_CODE_POINT, |end| end - 1))));
        CharSet::new(ranges.collect())
    }

    fn admitting(is_admitted: impl Fn(usize) -> bool) -> Self {
        let mut words = [0; 5];
        (0..Self::SYMBOLS)
            .for_each(|symbol| words[symbol / 64] |= u64::from(is_admitted(symbol)) << (symbol % 64));
        Self(words)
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "(CharSet, bool)", into = "(CharSet, bool)")]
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
        let from_surrogates = &wide[wide.partition_point(|&(_, high)| high < 0xD800)..];
        Self {
            latin1,
            stops: Needles::of(Guard::ANYTHING - Guard::of(ranges)),
            wide: wide.iter().map(|&(low, high)| (low.max(0x100), high)).collect(),
            decodes_pairs: unicode
                && (from_surrogates.first().is_some_and(|&(low, _)| low <= 0xDFFF)
                    || wide.last().is_some_and(|&(_, high)| high > 0xFFFF)),
        }
    }

    pub fn members(&self) -> CharSet {
        let latin1 = Guard::admitting(|symbol| self.latin1.get(symbol) == Some(&true)).members();
        CharSet::new(Ranges::from_iter(latin1.ranges().iter().chain(&self.wide).copied()))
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

impl From<(CharSet, bool)> for Class {
    fn from((members, decodes_pairs): (CharSet, bool)) -> Self {
        Self::new(&members, decodes_pairs)
    }
}

impl From<Class> for (CharSet, bool) {
    fn from(class: Class) -> Self {
        (class.members(), class.decodes_pairs)
    }
}

/// Which code units a match can have at each of its first few offsets.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<Guard>", into = "Vec<Guard>")]
pub struct Window {
    /// From 1 to 8. More than 1 only if no match is shorter.
    pub length: u32,
    /// For each [symbol](Guard::SYMBOLS), bit `n` says that it cannot be at offset `n`. Bits from `length` on are clear.
    pub refusals: [u8; Guard::SYMBOLS],
}

impl Window {
    pub(crate) fn new(units: &[Guard]) -> Self {
        let mut refusals = [u8::MAX >> (8 - units.len()); Guard::SYMBOLS];
        for (offset, units) in units.iter().enumerate() {
            for &(low, high) in units.members().ranges() {
                let symbols = low as usize..=(high as usize).min(Guard::WIDE_SYMBOL);
                refusals[symbols].iter_mut().for_each(|bits| *bits &= !(1 << offset));
            }
        }
        Self { length: units.len() as u32, refusals }
    }
}

impl From<Vec<Guard>> for Window {
    fn from(units: Vec<Guard>) -> Self {
        Self::new(&units)
    }
}

impl From<Window> for Vec<Guard> {
    fn from(window: Window) -> Self {
        let units = |offset| Guard::admitting(|symbol| window.refusals[symbol] >> offset & 1 == 0);
        (0..window.length).map(units).collect()
    }
}

/// Finds a literal in Latin-1 text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<u8>", into = "Vec<u8>")]
pub struct Prefix(pub Box<Finder<'static>>);

impl From<Vec<u8>> for Prefix {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Box::new(Finder::new(&bytes).into_owned()))
    }
}

impl From<Prefix> for Vec<u8> {
    fn from(prefix: Prefix) -> Self {
        prefix.0.needle().into()
    }
}
