//! Evaluates character classes and class escapes.
//!
//! Under the `i` flag every set is closed over case, so the matcher never folds the text for a class.

use std::collections::BTreeSet;

use oxc_regular_expression::ast::{
    self, CharacterClassContents as Item, CharacterClassContentsKind as Operation,
    CharacterClassEscapeKind as Escape,
};

use super::lower::{Lowering, Sequence};
use crate::charset::{CharSet, DIGITS, Ranges, WHITE_SPACE, WORD};
use crate::node::{Kind, Node};
use crate::program::Folding;
use crate::{Flags, SyntaxError, unicode};

/// What a string costs of the expansion budget, beside its characters: it becomes a node.
const STRING_COST: usize = 16;

/// The value of a class: characters and, with the `v` flag, strings of any other length.
#[derive(Default)]
pub struct ClassSet {
    characters: CharSet,
    /// Case-folded under the `i` flag.
    strings: BTreeSet<Vec<u32>>,
}

impl From<CharSet> for ClassSet {
    fn from(characters: CharSet) -> Self {
        Self { characters, strings: BTreeSet::new() }
    }
}

pub fn unknown_property() -> SyntaxError {
    SyntaxError::malformed("Invalid unicode property name and/or value")
}

impl Lowering<'_> {
    pub fn class(&mut self, class: &ast::CharacterClass) -> Result<ClassSet, SyntaxError> {
        let mut set = match (class.kind, class.body.split_first()) {
            (Operation::Union, _) | (_, None) => self.union(&class.body)?,
            (operation, Some((first, rest))) => {
                let mut set = self.union(std::slice::from_ref(first))?;
                let intersect = operation == Operation::Intersection;
                for item in rest {
                    let other = self.union(std::slice::from_ref(item))?;
                    self.spend(set.characters.ranges().len() + set.strings.len())?;
                    let removed = if intersect { other.characters.complement() } else { other.characters };
                    set.characters = set.characters.without(&removed);
                    set.strings.retain(|string| other.strings.contains(string) == intersect);
                }
                set
            }
        };
        if class.negative {
            set.characters = set.characters.complement();
        }
        Ok(set)
    }

    fn union(&mut self, items: &[Item]) -> Result<ClassSet, SyntaxError> {
        // Spelled-out characters are closed over case together; every other item closes itself.
        let (mut spelled, mut closed, mut strings) = (Ranges::new(), Ranges::new(), BTreeSet::new());
        for item in items {
            let set = match item {
                Item::Character(character) => {
                    spelled.push((character.value, character.value));
                    continue;
                }
                Item::CharacterClassRange(range) => {
                    spelled.push((range.min.value, range.max.value));
                    continue;
                }
                Item::CharacterClassEscape(escape) => self.class_escape(escape.kind).into(),
                Item::UnicodePropertyEscape(escape) => self.property(escape)?,
                Item::NestedCharacterClass(class) => self.class(class)?,
                Item::ClassStringDisjunction(disjunction) => self.strings(
                    disjunction.body.iter().map(|string| string.body.iter().map(|c| c.value).collect()),
                )?,
            };
            closed.extend_from_slice(set.characters.ranges());
            if !set.strings.is_empty() {
                strings.extend(set.strings);
            }
        }
        let mut characters = self.close(CharSet::new(spelled));
        self.spend(closed.len() + characters.ranges().len())?;
        if !closed.is_empty() {
            closed.extend_from_slice(characters.ranges());
            characters = CharSet::new(closed);
        }
        Ok(ClassSet { characters, strings })
    }

    pub fn class_escape(&self, escape: Escape) -> CharSet {
        let set = match escape {
            Escape::D | Escape::NegativeD => CharSet::of_ordered(DIGITS),
            Escape::S | Escape::NegativeS => CharSet::of_ordered(WHITE_SPACE),
            Escape::W | Escape::NegativeW if self.folding() == Some(Folding::Unicode) => {
                self.close(CharSet::of_ordered(WORD))
            }
            Escape::W | Escape::NegativeW => CharSet::of_ordered(WORD),
        };
        if matches!(escape, Escape::D | Escape::S | Escape::W) { set } else { set.complement() }
    }

    pub fn property(&mut self, escape: &ast::UnicodePropertyEscape) -> Result<ClassSet, SyntaxError> {
        if escape.strings {
            return self.strings(
                unicode::property_of_strings(&escape.name).ok_or_else(unknown_property)?.into_iter(),
            );
        }
        let set = unicode::property(&escape.name, escape.value.as_deref()).ok_or_else(unknown_property)?;
        self.spend(set.ranges().len())?;
        // `u` complements before it folds, and `v` after.
        Ok(ClassSet::from(match (escape.negative, self.flags.contains(Flags::UNICODE_SETS)) {
            (false, _) => self.close(set),
            (true, false) => self.close(set.complement()),
            (true, true) => self.close(set).complement(),
        }))
    }

    fn strings(&mut self, members: impl Iterator<Item = Vec<u32>>) -> Result<ClassSet, SyntaxError> {
        let (mut characters, mut strings) = (Ranges::new(), BTreeSet::new());
        for mut string in members {
            if let [character] = string[..] {
                characters.push((character, character));
                continue;
            }
            self.spend(STRING_COST + string.len())?;
            if self.folding().is_some() {
                string.iter_mut().for_each(|character| *character = unicode::simple_fold(*character));
            }
            strings.insert(string);
        }
        Ok(ClassSet { characters: self.close(CharSet::new(characters)), strings })
    }

    fn close(&self, set: CharSet) -> CharSet {
        match self.folding() {
            Some(folding) => unicode::close_over_case(set, folding),
            None => set,
        }
    }

    /// The node that matches a member of `set`, trying longer members first.
    pub fn class_node(&self, set: ClassSet) -> Node {
        let characters = Node::new(Kind::Set(set.characters));
        if set.strings.is_empty() {
            return characters;
        }
        let mut strings = Vec::from_iter(set.strings);
        strings.sort_by_key(|string| std::cmp::Reverse(string.len()));
        let string_node = |string: &Vec<u32>| {
            let mut sequence = Sequence::default();
            string.iter().for_each(|&character| self.push_character(&mut sequence, character));
            sequence.finish()
        };
        let mut alternatives: Vec<Node> = strings.iter().map(string_node).collect();
        alternatives.insert(strings.partition_point(|string| !string.is_empty()), characters);
        Node::choice(alternatives)
    }
}
