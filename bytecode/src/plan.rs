//! The declaration plan: what must be set up before top-level code runs.

use crate::operand::wire_enum;
use crate::{FunctionIndex, StringIndex};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The global bindings of a script, or of eval code whose variables are global.
    pub globals: Vec<GlobalDeclaration>,
    /// In source order.
    pub requests: Vec<Request>,
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    /// The functions that the linker instantiates, before any module body runs.
    pub hoisted: Vec<HoistedFunction>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GlobalDeclaration {
    pub name: StringIndex,
    pub kind: BindingKind,
}

wire_enum! {
    BindingKind {
        Var = 0,
        /// Checked before the code runs; the code creates it with `InitializeGlobalFunction`.
        Function = 1,
        /// `let` or `class`.
        Let = 2,
        Const = 3,
        /// The Annex B variable of a block-level function, left out when it would conflict.
        BlockFunction = 4,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub specifier: StringIndex,
    pub phase: Phase,
    /// Keys and values, sorted by key.
    pub attributes: Vec<(StringIndex, StringIndex)>,
}

wire_enum! {
    Phase {
        Evaluation = 0,
        Defer = 1,
        Source = 2,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Import {
    /// An index into `Plan::requests`.
    pub request: u32,
    /// `None` for the module itself: its namespace, deferred namespace or source, as the phase says.
    pub name: Option<StringIndex>,
    pub local_name: StringIndex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    /// A value slot of the module scope.
    Local { name: StringIndex, slot: u32 },
    /// `export { import as name } from`, or an exported import. `import` is as in [`Import::name`].
    Indirect { name: StringIndex, request: u32, import: Option<StringIndex> },
    /// `export * from`
    Star { request: u32 },
}

/// Stores a closure of `function`, whose outer scope is the module scope, in a value slot of that scope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HoistedFunction {
    pub slot: u32,
    pub function: FunctionIndex,
}
