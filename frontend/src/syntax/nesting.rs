//! Bounds the depth of a text before the parser and the passes, which all recurse, see it.

use oxc_span::SourceType;

use crate::diagnostic::Fault;

const MAX_SOURCE_BYTES: usize = 1 << 30;
const MAX_BRACKETS: usize = 2_500;
/// The parser reads what may be the parameters of an arrow twice, with all that is inside.
const MAX_PARAMETER_LISTS: usize = 500;
/// A comparison looks like the start of either, so these count more than the text has.
const MAX_TYPE_ARGUMENTS: usize = 1_000;
const MAX_ELEMENTS: usize = 10_000;
/// How many operators and keywords may be unfinished at once.
const MAX_OPERATORS: usize = 200_000;
/// Looking up a name walks the scopes around it, so a scope that has no brackets counts for more.
const OPERATORS_PER_SCOPE: usize = 40;
/// Each label is compared with all of those around it.
const OPERATORS_PER_LABEL: usize = 8;

/// A generous bound on the stack that any pass takes for the level that one byte can open.
const STACK_PER_BYTE: usize = 4 << 10;
const BASE_STACK: usize = 256 << 10;

/// The stack that compiling `text` may need. The scan has to guess where regular expressions and comments start, so
/// this rests on the length alone. Pages that stay untouched cost nothing.
pub fn stack_needed(text: &str, language: SourceType) -> Result<usize, Fault> {
    if text.len() > MAX_SOURCE_BYTES {
        return Err(Fault::new(0, "the source is larger than 1 GiB"));
    }
    Scan { bytes: text.as_bytes(), language, ..Scan::default() }.run()?;
    Ok(BASE_STACK + text.len() * STACK_PER_BYTE)
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Token {
    #[default]
    Operator,
    Operand,
    Dot,
    /// A keyword whose parentheses are followed by a statement.
    Head,
    Semicolon,
    CloseBrace,
}

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Plain,
    Head,
    Substitution,
}

/// What `<` has opened. Unlike an operator, it stays open across a comma.
#[derive(Clone, Copy, Default)]
struct Angles {
    type_arguments: usize,
    elements: usize,
}

/// A bracket, with the counts outside it.
struct OpenBracket {
    kind: Bracket,
    operators: usize,
    at_last_if: usize,
    angles: Angles,
    parameter_lists: usize,
}

#[derive(Default)]
struct Scan<'s> {
    bytes: &'s [u8],
    language: SourceType,
    angles: Angles,
    at: usize,
    previous: Token,
    after_newline: bool,
    brackets: Vec<OpenBracket>,
    /// How many of them may hold the parameters of an arrow.
    parameter_lists: usize,
    operators: usize,
    /// The count of operators at the last `if` between these brackets, which an `else` comes back to.
    at_last_if: usize,
    /// No regular expression starts before this offset, which keeps failed guesses linear.
    division_until: usize,
}

impl Scan<'_> {
    fn run(&mut self) -> Result<(), Fault> {
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += 1;
            let next = self.bytes.get(self.at).copied();
            self.previous = match byte {
                b' ' | b'\t' => {
                    self.skip_while(|byte| byte == b' ');
                    continue;
                }
                b'\n' | b'\r' => {
                    self.after_newline = true;
                    continue;
                }
                b'/' if next == Some(b'/') => {
                    self.at = self.line_end();
                    continue;
                }
                b'/' if next == Some(b'*') => {
                    let end = memchr::memmem::find(&self.bytes[self.at + 1..], b"*/");
                    self.at = end.map_or(self.bytes.len(), |end| self.at + end + 3);
                    continue;
                }
                _ if is_word_byte(byte) => self.word()?,
                _ => self.punctuation(byte)?,
            };
            self.after_newline = false;
        }
        Ok(())
    }

    fn word(&mut self) -> Result<Token, Fault> {
        let start = self.at - 1;
        self.skip_while(is_word_byte);
        if self.previous == Token::Dot {
            return Ok(Token::Operand);
        }
        let word = &self.bytes[start..self.at];
        if word == b"else" {
            self.operators = self.operators.max(self.at_last_if);
        }
        if matches!(word, b"else" | b"in" | b"instanceof" | b"of" | b"extends" | b"as" | b"satisfies") {
            return self.deepen(Token::Operator);
        }
        let may_start_statement = word == b"case"
            || matches!(self.previous, Token::Semicolon | Token::CloseBrace)
            || (self.previous == Token::Operand && self.after_newline);
        if may_start_statement && !matches!(word, b"catch" | b"finally") {
            self.finish_statement();
        }
        match word {
            b"if" => {
                self.at_last_if = self.operators;
                self.deepen(Token::Head)
            }
            b"while" => self.deepen(Token::Head),
            b"for" | b"with" => self.deepen_by(OPERATORS_PER_SCOPE, Token::Head),
            b"do" | b"new" | b"typeof" | b"void" | b"delete" | b"await" | b"yield" | b"return" | b"throw"
            | b"case" | b"class" | b"keyof" | b"readonly" => self.deepen(Token::Operator),
            _ => Ok(Token::Operand),
        }
    }

    fn punctuation(&mut self, byte: u8) -> Result<Token, Fault> {
        if self.previous == Token::Semicolon {
            self.finish_statement();
        }
        if matches!(byte, b'<' | b'>') {
            self.angle()?;
        }
        let start = self.at;
        match byte {
            b';' => Ok(Token::Semicolon),
            b',' => {
                self.finish_operators();
                Ok(Token::Operator)
            }
            b'(' if self.previous == Token::Head => self.open(Bracket::Head),
            b'(' if self.may_start_parameters() => self.open_parameters(),
            b'(' | b'[' | b'{' => self.open(Bracket::Plain),
            b')' | b']' | b'}' => {
                let Some(bracket) = self.brackets.pop() else { return Ok(Token::Operand) };
                (self.operators, self.at_last_if) = (bracket.operators, bracket.at_last_if);
                (self.angles, self.parameter_lists) = (bracket.angles, bracket.parameter_lists);
                match bracket.kind {
                    Bracket::Substitution => self.template(),
                    Bracket::Head => Ok(Token::Operator),
                    Bracket::Plain if byte == b'}' => Ok(Token::CloseBrace),
                    Bracket::Plain => Ok(Token::Operand),
                }
            }
            b'"' | b'\'' => {
                self.skip_to(|end| end == byte || end == b'\n');
                Ok(Token::Operand)
            }
            b'`' => {
                self.deepen(Token::Operand)?;
                self.template()
            }
            b'/' if self.previous != Token::Operand && self.skip_regular_expression() => {
                self.count_groups(start)
            }
            b':' => self.deepen_by(OPERATORS_PER_LABEL, Token::Operator),
            b'.' => self.deepen(Token::Dot),
            b'=' if self.bytes.get(self.at) == Some(&b'>') => {
                self.deepen_by(OPERATORS_PER_SCOPE, Token::Operator)
            }
            b'+' | b'-' if self.previous == Token::Operand && self.bytes.get(self.at) == Some(&byte) => {
                self.at += 1;
                self.deepen(Token::Operand)
            }
            _ => self.deepen(Token::Operator),
        }
    }

    fn template(&mut self) -> Result<Token, Fault> {
        while self.skip_to(|byte| byte == b'`' || byte == b'$') == Some(b'$') {
            if self.bytes.get(self.at) == Some(&b'{') {
                self.at += 1;
                return self.open(Bracket::Substitution);
            }
        }
        Ok(Token::Operand)
    }

    fn skip_regular_expression(&mut self) -> bool {
        let start = self.at;
        // `</` and `/>` close a JSX element.
        let is_in_tag = self.bytes[..start].ends_with(b"</") || self.bytes.get(start) == Some(&b'>');
        if start < self.division_until || (is_in_tag && self.angles.elements > 0) {
            return false;
        }
        let mut in_class = false;
        loop {
            match self.skip_to(|byte| matches!(byte, b'/' | b'[' | b']' | b'\n')) {
                Some(b'/') if !in_class => return true,
                Some(b'[') => in_class = true,
                Some(b']') => in_class = false,
                Some(b'/') => {}
                _ => break,
            }
        }
        self.division_until = std::mem::replace(&mut self.at, start);
        false
    }

    /// The parser of patterns recurses too. This counts the pattern that ends here.
    fn count_groups(&mut self, start: usize) -> Result<Token, Fault> {
        let (mut groups, mut classes, mut deepest) = (0_usize, 0_usize, 0);
        let nests_classes = self.bytes[self.at..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphabetic())
            .any(|&flag| flag == b'v');
        let mut pattern = self.bytes[start..self.at].iter();
        while let Some(byte) = pattern.next() {
            match byte {
                b'\\' => _ = pattern.next(),
                b'[' if classes == 0 || nests_classes => classes += 1,
                b']' => classes = classes.saturating_sub(1),
                b'(' if classes == 0 => groups += 1,
                b')' if classes == 0 => groups = groups.saturating_sub(1),
                _ => {}
            }
            deepest = deepest.max(groups + classes);
        }
        if deepest > MAX_BRACKETS {
            return Err(
                self.too_deep(format!("a regular expression is nested more than {MAX_BRACKETS} deep"))
            );
        }
        Ok(Token::Operand)
    }

    /// Moves past the first unescaped byte that `ends` accepts, and gives that byte.
    fn skip_to(&mut self, ends: impl Fn(u8) -> bool) -> Option<u8> {
        loop {
            let byte = *self.bytes.get(self.at)?;
            self.at += 1;
            if byte == b'\\' {
                self.at += if self.bytes[self.at..].starts_with(b"\r\n") { 2 } else { 1 };
            } else if ends(byte) {
                return Some(byte);
            }
        }
    }

    fn skip_while(&mut self, accepts: impl Fn(u8) -> bool) {
        self.at += self.bytes[self.at..].iter().take_while(|&&byte| accepts(byte)).count();
    }

    fn line_end(&self) -> usize {
        let rest = &self.bytes[self.at..];
        let ends = |&at: &usize| rest[at] != 0xE2 || matches!(rest[at + 1..], [0x80, 0xA8 | 0xA9, ..]);
        self.at + memchr::memchr3_iter(b'\n', b'\r', 0xE2, rest).find(ends).unwrap_or(rest.len())
    }

    fn angle(&mut self) -> Result<(), Fault> {
        let (outside, Angles { type_arguments, elements }) = (self.outer_angles(), &mut self.angles);
        match (&self.bytes[..self.at], self.bytes.get(self.at)) {
            // As types, `<<` starts a function, whose arrow is counted.
            ([.., b'=', b'>'] | [.., b'<', b'<'], _) | ([.., b'<'], Some(b'=' | b'<')) => {}
            ([.., b'<'], Some(b'/')) => *elements = elements.saturating_sub(1),
            ([.., b'<'], _) => {
                *type_arguments += usize::from(self.language.is_typescript());
                *elements += usize::from(self.language.is_jsx());
            }
            (before, _) => {
                *type_arguments = type_arguments.saturating_sub(1).max(outside.type_arguments);
                *elements = elements.saturating_sub(before.ends_with(b"/>").into());
            }
        }
        *elements = outside.elements.max(*elements);
        if *type_arguments > MAX_TYPE_ARGUMENTS {
            Err(self.too_deep(format!("type arguments are nested more than {MAX_TYPE_ARGUMENTS} deep")))
        } else if *elements > MAX_ELEMENTS {
            Err(self.too_deep(format!("JSX elements are nested more than {MAX_ELEMENTS} deep")))
        } else {
            Ok(())
        }
    }

    fn outer_angles(&self) -> Angles {
        self.brackets.last().map_or(Angles::default(), |bracket| bracket.angles)
    }

    /// The text of an element can look like any statement, so elements stay open.
    fn finish_statement(&mut self) {
        self.finish_operators();
        self.angles.type_arguments = self.outer_angles().type_arguments;
    }

    fn finish_operators(&mut self) {
        self.operators = self.brackets.last().map_or(0, |bracket| bracket.operators);
    }

    fn open(&mut self, kind: Bracket) -> Result<Token, Fault> {
        let Self { operators, at_last_if, angles, parameter_lists, .. } = *self;
        self.brackets.push(OpenBracket {
            kind,
            operators: operators + 1,
            at_last_if,
            angles,
            parameter_lists,
        });
        if self.brackets.len() > MAX_BRACKETS {
            return Err(self.too_deep(format!("brackets are nested more than {MAX_BRACKETS} deep")));
        }
        self.deepen(Token::Operator)
    }

    /// Whether a pattern, or a name and more, follows the parenthesis that has just been read.
    fn may_start_parameters(&self) -> bool {
        let (before, after) = self.bytes.split_at(self.at);
        if self.previous == Token::Operand && !before[..self.at - 1].trim_ascii_end().ends_with(b"async") {
            return false;
        }
        let after = after.trim_ascii_start();
        let name = after.iter().take_while(|&&byte| is_word_byte(byte)).count();
        match after[name..].trim_ascii_start() {
            [b'[' | b'{', ..] => name == 0,
            [b'=', b'=' | b'>', ..] => false,
            [b'=' | b',', ..] => true,
            _ => false,
        }
    }

    fn open_parameters(&mut self) -> Result<Token, Fault> {
        let token = self.open(Bracket::Plain)?;
        self.parameter_lists += 1;
        if self.parameter_lists > MAX_PARAMETER_LISTS {
            let what = "parentheses that start like the parameters of an arrow";
            return Err(self.too_deep(format!("{what} are nested more than {MAX_PARAMETER_LISTS} deep")));
        }
        Ok(token)
    }

    fn deepen_by(&mut self, operators: usize, token: Token) -> Result<Token, Fault> {
        self.operators += operators - 1;
        self.deepen(token)
    }

    fn deepen(&mut self, token: Token) -> Result<Token, Fault> {
        self.operators += 1;
        if self.operators > MAX_OPERATORS {
            return Err(self.too_deep("operators or statements are chained or nested too deeply".into()));
        }
        Ok(token)
    }

    #[cold]
    fn too_deep(&self, message: String) -> Fault {
        Fault::new(self.at as u32 - 1, message)
    }
}

fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'#' | b'\\');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}
