//! Code generation: one pass over the tree that emits register instructions.

mod assignment;
mod call;
mod class;
mod condition;
mod control;
mod coroutine;
mod declaration;
mod disposal;
mod emit;
mod expression;
mod function;
mod literal;
mod loops;
mod operator;
mod pattern;
mod place;
mod program;
mod statement;
mod switch;
mod variable;

use gbc_bytecode::Instruction as I;
use gbc_bytecode::Src::Register;
use gbc_bytecode::{
    self as bytecode, Comparison, Constant, Count, FunctionFlags, FunctionIndex, FunctionKind, In, InOut,
    Label, Module, Name, Out, Plan, RuntimeOp, Sources, Src, StringIndex,
};
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use crate::Input;
use crate::diagnostic::Fault;
use crate::lines::Lines;
use crate::scopes::{
    Analysis, BindingId, FunctionId, Implicit, Kind, Node, ReferenceId, ScopeId, Storage, Usage,
};
use crate::strings::{Atom, Strings};
use crate::syntax::Tree;
use control::Control;
use emit::Unit;
use function::FunctionName;
use pattern::Target;
use place::Place;

/// The number of a register.
type Reg = u32;

/// Receives `this`.
const THIS: Reg = 0;

struct Generator<'g, 'a> {
    analysis: &'g Analysis,
    tree: &'g Tree<'a>,
    input: &'g Input<'g>,
    lines: &'g Lines,
    strings: Strings<'a>,
    /// An entry is filled in when its function is finished.
    functions: Vec<Option<bytecode::Function>>,
    plan: Plan,
    /// By binding, its register in the function that declares it.
    homes: Vec<Option<Reg>>,
    /// The function being compiled.
    unit: Unit<'a>,
    /// Finished units, whose buffers the next functions reuse.
    spare_units: Vec<Unit<'a>>,
    fault: Option<Fault>,
}

pub fn generate<'g, 'a>(
    input: &'g Input<'g>,
    tree: &'g Tree<'a>,
    analysis: &'g Analysis,
    strings: Strings<'a>,
    lines: &'g Lines,
) -> Result<Module, Fault> {
    let mut generator = Generator {
        analysis,
        tree,
        input,
        lines,
        strings,
        functions: Vec::new(),
        plan: Plan::default(),
        homes: vec![None; analysis.bindings.len()],
        unit: Unit::default(),
        spare_units: Vec::new(),
        fault: None,
    };
    generator.program();
    if let Some(fault) = generator.fault {
        return Err(fault);
    }
    Ok(Module {
        profile: input.options.profile,
        goal: tree.goal,
        source_path: input.path.to_owned(),
        source_text: input.options.keep_source.then(|| input.text.to_owned()),
        strings: generator.strings.table,
        scopes: analysis.heap_scopes.clone(),
        functions: generator.functions.into_iter().flatten().collect(),
        plan: generator.plan,
    })
}

impl Generator<'_, '_> {
    fn fail(&mut self, message: impl Into<String>) {
        self.fault.get_or_insert_with(|| Fault::new(self.unit.offset, message));
    }

    fn is_strict(&self) -> bool {
        self.analysis[self.unit.scope].strict
    }
}
