//! Rewrites a pattern as UTF-8 that oxc's parser reads as the specification does.
//!
//! UTF-8 cannot hold a lone surrogate. The parser also misreads control escapes in classes, octal escapes
//! above `\377`, references in patterns with modifiers, escapes in group names, a final backslash and very
//! large counts. Each of these becomes a plainer spelling of the same thing, or an error.

use super::Cursor;
use super::survey::Groups;
use crate::{Flags, SyntaxError};

struct Respeller<'a> {
    cursor: Cursor<'a>,
    text: String,
    unicode: bool,
    groups: &'a Groups,
}

pub fn respell(pattern: &[u16], flags: Flags, groups: &Groups) -> Result<String, SyntaxError> {
    let text = String::with_capacity(pattern.len());
    let mut this = Respeller { cursor: Cursor(pattern), text, unicode: flags.is_unicode(), groups };
    let mut class_depth = 0;
    while let Some(byte) = this.copy_character() {
        match byte {
            b'\\' => this.escape(class_depth > 0)?,
            b'[' if class_depth == 0 || flags.contains(Flags::UNICODE_SETS) => class_depth += 1,
            b']' if class_depth > 0 => class_depth -= 1,
            b'(' if class_depth == 0 && this.cursor.eat_name_opening() => this.name("?<")?,
            b'{' if class_depth == 0 => this.counts()?,
            _ => {}
        }
    }
    Ok(this.text)
}

impl Respeller<'_> {
    /// Copies one character. Returns it if it is ASCII, and zero if it is anything else.
    #[inline(always)]
    fn copy_character(&mut self) -> Option<u8> {
        if let Some(byte) = self.cursor.peek_ascii() {
            self.cursor.next();
            self.text.push(byte.into());
            return Some(byte);
        }
        self.copy_other_character()
    }

    fn copy_other_character(&mut self) -> Option<u8> {
        let code = crate::unicode::characters(self.cursor.0, self.unicode).next()?;
        self.cursor.0 = &self.cursor.0[1 + usize::from(code > 0xFFFF)..];
        match char::from_u32(code) {
            Some(character) => self.text.push(character),
            None => {
                self.text.push('\\');
                self.write_code(code.into());
            }
        }
        Some(0)
    }

    /// Completes an escape with the character `code`.
    fn write_code(&mut self, code: u64) {
        self.text += &if self.unicode { format!("u{{{code:X}}}") } else { format!("u{code:04X}") };
    }

    /// Handles what follows a backslash, which is already copied.
    fn escape(&mut self, in_class: bool) -> Result<(), SyntaxError> {
        let invalid = || SyntaxError::malformed("Invalid escape");
        match self.cursor.peek_ascii() {
            None => {
                let unit = self
                    .cursor
                    .next()
                    .ok_or_else(|| SyntaxError::malformed("`\\` at the end of the pattern"))?;
                if self.unicode {
                    return Err(invalid());
                }
                self.write_code(unit.into());
            }
            Some(b'c') => {
                self.cursor.next();
                let legacy = in_class && !self.unicode;
                match self.cursor.peek_ascii() {
                    Some(byte)
                        if byte.is_ascii_alphabetic() || (legacy && matches!(byte, b'0'..=b'9' | b'_')) =>
                    {
                        self.cursor.next();
                        self.write_code((byte % 32).into());
                    }
                    _ if self.unicode => return Err(invalid()),
                    _ => self.text.push_str("\\c"),
                }
            }
            Some(first @ b'0'..=b'9') => {
                let mut ahead = self.cursor;
                let (number, length) = ahead.number(10, usize::MAX);
                let is_reference = !in_class && first != b'0' && number <= self.groups.count.into();
                if is_reference || (first == b'0' && length == 1) {
                    self.copy_character();
                } else if self.unicode {
                    return Err(invalid());
                } else if first >= b'8' {
                    self.cursor.next();
                    self.write_code(first.into());
                } else {
                    let (code, _) = self.cursor.number(8, if first <= b'3' { 3 } else { 2 });
                    self.write_code(code);
                }
            }
            Some(b'k') if !in_class && !self.groups.names.is_empty() && self.cursor.eat("k<") => {
                self.name("k<")?
            }
            // These braces hold a code point, not a count.
            Some(b'u') if self.unicode && self.cursor.eat("u{") => self.text.push_str("u{"),
            Some(_) => _ = self.copy_character(),
        }
        Ok(())
    }

    fn name(&mut self, opening: &str) -> Result<(), SyntaxError> {
        self.text.extend([opening, &self.cursor.group_name()?, ">"]);
        Ok(())
    }

    /// After a brace: if a quantifier has counts that no text could reach, writes it with smaller ones.
    fn counts(&mut self) -> Result<(), SyntaxError> {
        const LIMIT: u64 = u32::MAX as u64;
        let mut ahead = self.cursor;
        let (min, min_digits) = ahead.number(10, usize::MAX);
        let (max, max_digits) = if ahead.eat(",") { ahead.number(10, usize::MAX) } else { (min, min_digits) };
        if min_digits == 0 || !ahead.eat("}") || min.max(max) <= LIMIT {
            return Ok(());
        }
        if max_digits > 0 && max < min {
            return Err(SyntaxError::malformed("Numbers out of order in braced quantifier"));
        }
        self.cursor = ahead;
        self.text += &format!("{},}}", min.min(LIMIT));
        Ok(())
    }
}
