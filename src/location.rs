//! The place in the source that an error is about.

use gbc_core::{CallSite, Code, Value, Vm};

use crate::{Diagnostic, Excerpt};

/// A place in a source, with the text around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The path or the address of the source.
    pub path: String,
    /// It starts at one.
    pub line: u32,
    /// It starts at one, and counts UTF-16 code units.
    pub column: u32,
    /// The text of the line.
    pub excerpt: Excerpt,
}

impl From<Diagnostic> for Location {
    fn from(Diagnostic { path, line, column, excerpt, .. }: Diagnostic) -> Self {
        Self { path, line, column, excerpt }
    }
}

impl Location {
    /// Where an error was made, or else where a value was thrown.
    pub(crate) fn of(vm: &Vm, thrown: Value) -> Option<Self> {
        // A `finally` block throws again, from wherever it ends.
        let statement =
            || Self::new(vm.last_throw_of(thrown)?).filter(|it| it.excerpt.after.starts_with("throw"));
        vm.origins_of(thrown).find_map(Self::new).or_else(statement)
    }

    fn new((code, CallSite { file, line, column, .. }): (Code, CallSite)) -> Option<Self> {
        // Code from `eval` or `Function` goes by the address of its caller, whose text it is not.
        let module = &code.unit.module;
        let text =
            module.source_text().filter(|_| !matches!(module.source_path(), "<eval>" | "<function>"))?;
        Some(Self { excerpt: Excerpt::at(text, line, column)?, path: file, line, column })
    }
}
