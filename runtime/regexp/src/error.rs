//! Why a pattern is refused or a search is abandoned, and the limits behind that.

/// How deeply groups and classes may nest. Every compiler stage recurses this far.
pub const MAX_NESTING: usize = 256;
/// How many capturing groups a pattern may have.
pub const MAX_GROUPS: usize = 32_767;
/// How many code units a pattern may have.
pub const MAX_PATTERN_LENGTH: usize = 1 << 20;
/// How many entries the backtrack stack may hold, at 16 bytes each.
pub const MAX_BACKTRACK_ENTRIES: usize = 1 << 24;

/// A pattern or flags that JavaScript answers with a `SyntaxError`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("unknown flag `{0}`; the flags are d, g, i, m, s, u, v and y")]
    UnknownFlag(char),
    #[error("the flag `{0}` is given twice")]
    RepeatedFlag(char),
    #[error("the flags `u` and `v` cannot be combined")]
    BothUnicodeFlags,
    #[error("groups and classes are nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("the pattern has more than {MAX_GROUPS} capturing groups")]
    TooManyGroups,
    #[error("the pattern is too large")]
    TooLarge,
    /// The pattern breaks the grammar; the text says how.
    #[error("{0}")]
    Malformed(String),
}

impl SyntaxError {
    #[cold]
    pub(crate) fn malformed(reason: impl Into<String>) -> Self {
        Self::Malformed(reason.into())
    }
}

/// A search that ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MatchError {
    #[error("the regular expression was interrupted")]
    Interrupted,
    #[error("the regular expression needs more than {MAX_BACKTRACK_ENTRIES} backtracking entries")]
    BacktrackLimit,
    #[error("the text is too long for a regular expression: the limit is {} code units", u32::MAX - 1)]
    InputTooLong,
}
