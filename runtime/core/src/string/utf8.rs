//! Between code units and UTF-8. A lone surrogate, or a byte out of place, becomes U+FFFD.

use std::borrow::Cow;
use std::fmt;

use encoding_rs::mem;

use crate::Chars;

/// How many units a loop looks at without a branch, so that it becomes vector code.
const BLOCK: usize = 128;

#[inline(always)]
fn is_high(unit: u16) -> bool {
    unit & 0xfc00 == 0xd800
}

#[inline(always)]
fn is_low(unit: u16) -> bool {
    unit & 0xfc00 == 0xdc00
}

impl<'a> Chars<'a> {
    #[inline]
    pub fn as_ascii(self) -> Option<&'a [u8]> {
        match self {
            Self::Latin1(units) if units.is_ascii() => Some(units),
            _ => None,
        }
    }

    /// How many bytes it takes in UTF-8.
    pub fn utf8_length(self) -> usize {
        match self {
            Self::Latin1(units) => {
                units.len()
                    + units
                        .chunks(224)
                        .map(|chunk| usize::from(chunk.iter().map(|unit| unit >> 7).sum::<u8>()))
                        .sum::<usize>()
            }
            Self::Utf16(units) => {
                let sum = |chunk: &[u16], after: &[u16]| {
                    let beyond_one = |&unit: &u16| u16::from(unit >= 0x80) + u16::from(unit >= 0x800);
                    let pairs: u16 = chunk
                        .iter()
                        .zip(after)
                        .map(|(&unit, &next)| u16::from(is_high(unit) & is_low(next)))
                        .sum();
                    usize::from(chunk.iter().map(beyond_one).sum::<u16>()) - 2 * usize::from(pairs)
                };
                let chunks = units.chunks(BLOCK).zip((1..).step_by(BLOCK));
                // A pair may straddle two chunks, but its first half alone covers what it saves.
                units.len() + chunks.map(|(chunk, next)| sum(chunk, &units[next..])).sum::<usize>()
            }
        }
    }

    /// How many units come before the first lone surrogate.
    pub fn well_formed_length(self) -> usize {
        let Self::Utf16(units) = self else { return self.len() };
        if units.first().is_none_or(|&first| is_low(first)) {
            return 0;
        }
        let is_broken = |(&unit, &next): (&u16, &u16)| is_high(unit) != is_low(next);
        let pairs =
            |start: usize| units[start..units.len().min(start + BLOCK)].iter().zip(&units[start + 1..]);
        let is_flawed = |&start: &usize| pairs(start).fold(false, |any, pair| any | is_broken(pair));
        let found = (0..units.len())
            .step_by(BLOCK)
            .find(is_flawed)
            .and_then(|start| Some(start + pairs(start).position(is_broken)?));
        let index = found.unwrap_or(units.len() - 1);
        index + usize::from(!is_high(units[index]))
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn measuring_and_converting_agree_with_the_standard_library(text in "[aé注🚚]{0,400}", flaws in any::<[u16; 2]>()) {
            let mut units: Vec<_> = text.encode_utf16().collect();
            for (place, lone) in flaws.into_iter().zip([0xd800, 0xdc00]) {
                units.get_mut(usize::from(place % 800)).into_iter().for_each(|unit| *unit = lone);
            }
            let (chars, expected) = (Chars::Utf16(&units), String::from_utf16_lossy(&units));
            prop_assert_eq!(&*chars.to_utf8(), expected.as_bytes());
            prop_assert_eq!(chars.utf8_length(), expected.len());
            let sound = expected.split('\u{fffd}').next().unwrap_or_default();
            prop_assert_eq!(chars.well_formed_length(), sound.encode_utf16().count());
        }
    }
}
