//! Turns the text of a pattern into nodes.

mod class;
mod lower;
mod respell;
mod survey;

use std::cell::RefCell;

use oxc_allocator::Allocator;
use oxc_regular_expression::visit::Visit;
use oxc_regular_expression::{LiteralParser, Options, ast};
use survey::Groups;

use crate::node::Node;
use crate::unicode::Property;
use crate::{Flags, GroupName, SyntaxError};

/// The most memory that the arena keeps for the next pattern.
const RETAINED_ARENA_BYTES: usize = 1 << 18;

thread_local! {
    static ARENA: RefCell<Allocator> = RefCell::default();
}

pub struct Parsed {
    pub root: Node,
    pub capture_count: u32,
    pub names: Vec<GroupName>,
}

pub fn parse(pattern: &[u16], flags: Flags) -> Result<Parsed, SyntaxError> {
    let groups = survey::survey(pattern, flags)?;
    let root = with_tree(pattern, flags, &groups, |tree| lower::lower(tree, flags, &groups))?;
    Ok(Parsed { root, capture_count: groups.count + 1, names: groups.names })
}

pub fn check(pattern: &[u16], flags: Flags) -> Result<(), SyntaxError> {
    /// The parser accepts a few properties that ECMAScript leaves out.
    struct Properties {
        are_known: bool,
    }
    impl<'a> Visit<'a> for Properties {
        fn visit_unicode_property_escape(&mut self, escape: &ast::UnicodePropertyEscape<'a>) {
            self.are_known &=
                escape.strings || Property::named(&escape.name, escape.value.as_deref()).is_some();
        }
    }
    let groups = survey::survey(pattern, flags)?;
    if groups.is_plain {
        return Ok(());
    }
    with_tree(pattern, flags, &groups, |tree| {
        let mut properties = Properties { are_known: true };
        if flags.is_unicode() {
            properties.visit_pattern(tree);
        }
        properties.are_known.then_some(()).ok_or_else(class::unknown_property)
    })
}

fn with_tree<T>(
    pattern: &[u16],
    flags: Flags,
    groups: &Groups,
    read: impl FnOnce(&ast::Pattern) -> Result<T, SyntaxError>,
) -> Result<T, SyntaxError> {
    let text = respell::respell(pattern, flags, groups)?;
    let mode = match flags.is_unicode() {
        true => Some(if flags.contains(Flags::UNICODE) { "u" } else { "v" }),
        false => None,
    };
    ARENA.with_borrow_mut(|arena| {
        let result = match LiteralParser::new(arena, &text, mode, Options::default()).parse() {
            Ok(tree) => read(&tree),
            Err(error) => {
                Err(SyntaxError::malformed(error.message.trim_start_matches("Invalid regular expression: ")))
            }
        };
        if arena.capacity() > RETAINED_ARENA_BYTES {
            *arena = Allocator::default();
        } else {
            arena.reset();
        }
        result
    })
}

/// A reading position in a pattern.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a [u16]);

impl Cursor<'_> {
    fn next(&mut self) -> Option<u16> {
        self.0.split_off_first().copied()
    }

    /// Consumes up to a bracket, backslash, bar or quantifier, and gives that.
    fn next_special(&mut self) -> Option<u8> {
        const SPECIAL: u128 = {
            let (mut bits, mut rest) = (0, br"()[]{}\|*+?".as_slice());
            while let [byte, others @ ..] = rest {
                (bits, rest) = (bits | 1 << *byte, others);
            }
            bits
        };
        self.0 = &self.0[self.0.iter().position(|&unit| unit < 0x80 && SPECIAL >> unit & 1 != 0)?..];
        self.next().map(|unit| unit as u8)
    }

    fn peek_ascii(&self) -> Option<u8> {
        self.0.first().and_then(|&unit| u8::try_from(unit).ok()).filter(u8::is_ascii)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.0.len() >= text.len()
            && text.bytes().zip(self.0).all(|(byte, &unit)| u16::from(byte) == unit);
        if found {
            self.0 = &self.0[text.len()..];
        }
        found
    }

    /// Consumes `(?<` past its parenthesis, unless it begins a lookbehind.
    fn eat_name_opening(&mut self) -> bool {
        let mut ahead = *self;
        let found = ahead.eat("?<") && !matches!(ahead.peek_ascii(), Some(b'=' | b'!'));
        if found {
            *self = ahead;
        }
        found
    }

    /// Reads up to `limit` digits. Returns their value, which saturates, and how many there were.
    fn number(&mut self, radix: u32, limit: usize) -> (u64, usize) {
        let (mut value, mut length) = (0u64, 0);
        while length < limit
            && let Some(digit) = self.peek_ascii().and_then(|byte| char::from(byte).to_digit(radix))
        {
            value = value.saturating_mul(radix.into()).saturating_add(digit.into());
            length += 1;
            self.next();
        }
        (value, length)
    }

    /// Reads a group name and its closing `>`, decoding escapes. The parser checks that it is an identifier.
    fn group_name(&mut self) -> Result<String, SyntaxError> {
        let invalid = || SyntaxError::malformed("Invalid group name");
        let mut units = Vec::new();
        while !self.eat(">") {
            if self.eat("\\u{") {
                let value = u32::try_from(self.number(16, usize::MAX).0).ok().filter(|_| self.eat("}"));
                units.extend_from_slice(
                    value.and_then(char::from_u32).ok_or_else(invalid)?.encode_utf16(&mut [0; 2]),
                );
            } else if self.eat("\\u") {
                let (value, 4) = self.number(16, 4) else { return Err(invalid()) };
                units.push(value as u16);
            } else {
                units.push(self.next().ok_or_else(invalid)?);
            }
        }
        String::from_utf16(&units).ok().filter(|name| !name.contains(['>', '\\'])).ok_or_else(invalid)
    }
}
