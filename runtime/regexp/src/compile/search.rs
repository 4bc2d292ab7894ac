//! Plans where attempts are worth making.

use crate::analysis::{self, is_anchored};
use crate::node::{Kind, Node, Repeat, ascii_cases};
use crate::program::{Anchor, Assertion, Guard, Needles, Search, UNBOUNDED, Window};

pub fn plan(root: &Node, unicode: bool) -> Search {
    let anchor = if is_anchored(root, false, |assertion| assertion == Assertion::TextStart) {
        Anchor::TextStart
    } else if is_anchored(root, false, |assertion| {
        matches!(assertion, Assertion::TextStart | Assertion::LineStart)
    }) {
        Anchor::LineStart
    } else {
        Anchor::Anywhere
    };
    let scans = anchor != Anchor::TextStart;
    let literal = if scans { analysis::literal_prefix(root) } else { &[] };
    let bytes: Vec<u8> = literal.iter().map_while(|&unit| u8::try_from(unit).ok()).collect();
    let ends_text = is_anchored(root, true, |assertion| assertion == Assertion::TextEnd);
    let first = root.facts.start();
    let is_long = scans && root.facts.min_length > 1;
    // A vectorised search for a byte that is everywhere stops too often to beat the window.
    let is_common =
        |symbol: usize| u8::try_from(symbol).is_ok_and(|byte| byte.is_ascii_alphanumeric() || byte == b' ');
    Search {
        anchor,
        first,
        needles: if is_long && first.symbols().any(is_common) { Needles::Many } else { Needles::of(first) },
        prefix: (bytes.len() > 1).then(|| bytes.into()),
        window: if is_long { window(root, unicode) } else { Window::new(&[first]) },
        min_length: root.facts.min_length,
        max_distance_from_end: if ends_text { root.facts.max_length } else { UNBOUNDED },
        skip_run: None,
    }
}

/// A set of offsets from the start of a match, one bit each. Offsets past the last bit are dropped.
type Offsets = u8;

fn window(root: &Node, unicode: bool) -> Window {
    let mut survey = OffsetSurvey { units: [Guard::NOTHING; Offsets::BITS as usize], unicode };
    survey.visit(root, 1);
    let length = root.facts.min_length.min(Offsets::BITS);
    Window::new(&survey.units[..length as usize])
}

/// Collects the code units that a match may have at each of its first offsets.
struct OffsetSurvey {
    units: [Guard; Offsets::BITS as usize],
    unicode: bool,
}

impl OffsetSurvey {
    /// Records `node` as beginning at any of `starts`, and returns where it may end.
    fn visit(&mut self, node: &Node, starts: Offsets) -> Offsets {
        match &node.kind {
            _ if starts == 0 => 0,
            Kind::Literal(units) => units
                .iter()
                .take(Offsets::BITS as usize)
                .fold(starts, |offsets, &unit| self.admit(offsets, Guard::of_units([unit]))),
            Kind::EitherCase(units) => units
                .iter()
                .take(Offsets::BITS as usize)
                .fold(starts, |offsets, &unit| self.admit(offsets, Guard::of_units(ascii_cases(unit)))),
            Kind::Set(_) => {
                let ends = self.admit(starts, node.facts.first);
                if self.unicode && node.facts.max_length > 1 {
                    ends | self.admit(ends, Guard::WIDE)
                } else {
                    ends
                }
            }
            Kind::Sequence(items) => items.iter().fold(starts, |offsets, item| self.visit(item, offsets)),
            Kind::Choice(alternatives) => {
                alternatives.iter().fold(0, |ends, node| ends | self.visit(node, starts))
            }
            Kind::Capture { body, .. } => self.visit(body, starts),
            Kind::Repeat(repeat) => self.repeat(repeat, starts),
            Kind::Look { .. } | Kind::Assert(_) => starts,
            Kind::BackReference { .. } => self.give_up(starts),
        }
    }

    fn repeat(&mut self, repeat: &Repeat, starts: Offsets) -> Offsets {
        // Only a leaf is visited more than once, which keeps nested loops linear.
        let is_leaf = matches!(repeat.body.kind, Kind::Literal(_) | Kind::EitherCase(_) | Kind::Set(_));
        let (mut offsets, mut ends) = (starts, if repeat.min == 0 { starts } else { 0 });
        for count in 1..=repeat.max.min(Offsets::BITS) {
            if count > 1 && !is_leaf {
                return ends | self.give_up(offsets);
            }
            offsets = self.visit(&repeat.body, offsets);
            if count >= repeat.min {
                ends |= offsets;
            }
        }
        ends
    }

    /// Records one of `units` at each of `offsets`, and returns the offsets after them.
    fn admit(&mut self, offsets: Offsets, units: Guard) -> Offsets {
        let mut rest = offsets;
        while let Some(known) = self.units.get_mut(rest.trailing_zeros() as usize) {
            (*known, rest) = (*known | units, rest & (rest - 1));
        }
        offsets << 1
    }

    /// Records any text at all from the first of `starts` on.
    fn give_up(&mut self, starts: Offsets) -> Offsets {
        let onwards = starts | starts.wrapping_neg();
        self.admit(onwards, Guard::ANYTHING);
        onwards
    }
}
