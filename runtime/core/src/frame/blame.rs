//! Naming the expression that an error is about.
//!
//! Only the paths that instructions take may ask: a built-in has no frame, so the current instruction says
//! nothing about its values.

use std::fmt::Display;

use gbc_bytecode::{Instruction, Name, Src, StringIndex, Use};

use crate::code::Step;
use crate::*;

/// The most instructions that one expression is rebuilt from.
const MAX_DEPTH: u32 = 8;
/// How many instructions before its use a value is looked for.
const MAX_DISTANCE: usize = 4096;

impl Vm {
    /// The error for the current instruction, whose callee `value` is not a function or a constructor.
    #[cold]
    #[inline(never)]
    pub fn bad_callee(&self, what: &str, value: Value) -> Thrown {
        self.subject().map_or_else(
            || self.not_a(what, value),
            |name| self.type_error(format_args!("{name} is not a {what}")),
        )
    }

    /// The error for the current instruction, which uses a property of undefined or null.
    #[cold]
    #[inline(never)]
    pub(crate) fn bad_base(&self, base: Value, verbs: (&str, &str), key: impl Display) -> Thrown {
        let problem = no_properties(base, verbs, key);
        match self.subject().filter(|name| name != "undefined") {
            Some(name) => self.type_error(format_args!("{problem}: {name} is {}", base.describe())),
            None => self.type_error(problem),
        }
    }

    /// The expression that gave the current instruction its subject.
    pub(crate) fn subject(&self) -> Option<String> {
        let (code, position) = self.call_stack().next()?;
        let body = code.body()?;
        let steps = body.lookups.steps(code);
        Blame { code, steps }.subject(body.stream.instruction_at(position) as usize, MAX_DEPTH)
    }
}

pub(crate) fn no_properties(base: Value, (verb, doing): (&str, &str), key: impl Display) -> String {
    format!("Cannot {verb} properties of {} ({doing} {key})", base.describe())
}

struct Blame<'a> {
    code: Code,
    steps: &'a [Step],
}

impl Blame<'_> {
    fn text(&self, string: StringIndex) -> String {
        self.code.unit.module.string(string).to_string()
    }

    fn variable(&self, at: usize) -> Option<String> {
        self.steps[at].variable.map(|name| self.text(name))
    }

    fn subject(&self, at: usize, depth: u32) -> Option<String> {
        self.variable(at).or_else(|| match self.steps[at].instruction.subject()? {
            0 => Some("this".into()),
            register => self.result(self.only_writer(register, at)?, depth.checked_sub(1)?),
        })
    }

    /// The expression whose value the instruction `at` gives.
    fn result(&self, at: usize, depth: u32) -> Option<String> {
        let (module, name) = (&self.code.unit.module, |name: Name| self.text(StringIndex(name.0)));
        let owner = || self.subject(at, depth).unwrap_or_else(|| "(...)".into());
        Some(match self.steps[at].instruction {
            Instruction::Move { .. } => self.subject(at, depth)?,
            Instruction::GetScoped { .. } => self.variable(at)?,
            Instruction::GetGlobal { name: it, .. } | Instruction::GetScopedChecked { name: it, .. } => {
                name(it)
            }
            Instruction::GetImport { import, .. } => {
                self.text(module.plan().imports[import.0 as usize].local_name)
            }
            Instruction::GetProp { name: it, .. } => format!("{}.{}", owner(), name(it)),
            Instruction::GetElem { key, .. } => format!("{}[{}]", owner(), self.key(key)),
            Instruction::Call { .. } | Instruction::CallSpread { .. } => {
                format!("{}(...)", self.subject(at, depth)?)
            }
            _ => return None,
        })
    }

    fn key(&self, key: Src) -> String {
        if let Src::Constant(index) = key
            && let Some(key) = self.code.body().and_then(|body| body.constants.get(index as usize).as_int())
        {
            return key.to_string();
        }
        "...".into()
    }

    /// The last instruction before `reader` to write `register`, unless a jump can pass it by.
    fn only_writer(&self, register: u32, reader: usize) -> Option<usize> {
        let writes = |step: &Step| {
            let mut found = false;
            step.instruction.uses(|operand| found |= operand == Use::Write(register));
            found
        };
        let (steps, start) = (self.steps, reader.saturating_sub(MAX_DISTANCE));
        let writer = start + steps[start..reader].iter().rposition(writes)?;
        steps[writer + 1..=reader].iter().all(|step| step.first_jump as usize >= writer).then_some(writer)
    }
}
