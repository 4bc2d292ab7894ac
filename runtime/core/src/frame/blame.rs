//! Naming the expression that an error is about.
//!
//! Only the paths that instructions take may ask: a built-in has no frame, so the current instruction says
//! nothing about its values.

use std::fmt::Display;

use gbc_bytecode::{Constant, Instruction, Name, Src, StringIndex, Use};

use crate::*;

/// The most instructions that one expression is rebuilt from.
const MAX_STEPS: u32 = 8;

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
        let at = code.body()?.stream.instruction_at(position) as usize;
        let instructions: Vec<_> = code.unit.module.instructions(code.index).take(at + 1).collect();
        Listing { code, instructions }.subject(at, MAX_STEPS)
    }
}

pub(crate) fn no_properties(base: Value, (verb, doing): (&str, &str), key: impl Display) -> String {
    format!("Cannot {verb} properties of {} ({doing} {key})", base.describe())
}

/// A function's code, up to the instruction that failed.
struct Listing {
    code: Code,
    instructions: Vec<Instruction>,
}

impl Listing {
    fn text(&self, string: StringIndex) -> String {
        self.code.unit.module.string(string).to_string()
    }

    fn variable(&self, at: usize) -> Option<String> {
        let mut names = self.code.unit.module.variable_names(self.code.index);
        names.find(|entry| entry.instruction as usize == at).map(|entry| self.text(entry.name))
    }

    fn subject(&self, at: usize, steps: u32) -> Option<String> {
        self.variable(at).or_else(|| match self.instructions[at].subject()? {
            0 => Some("this".into()),
            register => self.result(self.only_writer(register, at)?, steps.checked_sub(1)?),
        })
    }

    /// The expression whose value the instruction `at` gives.
    fn result(&self, at: usize, steps: u32) -> Option<String> {
        let (module, name) = (&self.code.unit.module, |name: Name| self.text(StringIndex(name.0)));
        let owner = || self.subject(at, steps).unwrap_or_else(|| "(...)".into());
        Some(match self.instructions[at] {
            Instruction::Move { .. } => self.subject(at, steps)?,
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
                format!("{}(...)", self.subject(at, steps)?)
            }
            _ => return None,
        })
    }

    fn key(&self, key: Src) -> String {
        if let Src::Constant(index) = key
            && let Some(Constant::Int(key)) =
                self.code.unit.module.constants(self.code.index).nth(index as usize)
        {
            return key.to_string();
        }
        "...".into()
    }

    /// The last instruction before `reader` to write `register`, unless a jump can pass it by.
    fn only_writer(&self, register: u32, reader: usize) -> Option<usize> {
        let has_use = |instruction: &Instruction, test: &dyn Fn(Use) -> bool| {
            let mut found = false;
            instruction.uses(|operand| found |= test(operand));
            found
        };
        let writes = |operand| operand == Use::Write(register);
        let writer = self.instructions[..reader].iter().rposition(|it| has_use(it, &writes))?;
        let skips =
            |operand| matches!(operand, Use::Branch(to) if (writer + 1..=reader).contains(&(to as usize)));
        (!self.instructions[..writer].iter().any(|it| has_use(it, &skips))).then_some(writer)
    }
}
