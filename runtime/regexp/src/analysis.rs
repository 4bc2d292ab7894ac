//! What can be known about a node without running it.
//!
//! The sets here describe matching left to right. The compiler does not consult them inside a lookbehind.

use std::borrow::Cow;

use crate::charset::{CharSet, LINE_TERMINATORS};
use crate::node::{Kind, Node, ascii_cases};
use crate::program::{Assertion, Guard, UNBOUNDED};

/// Facts about a node, computed from those of its children.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// What may come next when the node consumes something.
    pub first: Guard,
    /// What may come next when the node succeeds without consuming.
    pub passes: Guard,
    /// Bounds on the code units consumed. Both saturate at [`UNBOUNDED`].
    pub min_length: u32,
    pub max_length: u32,
    pub has_captures: bool,
    /// Whether a match of the node may leave one of its groups unset.
    pub has_optional_captures: bool,
}

impl Facts {
    const EMPTY: Self = Self {
        first: Guard::NOTHING,
        passes: Guard::ANYTHING,
        min_length: 0,
        max_length: 0,
        has_captures: false,
        has_optional_captures: false,
    };

    pub fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Literal(units) => {
                Self::consuming(Guard::of_units([units[0]]), units.len() as u32, units.len() as u32)
            }
            Kind::EitherCase(units) => Self::consuming(
                Guard::of_units(ascii_cases(units[0])),
                units.len() as u32,
                units.len() as u32,
            ),
            Kind::Set(set) => {
                let astral = set.ranges().last().is_some_and(|&(_, high)| high > 0xFFFF);
                Self::consuming(Guard::of(set.ranges()), 1, 1 + u32::from(astral))
            }
            Kind::Sequence(items) => items.iter().fold(Self::EMPTY, |facts, item| facts.then(&item.facts)),
            Kind::Choice(alternatives) => {
                let never = Self::consuming(Guard::NOTHING, UNBOUNDED, 0);
                alternatives.iter().fold(never, |facts, alternative| facts.or(&alternative.facts))
            }
            Kind::Capture { body, .. } => Self { has_captures: true, ..body.facts },
            Kind::Repeat(repeat) => {
                let body = &repeat.body.facts;
                let repeated = Self {
                    min_length: body.min_length.saturating_mul(repeat.min),
                    max_length: body.max_length.saturating_mul(repeat.max),
                    ..*body
                };
                if repeat.min == 0 { repeated.or(&Self::EMPTY) } else { repeated }
            }
            Kind::Look { behind, negative, body } => Self {
                passes: match (behind, negative) {
                    (false, false) => body.facts.start(),
                    (false, true) => match body.as_set() {
                        Some(_) => Guard::ANYTHING - body.facts.first.latin1_only(),
                        None => Guard::ANYTHING,
                    },
                    (true, _) => Guard::ANYTHING,
                },
                has_captures: body.facts.has_captures,
                has_optional_captures: body.facts.has_optional_captures,
                ..Self::EMPTY
            },
            Kind::Assert(Assertion::TextEnd) => Self { passes: Guard::END, ..Self::EMPTY },
            Kind::Assert(Assertion::LineEnd) => {
                Self { passes: Guard::of(LINE_TERMINATORS) | Guard::END, ..Self::EMPTY }
            }
            Kind::Assert(_) => Self::EMPTY,
            Kind::BackReference { .. } => {
                Self { first: Guard::ANYTHING - Guard::END, max_length: UNBOUNDED, ..Self::EMPTY }
            }
        }
    }

    fn consuming(first: Guard, min_length: u32, max_length: u32) -> Self {
        Self { first, passes: Guard::NOTHING, min_length, max_length, ..Self::EMPTY }
    }

    fn then(&self, next: &Self) -> Self {
        Self {
            first: self.start_before(next.first),
            passes: self.passes & next.passes,
            min_length: self.min_length.saturating_add(next.min_length),
            max_length: self.max_length.saturating_add(next.max_length),
            has_captures: self.has_captures || next.has_captures,
            has_optional_captures: self.has_optional_captures || next.has_optional_captures,
        }
    }

    fn or(&self, other: &Self) -> Self {
        let has_captures = self.has_captures || other.has_captures;
        Self {
            first: self.first | other.first,
            passes: self.passes | other.passes,
            min_length: self.min_length.min(other.min_length),
            max_length: self.max_length.max(other.max_length),
            has_captures,
            has_optional_captures: has_captures,
        }
    }

    /// What may come next where the node matches.
    pub fn start(&self) -> Guard {
        self.first | self.passes
    }

    /// What may come next where the node matches and is followed by something in `follow`.
    pub fn start_before(&self, follow: Guard) -> Guard {
        self.first | (self.passes & follow)
    }
}

/// The Latin-1 characters on which `node` has exactly one thing to do: consume that character.
pub fn plain_steps(node: &Node) -> Guard {
    match &node.kind {
        Kind::Set(_) => node.facts.first.latin1_only(),
        Kind::Literal(units) if units.len() == 1 => node.facts.first.latin1_only(),
        Kind::Choice(alternatives) => {
            let (mut steps, mut seen, mut contested) = (Guard::NOTHING, Guard::NOTHING, Guard::NOTHING);
            for alternative in alternatives {
                let start = alternative.facts.start();
                contested = contested | (seen & start);
                seen = seen | start;
                steps = steps | plain_steps(alternative);
            }
            steps - contested
        }
        Kind::Sequence(items) => {
            let consumer = items.iter().position(|item| item.facts.max_length > 0);
            let Some(consumer) = consumer.filter(|&index| index == items.len() - 1) else {
                return Guard::NOTHING;
            };
            items[..consumer].iter().fold(plain_steps(&items[consumer]), |steps, item| match &item.kind {
                Kind::Look { behind: false, negative: true, body } => steps - body.facts.start(),
                _ => Guard::NOTHING,
            })
        }
        _ => Guard::NOTHING,
    }
}

/// Whether every match of `node` passes an assertion that satisfies `wanted` before it consumes anything,
/// or, if `at_end`, after it has consumed everything.
pub fn is_anchored(node: &Node, at_end: bool, wanted: fn(Assertion) -> bool) -> bool {
    let anchored = |node: &Node| is_anchored(node, at_end, wanted);
    match &node.kind {
        Kind::Assert(assertion) => wanted(*assertion),
        Kind::Capture { body, .. } => anchored(body),
        Kind::Choice(alternatives) => alternatives.iter().all(anchored),
        Kind::Sequence(items) => {
            let decide = |item: &Node| match anchored(item) {
                true => Some(true),
                false => (item.facts.max_length > 0).then_some(false),
            };
            let verdict =
                if at_end { items.iter().rev().find_map(decide) } else { items.iter().find_map(decide) };
            verdict.unwrap_or(false)
        }
        _ => false,
    }
}

/// Code units with which every match of `node` begins.
pub fn literal_prefix(node: &Node) -> &[u16] {
    match &node.kind {
        Kind::Literal(units) => units,
        Kind::Capture { body, .. } => literal_prefix(body),
        Kind::Repeat(repeat) if repeat.min > 0 => literal_prefix(&repeat.body),
        Kind::Sequence(items) => {
            items.iter().find(|item| item.facts.max_length > 0).map_or(&[], literal_prefix)
        }
        _ => &[],
    }
}

/// The set of the unbounded one-character loop that `node` runs before anything else.
pub fn leading_loop(node: &Node) -> Option<Cow<'_, CharSet>> {
    match &node.kind {
        Kind::Repeat(repeat) if repeat.is_unbounded() => repeat.body.as_set(),
        Kind::Capture { body, .. } => leading_loop(body),
        Kind::Sequence(items) => leading_loop(items.first()?),
        _ => None,
    }
}
