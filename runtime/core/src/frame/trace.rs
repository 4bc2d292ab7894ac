//! Stack traces.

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
}
