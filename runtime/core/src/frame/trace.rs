//! Stack traces, and naming the expression that an error is about.

use gbc_bytecode::{Instruction, Name, StringIndex, Use};

use crate::code::CodeData;
use crate::*;

/// Captured cheaply, as functions and positions; lines are looked up only when it is read.
#[derive(Clone, Copy)]
pub struct StackTrace(Elements);

pub struct CallSite {
    /// Empty for an anonymous function or top-level code.
    pub function: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl StackTrace {
    /// For a hidden slot. It must never reach a script.
    pub fn to_value(self) -> Value {
        self.0.pack()
    }

    pub fn from_value(value: Value) -> Option<Self> {
        value.as_element_holder().map(Self)
    }

    pub fn frames(self, vm: &Vm) -> Vec<CallSite> {
        let frame = |index| {
            let code = self.0.get(index * 2)?.as_cell()?.downcast::<CodeData>()?;
            let instruction = code.body()?.stream.instruction_at(self.0.get(index * 2 + 1)?.as_int()? as u32);
            let (line, column) = code
                .unit
                .module
                .position(code.index, instruction)
                .map_or((1, 1), |place| (place.line, place.column));
            Some(CallSite {
                function: code.name(vm).to_string(),
                file: code.unit.address.clone(),
                line,
                column,
            })
        };
        (0..self.0.len() / 2).filter_map(frame).collect()
    }
}

impl Trace for StackTrace {
    fn trace(&self, tracer: &mut Tracer) {
        self.0.trace(tracer);
    }
}

impl Reference for StackTrace {
    fn cell(self) -> Option<Gc<Header>> {
        self.0.cell()
    }
}

impl Vm {
    /// At most `limit` frames. With `skip_through`, only those outside its innermost call.
    pub fn stack_trace(&self, limit: usize, skip_through: Option<Object>) -> StackTrace {
        let skipped = skip_through.and_then(Object::as_closure).map_or(0, |closure| {
            self.call_stack()
                .position(|(code, _)| code == closure.code())
                .map_or(usize::MAX, |depth| depth + 1)
        });
        let list = List::with_capacity(self, 2 * limit.min(8));
        for (code, position) in self.call_stack().skip(skipped).take(limit) {
            list.push(code.pack());
            list.push(Value::int(position as i32));
        }
        StackTrace(list.elements())
    }

    /// The error for the current instruction, whose callee `value` is not a function or a constructor.
    #[cold]
    #[inline(never)]
    pub fn bad_callee(&self, what: &str, value: Value) -> Thrown {
        let name = self.call_stack().next().and_then(|(code, position)| {
            let (instructions, at) =
                (self.instructions(code), code.body()?.stream.instruction_at(position) as usize);
            use Instruction::*;
            let (Call { callee, .. }
            | Construct { callee, .. }
            | CallSpread { callee, .. }
            | ConstructSpread { callee, .. }) = instructions[at]
            else {
                return None;
            };
            expression(code, &instructions[..at], callee.0, 4)
        });
        name.map_or_else(
            || self.not_a(what, value),
            |name| self.type_error(format_args!("{name} is not a {what}")),
        )
    }
}

/// The source text that the last of `instructions` to write `register` seems to come from.
fn expression(code: Code, instructions: &[Instruction], register: u32, depth: u32) -> Option<String> {
    let writes = |instruction: &Instruction| {
        let mut found = false;
        instruction.uses(|operand| found |= operand == Use::Write(register));
        found
    };
    let at = instructions.iter().rposition(writes).filter(|_| depth > 0)?;
    let text = |name: Name| code.unit.module.string(StringIndex(name.0)).to_string();
    match instructions[at] {
        Instruction::GetGlobal { name, .. } | Instruction::GetScopedChecked { name, .. } => Some(text(name)),
        Instruction::GetImport { import, .. } => Some(
            code.unit
                .module
                .string(code.unit.module.plan().imports[import.0 as usize].local_name)
                .to_string(),
        ),
        Instruction::GetProp { object, name, .. } => {
            let owner = if object.0 == 0 {
                Some("this".into())
            } else {
                expression(code, &instructions[..at], object.0, depth - 1)
            };
            Some(owner.map_or_else(|| text(name), |owner| format!("{owner}.{}", text(name))))
        }
        _ => None,
    }
}
