//! The tree that the compiler reads. Flags, case folding and Unicode properties are already resolved.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use crate::analysis::Facts;
use crate::charset::{CharSet, Ranges};
use crate::program::{Assertion, Folding, UNBOUNDED};

pub type Units = SmallVec<[u16; 12]>;

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub facts: Facts,
}

#[derive(Debug)]
pub enum Kind {
    /// One or more code units. In Unicode mode none of them is a lone surrogate.
    Literal(Units),
    /// Two or more ASCII characters, of which each letter may be in either case.
    EitherCase(Units),
    /// One character.
    Set(CharSet),
    Sequence(Vec<Node>),
    /// Two or more alternatives, in order of preference.
    Choice(Vec<Node>),
    Capture {
        index: u32,
        body: Box<Node>,
    },
    Repeat(Box<Repeat>),
    Look {
        behind: bool,
        negative: bool,
        body: Box<Node>,
    },
    Assert(Assertion),
    /// The text of whichever of `groups` is set.
    BackReference {
        groups: Vec<u32>,
        folding: Option<Folding>,
    },
}

#[derive(Debug)]
pub struct Repeat {
    pub body: Node,
    pub min: u32,
    /// [`UNBOUNDED`] if there is no limit.
    pub max: u32,
    pub greedy: bool,
    /// The capturing groups inside `body`.
    pub groups: Range<u32>,
}

/// An ASCII character as a capital and as a small letter.
pub fn ascii_cases(unit: u16) -> [u16; 2] {
    [(unit as u8).to_ascii_uppercase(), (unit as u8).to_ascii_lowercase()].map(u16::from)
}

impl Node {
    #[inline(always)]
    pub fn new(kind: Kind) -> Self {
        Self { facts: Facts::of(&kind), kind }
    }

    /// One or more ASCII characters in either case, the first of them a letter.
    pub fn either_case(units: Units) -> Self {
        Self::new(match units[..] {
            [letter] => Kind::Set(CharSet::of_ordered(&ascii_cases(letter).map(|it| (it.into(), it.into())))),
            _ => Kind::EitherCase(units),
        })
    }

    pub fn empty() -> Self {
        Self::new(Kind::Sequence(Vec::new()))
    }

    pub fn sequence(mut items: Vec<Node>) -> Self {
        if items.len() == 1 { items.remove(0) } else { Self::new(Kind::Sequence(items)) }
    }

    /// Neighbouring alternatives of one character each become one set.
    pub fn choice(mut alternatives: Vec<Node>) -> Self {
        alternatives.dedup_by(|next, kept| {
            let (Some(a), Some(b)) = (kept.as_set(), next.as_set()) else { return false };
            // Merging copies the set, so a long list must not grow a single one.
            let small = a.ranges().len() + b.ranges().len() <= 64;
            if small {
                let ranges: Ranges = a.ranges().iter().chain(b.ranges()).copied().collect();
                *kept = Self::new(Kind::Set(CharSet::new(ranges)));
            }
            small
        });
        if alternatives.len() == 1 { alternatives.remove(0) } else { Self::new(Kind::Choice(alternatives)) }
    }

    pub fn repeat(repeat: Repeat) -> Self {
        // An optional iteration that consumes nothing fails, and a second required one changes nothing.
        let consumes = repeat.body.facts.max_length > 0;
        match (repeat.min, repeat.max) {
            (_, 0) => Self::empty(),
            (0, _) if !consumes => Self::empty(),
            (1, 1) => repeat.body,
            _ if !consumes => repeat.body,
            _ => Self::new(Kind::Repeat(Box::new(repeat))),
        }
    }

    /// The characters that this node matches, if all it does is match one character.
    pub fn as_set(&self) -> Option<Cow<'_, CharSet>> {
        match &self.kind {
            Kind::Set(set) => Some(Cow::Borrowed(set)),
            Kind::Literal(units) if units.len() == 1 => Some(Cow::Owned(CharSet::single(units[0].into()))),
            _ => None,
        }
    }
}

impl Repeat {
    pub fn is_unbounded(&self) -> bool {
        self.max == UNBOUNDED
    }
}
