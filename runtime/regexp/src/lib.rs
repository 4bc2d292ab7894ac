//! The ECMAScript regular-expression engine of gbc-jit: a backtracking matcher for Latin-1 and UTF-16.
//!
//! A pattern goes through these stages:
//!
//! 1. `syntax` parses it and lowers the syntax tree to `node`s, resolving flags, case and properties.
//! 2. `analysis` works out what each node can start with and how long it can be.
//! 3. `compile` uses those facts to emit a [`program::Program`].
//! 4. `matcher` runs the program, or the [`native`] code that a compiler has made of it.
//!
//! ```
//! use gbc_regexp::{Input, Regex, Scratch, Stop};
//!
//! let pattern: Vec<u16> = r"(\d+) ms".encode_utf16().collect();
//! let regex = Regex::new(&pattern, "i".parse()?)?;
//! let mut scratch = Scratch::default();
//! assert!(regex.find(Input::Latin1(b"took 25 MS"), 0, false, &mut scratch, Stop::never())?);
//! assert_eq!(scratch.capture(1), Some(5..7));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod charset;
mod compile;
mod error;
mod flags;
mod hooks;
mod matcher;
pub mod native;
mod node;
pub mod program;
mod syntax;
mod unicode;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

pub use error::{
    MAX_BACKTRACK_ENTRIES, MAX_GROUPS, MAX_NESTING, MAX_PATTERN_LENGTH, MatchError, SyntaxError,
};
pub use flags::Flags;
pub use hooks::{Hooks, Usage};
pub use matcher::Scratch;
use native::MachineCode;
use program::Program;
use serde::{Deserialize, Serialize};

/// The text to search. Offsets count its elements.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// The kind of an [`Input`]. Its number is the logarithm of the size of a code unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Width {
    Latin1 = 0,
    Utf16 = 1,
}

impl Input<'_> {
    #[inline]
    pub fn width(self) -> Width {
        if matches!(self, Self::Latin1(_)) { Width::Latin1 } else { Width::Utf16 }
    }
}

impl Width {
    pub fn highest_unit(self) -> u32 {
        if self == Self::Latin1 { 0xFF } else { 0xFFFF }
    }
}

/// A long search ends early once `signal` has a bit of `mask`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Stop<'a> {
    pub signal: &'a AtomicU8,
    pub mask: u8,
}

impl Stop<'_> {
    pub fn never() -> Self {
        static SILENT: AtomicU8 = AtomicU8::new(0);
        Self { signal: &SILENT, mask: 0 }
    }

    #[inline(always)]
    fn is_requested(self) -> bool {
        self.signal.load(Ordering::Relaxed) & self.mask != 0
    }
}

/// A group name and the groups that bear it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroupName {
    pub name: String,
    /// Capture indices in ascending order. At most one of them takes part in a match.
    pub groups: Vec<u32>,
}

/// A compiled regular expression. Its serialised form is only for the build that wrote it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Regex {
    program: Program,
    names: Vec<GroupName>,
    flags: Flags,
    /// By [`Width`].
    #[serde(skip)]
    machine_code: [OnceLock<MachineCode>; 2],
}

impl Regex {
    /// Compiles `pattern`, which may hold lone surrogates.
    pub fn new(pattern: &[u16], flags: Flags) -> Result<Self, SyntaxError> {
        let parsed = syntax::parse(pattern, flags)?;
        let program = compile::compile(&parsed.root, parsed.capture_count, flags.is_unicode(), pattern.len());
        Ok(Self { program, names: parsed.names, flags, machine_code: Default::default() })
    }

    /// Finds any error that [`Regex::new`] would, except that sets expand to too much, and builds nothing.
    pub fn check(pattern: &[u16], flags: Flags) -> Result<(), SyntaxError> {
        syntax::check(pattern, flags)
    }

    /// Has searches in text of this width run `code`, which was made from [`Regex::program`].
    pub fn set_machine_code(&self, width: Width, code: MachineCode) {
        self.machine_code[width as usize].get_or_init(|| code);
    }

    pub fn has_machine_code(&self, width: Width) -> bool {
        self.machine_code[width as usize].get().is_some()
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
    /// pair moves back to the pair.
    #[inline]
    pub fn find(
        &self,
        input: Input<'_>,
        start: usize,
        sticky: bool,
        scratch: &mut Scratch,
        stop: Stop<'_>,
    ) -> Result<bool, MatchError> {
        match input {
            Input::Latin1(text) => matcher::find_latin1(self, text, start, sticky, scratch, stop),
            Input::Utf16(text) => matcher::find_utf16(self, text, start, sticky, scratch, stop),
        }
    }
}
