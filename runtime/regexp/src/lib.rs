//! The ECMAScript regular-expression engine of gbc-jit: a backtracking matcher for Latin-1 and UTF-16.
//!
//! A pattern goes through these stages:
//!
//! 1. `syntax` parses it and lowers the syntax tree to `node`s, resolving flags, case and properties.
//! 2. `analysis` works out what each node can start with and how long it can be.
//! 3. `compile` uses those facts to emit a [`program::Program`].
//! 4. `matcher` runs the program.
//!
//! ```
//! use gbc_regexp::{Input, Regex, Scratch};
//!
//! let pattern: Vec<u16> = r"(\d+) ms".encode_utf16().collect();
//! let regex = Regex::new(&pattern, "i".parse()?)?;
//! let mut scratch = Scratch::default();
//! assert!(regex.find(Input::Latin1(b"took 25 MS"), 0, false, &mut scratch, &|| false)?);
//! assert_eq!(scratch.capture(1), Some(5..7));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod charset;
mod compile;
mod error;
mod flags;
mod matcher;
mod node;
pub mod program;
mod syntax;
mod unicode;

pub use error::{
    MAX_BACKTRACK_ENTRIES, MAX_GROUPS, MAX_NESTING, MAX_PATTERN_LENGTH, MatchError, SyntaxError,
};
pub use flags::Flags;
pub use matcher::Scratch;
use program::Program;

/// The text to search. Offsets count its elements.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// A group name and the groups that bear it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupName {
    pub name: String,
    /// Capture indices in ascending order. At most one of them takes part in a match.
    pub groups: Vec<u32>,
}

/// A compiled regular expression.
#[derive(Debug)]
pub struct Regex {
    program: Program,
    names: Vec<GroupName>,
    flags: Flags,
}

impl Regex {
    /// Compiles `pattern`, which may hold lone surrogates.
    pub fn new(pattern: &[u16], flags: Flags) -> Result<Self, SyntaxError> {
        let parsed = syntax::parse(pattern, flags)?;
        let program = compile::compile(&parsed.root, parsed.capture_count, flags.is_unicode());
        Ok(Self { program, names: parsed.names, flags })
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of captures, counting the whole match as capture 0.
    #[inline]
    pub fn capture_count(&self) -> usize {
        self.program.capture_count as usize
    }

    /// Each distinct group name, in order of first appearance.
    #[inline]
    pub fn group_names(&self) -> &[GroupName] {
        &self.names
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Looks for the first match at or after `start`, or only at `start` if `sticky`.
    ///
    /// After `Ok(true)`, `scratch` holds the captures; after anything else its contents mean nothing.
    /// The flags `d`, `g` and `y` are the caller's business. With `u` or `v`, a `start` inside a surrogate
    /// pair moves back to the pair. A long search calls `interrupted` often, and stops when it returns true.
    #[inline]
    pub fn find(
        &self,
        input: Input<'_>,
        start: usize,
        sticky: bool,
        scratch: &mut Scratch,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<bool, MatchError> {
        match input {
            Input::Latin1(text) => {
                matcher::find_latin1(&self.program, text, start, sticky, scratch, interrupted)
            }
            Input::Utf16(text) => {
                matcher::find_utf16(&self.program, text, start, sticky, scratch, interrupted)
            }
        }
    }
}
