//! Errors and warnings.

use crate::Excerpt;
use crate::lines::Lines;

/// A message about a one-based place in the source. Columns count UTF-16 code units.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path}:{line}:{column}: {}: {message}", if *.is_warning { "warning" } else { "SyntaxError" })]
pub struct Diagnostic {
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub message: String,
    pub is_warning: bool,
    pub excerpt: Excerpt,
}

/// The first error in a text.
pub type CompileError = Diagnostic;

/// A diagnostic whose place is still a byte offset.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub offset: u32,
    pub message: String,
}

impl Fault {
    pub fn new(offset: u32, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    pub fn locate(self, path: &str, text: &str, lines: &Lines) -> Diagnostic {
        let (line, column) = lines.locate(self.offset);
        let excerpt = Excerpt::around(text, self.offset as usize);
        Diagnostic { path: path.to_owned(), line, column, message: self.message, is_warning: false, excerpt }
    }
}
