//! What the runtime tells the compiler about code that is compiled while a program runs.

use crate::{SlotKind, Text};

/// Source text from `eval` or a function constructor.
#[derive(Clone, Debug)]
pub enum DynamicSource {
    /// Compiles to a module with the goal `Eval`. `site` is `None` for an indirect eval.
    Eval { text: Vec<u16>, site: Option<EvalSite> },
    /// Compiles to a script whose completion value is the function.
    Function { parameters: Vec<u16>, body: Vec<u16>, is_async: bool, is_generator: bool },
}

impl DynamicSource {
    /// In code units.
    pub fn length(&self) -> usize {
        match self {
            Self::Eval { text, .. } => text.len(),
            Self::Function { parameters, body, .. } => parameters.len() + body.len(),
        }
    }
}

/// The place of a direct eval, rebuilt from the caller's verified tables.
#[derive(Clone, Debug)]
pub struct EvalSite {
    /// The operand of the `CallEval` instruction.
    pub context: u32,
    /// The caller's scope chain, outermost first.
    pub scopes: Vec<EvalScope>,
    /// The local names of the calling module's imports, which eval code reads with `GetImport`. The compiled
    /// plan has as many imports, and one request for them to refer to; the runtime ignores their content.
    pub imports: Vec<Text>,
}

#[derive(Clone, Debug)]
pub struct EvalScope {
    pub role: u8,
    pub slots: Vec<EvalSlot>,
}

#[derive(Clone, Debug)]
pub struct EvalSlot {
    pub kind: SlotKind,
    pub name: Option<Text>,
    pub role: u8,
}
