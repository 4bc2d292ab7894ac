//! Which characters the `i` flag makes equal. ASCII is answered without building any table.

use std::sync::LazyLock;

use icu_casemap::CaseMapper;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use crate::charset::{CharSet, Ranges};
use crate::program::Folding;

/// The characters outside ASCII that simple case folding takes into it, each with its capital letter.
const FOLDED_INTO_ASCII: [(u32, u8); 2] = [(0x17F, b'S'), (0x212A, b'K')];

/// Every ordered pair of distinct characters that are equal under `folding`, sorted.
fn equal_pairs(folding: Folding) -> &'static [(u32, u32)] {
    static LEGACY: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| pairs_with_equal(legacy_canonical));
    static UNICODE: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| pairs_with_equal(simple_fold));
    match folding {
        Folding::Legacy => &LEGACY,
        Folding::Unicode => &UNICODE,
    }
}

fn pairs_with_equal(canonical: fn(u32) -> u32) -> Vec<(u32, u32)> {
    let cased = CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten();
    let mut keyed: Vec<(u32, u32)> = cased.map(|character| (canonical(character), character)).collect();
    keyed.sort_unstable();
    let mut pairs = Vec::new();
    for equal in keyed.chunk_by(|a, b| a.0 == b.0) {
        for &(_, a) in equal {
            pairs.extend(equal.iter().filter(|&&(_, b)| a != b).map(|&(_, b)| (a, b)));
        }
    }
    pairs.sort_unstable();
    pairs
}

/// <https://tc39.es/ecma262/#sec-runtime-semantics-canonicalize-ch>, without `u` or `v`.
fn legacy_canonical(code: u32) -> u32 {
    let Some(character) = char::from_u32(code).filter(|_| code <= 0xFFFF) else { return code };
    let upper = CaseMapper::new().simple_uppercase(character);
    let keeps_length = character.to_uppercase().len() == 1;
    if keeps_length && character.is_ascii() == upper.is_ascii() { upper.into() } else { code }
}

pub fn simple_fold(code: u32) -> u32 {
    char::from_u32(code).map_or(code, |character| CaseMapper::new().simple_fold(character).into())
}

pub fn equal_ignoring_case(a: u32, b: u32, folding: Folding) -> bool {
    if a | b < 0x80 {
        return (a as u8).eq_ignore_ascii_case(&(b as u8));
    }
    a == b || equal_pairs(folding).binary_search(&(a, b)).is_ok()
}

/// Whether `code` is in ASCII, as is everything that is equal to it.
#[inline]
pub fn stays_in_ascii(code: u32, folding: Folding) -> bool {
    let has_wide_case =
        || FOLDED_INTO_ASCII.iter().any(|folded| folded.1 == (code as u8).to_ascii_uppercase());
    code < 0x80 && !(folding == Folding::Unicode && has_wide_case())
}

/// Adds every character that is equal to a member.
pub fn close_over_case(set: CharSet, folding: Folding) -> CharSet {
    let mut closed = Ranges::from_slice(set.ranges());
    for &(low, high) in set.ranges() {
        if high < 0x80 {
            add_ascii_cases(low, high, folding, &mut closed);
        } else {
            let pairs = equal_pairs(folding);
            let within =
                pairs[pairs.partition_point(|&(a, _)| a < low)..].iter().take_while(|&&(a, _)| a <= high);
            closed.extend(within.filter(|&&(_, b)| b < low || b > high).map(|&(_, b)| (b, b)));
        }
    }
    CharSet::new(closed)
}

fn add_ascii_cases(low: u32, high: u32, folding: Folding, closed: &mut Ranges) {
    const CASE_BIT: u32 = 0x20;
    for (first, last) in [(b'A', b'Z'), (b'a', b'z')] {
        let (low, high) = (low.max(first.into()), high.min(last.into()));
        if low > high {
            continue;
        }
        closed.push((low ^ CASE_BIT, high ^ CASE_BIT));
        for (wide, capital) in FOLDED_INTO_ASCII {
            if folding == Folding::Unicode && (low & !CASE_BIT..=high & !CASE_BIT).contains(&capital.into()) {
                closed.push((wide, wide));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ascii_shortcut_agrees_with_the_tables() {
        for folding in [Folding::Legacy, Folding::Unicode] {
            for code in 0..0x80 {
                let others = equal_pairs(folding).iter().filter(|pair| pair.0 == code).map(|pair| pair.1);
                let expected: CharSet = others.chain([code]).map(|member| member..=member).collect();
                assert_eq!(close_over_case(CharSet::single(code), folding), expected);
                assert_eq!(stays_in_ascii(code, folding), expected.ranges().iter().all(|it| it.1 < 0x80));
            }
        }
    }

    #[test]
    fn the_tables_miss_no_character_that_folds() {
        for (folding, canonical) in
            [(Folding::Legacy, legacy_canonical as fn(u32) -> u32), (Folding::Unicode, simple_fold)]
        {
            for code in 0..0x2_0000 {
                assert!(equal_ignoring_case(code, canonical(code), folding), "U+{code:X}");
            }
        }
    }
}
