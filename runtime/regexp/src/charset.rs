//! Sets of code points.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub const MAX_CODE_POINT: u32 = 0x10_FFFF;

pub const DIGITS: &[(u32, u32)] = &[(0x30, 0x39)];
pub const WORD: &[(u32, u32)] = &[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
pub const LINE_TERMINATORS: &[(u32, u32)] = &[(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];
pub const WHITE_SPACE: &[(u32, u32)] = &[
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

/// Inclusive ranges in any order, on their way to becoming a [`CharSet`].
pub type Ranges = SmallVec<[(u32, u32); 6]>;

/// Inclusive ranges in ascending order, with a gap between neighbours.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CharSet(Ranges);

impl CharSet {
    pub fn new(mut ranges: Ranges) -> Self {
        // The stable sort merges runs that are already in order, which is what a union consists of.
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn of(ranges: &[(u32, u32)]) -> Self {
        Self::new(Ranges::from_slice(ranges))
    }

    /// The ranges must already ascend, with gaps between them.
    #[inline]
    pub(crate) fn of_ordered(ranges: &[(u32, u32)]) -> Self {
        Self(Ranges::from_slice(ranges))
    }

    pub fn single(character: u32) -> Self {
        Self::of_ordered(&[(character, character)])
    }

    pub fn everything() -> Self {
        Self::of_ordered(&[(0, MAX_CODE_POINT)])
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    /// The members, if there are one or two. A single member is given twice.
    pub fn as_pair(&self) -> Option<(u32, u32)> {
        match *self.ranges() {
            [(low, high)] if high - low <= 1 => Some((low, high)),
            [(a, a_end), (b, b_end)] if a == a_end && b == b_end => Some((a, b)),
            _ => None,
        }
    }

    pub fn complement(&self) -> Self {
        let mut gaps = Ranges::with_capacity(self.0.len() + 1);
        let mut next = 0;
        for &(low, high) in &self.0 {
            if low > next {
                gaps.push((next, low - 1));
            }
            next = high + 1;
        }
        if next <= MAX_CODE_POINT {
            gaps.push((next, MAX_CODE_POINT));
        }
        Self(gaps)
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut outside = self.complement().0;
        outside.extend_from_slice(&other.0);
        Self::new(outside).complement()
    }
}

impl FromIterator<std::ops::RangeInclusive<u32>> for CharSet {
    fn from_iter<I: IntoIterator<Item = std::ops::RangeInclusive<u32>>>(ranges: I) -> Self {
        Self::new(ranges.into_iter().map(std::ops::RangeInclusive::into_inner).collect())
    }
}
