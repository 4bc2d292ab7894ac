//! Lowers oxc's syntax tree to nodes.

use oxc_regular_expression::ast::{self, BoundaryAssertionKind, LookAroundAssertionKind, Modifier, Term};

use super::survey::Groups;
use crate::charset::{CharSet, LINE_TERMINATORS};
use crate::node::{Kind, Node, Repeat, Units};
use crate::program::{Assertion, Folding, UNBOUNDED};
use crate::{Flags, SyntaxError, unicode};

/// How many ranges, string characters and group references a pattern may expand to.
const EXPANSION_BUDGET: usize = 1 << 22;

pub fn lower(pattern: &ast::Pattern, flags: Flags, groups: &Groups) -> Result<Node, SyntaxError> {
    Lowering { flags, groups, next_group: 1, budget: EXPANSION_BUDGET }.disjunction(&pattern.body)
}

pub struct Lowering<'a> {
    /// The flags in force, which modifiers change.
    pub flags: Flags,
    groups: &'a Groups,
    next_group: u32,
    budget: usize,
}

/// Builds a sequence, gathering neighbouring characters into literals.
#[derive(Default)]
pub struct Sequence {
    items: Vec<Node>,
    literal: Units,
    /// Whether `literal` is ASCII that starts with a letter, and matches in either case.
    ignores_case: bool,
}

impl Sequence {
    #[inline(always)]
    fn push(&mut self, node: Node) {
        match node.kind {
            Kind::Literal(units) => self.push_units(&units),
            _ => {
                self.end_literal();
                self.items.push(node);
            }
        }
    }

    #[inline(always)]
    fn push_units(&mut self, units: &[u16]) {
        if self.ignores_case {
            self.end_literal();
        }
        units.iter().for_each(|&unit| self.literal.push(unit));
    }

    fn push_in_either_case(&mut self, character: u8) {
        if !self.ignores_case && character.is_ascii_alphabetic() {
            self.end_literal();
            self.ignores_case = true;
        }
        self.literal.push(character.into());
    }

    fn take_literal(&mut self) -> Node {
        let units = std::mem::take(&mut self.literal);
        if std::mem::take(&mut self.ignores_case) {
            Node::either_case(units)
        } else {
            Node::new(Kind::Literal(units))
        }
    }

    fn end_literal(&mut self) {
        if !self.literal.is_empty() {
            let node = self.take_literal();
            self.items.push(node);
        }
    }

    pub fn finish(mut self) -> Node {
        if self.items.is_empty() && !self.literal.is_empty() {
            return self.take_literal();
        }
        self.end_literal();
        Node::sequence(self.items)
    }
}

impl Lowering<'_> {
    fn disjunction(&mut self, disjunction: &ast::Disjunction) -> Result<Node, SyntaxError> {
        if let [only] = &disjunction.body[..] {
            return self.terms(&only.body);
        }
        let mut alternatives = Vec::with_capacity(disjunction.body.len());
        for alternative in &disjunction.body {
            alternatives.push(self.terms(&alternative.body)?);
        }
        Ok(Node::choice(alternatives))
    }

    fn terms(&mut self, terms: &[Term]) -> Result<Node, SyntaxError> {
        let mut sequence = Sequence::default();
        for term in terms {
            match term {
                Term::Character(character) => self.push_character(&mut sequence, character.value),
                _ if terms.len() == 1 => return self.term(term),
                _ => sequence.push(self.term(term)?),
            }
        }
        Ok(sequence.finish())
    }

    pub fn push_character(&self, sequence: &mut Sequence, code: u32) {
        if let Some(folding) = self.folding() {
            if unicode::stays_in_ascii(code, folding) {
                return sequence.push_in_either_case(code as u8);
            }
            let set = unicode::close_over_case(CharSet::single(code), folding);
            if set != CharSet::single(code) {
                return sequence.push(Node::new(Kind::Set(set)));
            }
        }
        match char::from_u32(code) {
            Some(character) => sequence.push_units(character.encode_utf16(&mut [0; 2])),
            // As a code unit it would match half of a pair.
            None if self.flags.is_unicode() => sequence.push(Node::new(Kind::Set(CharSet::single(code)))),
            None => sequence.push_units(&[code as u16]),
        }
    }

    fn term(&mut self, term: &Term) -> Result<Node, SyntaxError> {
        let kind = match term {
            Term::Character(_) => return self.terms(std::slice::from_ref(term)),
            Term::Dot(_) if self.flags.contains(Flags::DOT_ALL) => Kind::Set(CharSet::everything()),
            Term::Dot(_) => Kind::Set(CharSet::of_ordered(LINE_TERMINATORS).complement()),
            Term::CharacterClassEscape(escape) => Kind::Set(self.class_escape(escape.kind)),
            Term::UnicodePropertyEscape(escape) => {
                return self.property(escape).map(|set| self.class_node(set));
            }
            Term::CharacterClass(class) => return self.class(class).map(|set| self.class_node(set)),
            Term::BoundaryAssertion(assertion) => Kind::Assert(self.assertion(&assertion.kind)),
            Term::LookAroundAssertion(look) => {
                use LookAroundAssertionKind::{Lookbehind, NegativeLookahead, NegativeLookbehind};
                Kind::Look {
                    behind: matches!(look.kind, Lookbehind | NegativeLookbehind),
                    negative: matches!(look.kind, NegativeLookahead | NegativeLookbehind),
                    body: Box::new(self.disjunction(&look.body)?),
                }
            }
            Term::Quantifier(quantifier) => return self.quantifier(quantifier),
            Term::CapturingGroup(group) => {
                let index = self.next_group;
                self.next_group += 1;
                Kind::Capture { index, body: Box::new(self.disjunction(&group.body)?) }
            }
            Term::IgnoreGroup(group) => return self.modified_group(group),
            Term::IndexedReference(reference) => {
                Kind::BackReference { groups: vec![reference.index], folding: self.folding() }
            }
            Term::NamedReference(reference) => {
                let groups = self.groups.named(&reference.name).to_vec();
                self.spend(groups.len())?;
                Kind::BackReference { groups, folding: self.folding() }
            }
        };
        Ok(Node::new(kind))
    }

    fn quantifier(&mut self, quantifier: &ast::Quantifier) -> Result<Node, SyntaxError> {
        let count = |count: u64| u32::try_from(count).unwrap_or(UNBOUNDED);
        let first_group = self.next_group;
        Ok(Node::repeat(Repeat {
            body: self.term(&quantifier.body)?,
            min: count(quantifier.min),
            max: quantifier.max.map_or(UNBOUNDED, count),
            greedy: quantifier.greedy,
            groups: first_group..self.next_group,
        }))
    }

    fn modified_group(&mut self, group: &ast::IgnoreGroup) -> Result<Node, SyntaxError> {
        const MODIFIERS: [(Modifier, Flags); 3] = [
            (Modifier::I, Flags::IGNORE_CASE),
            (Modifier::M, Flags::MULTILINE),
            (Modifier::S, Flags::DOT_ALL),
        ];
        let outer = self.flags;
        if let Some(modifiers) = &group.modifiers {
            for (modifier, flag) in MODIFIERS {
                let inherited = outer.contains(flag) && !modifiers.disabling.contains(modifier);
                self.flags.set(flag, inherited || modifiers.enabling.contains(modifier));
            }
        }
        let body = self.disjunction(&group.body);
        self.flags = outer;
        body
    }

    fn assertion(&self, kind: &BoundaryAssertionKind) -> Assertion {
        let multiline = self.flags.contains(Flags::MULTILINE);
        let folded = self.folding() == Some(Folding::Unicode);
        match kind {
            BoundaryAssertionKind::Start if multiline => Assertion::LineStart,
            BoundaryAssertionKind::Start => Assertion::TextStart,
            BoundaryAssertionKind::End if multiline => Assertion::LineEnd,
            BoundaryAssertionKind::End => Assertion::TextEnd,
            BoundaryAssertionKind::Boundary => Assertion::WordBoundary { negative: false, folded },
            BoundaryAssertionKind::NegativeBoundary => Assertion::WordBoundary { negative: true, folded },
        }
    }

    pub fn folding(&self) -> Option<Folding> {
        let folding = if self.flags.is_unicode() { Folding::Unicode } else { Folding::Legacy };
        self.flags.contains(Flags::IGNORE_CASE).then_some(folding)
    }

    /// Accounts for syntax that stands for much more than its own length.
    pub fn spend(&mut self, amount: usize) -> Result<(), SyntaxError> {
        self.budget = self.budget.checked_sub(amount).ok_or(SyntaxError::TooLarge)?;
        Ok(())
    }
}
