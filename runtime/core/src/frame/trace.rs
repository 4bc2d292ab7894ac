//! Stack traces.

use crate::code::{CodeData, Position};
use crate::*;

/// How many promises are followed in search of the functions that await one. They may form a cycle.
const MAX_PROMISES: usize = 200;

/// Captured cheaply, as functions and positions; lines are looked up only when it is read.
#[derive(Clone, Copy)]
pub struct StackTrace(Elements);

pub struct CallSite {
    /// Empty for an anonymous function or top-level code.
    pub function: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// It is suspended, until the call within it settles a promise.
    pub is_async: bool,
}

impl CallSite {
    /// It makes no cell.
    pub fn new(code: Code, position: Position) -> Self {
        let module = &code.unit.module;
        let place =
            code.body().and_then(|body| body.lookups.line(code, body.stream.instruction_at(position)));
        let (line, column) = place.map_or((1, 1), |place| (place.line, place.column));
        let function = module.string(module.function_header(code.index).name).to_string();
        Self { function, file: code.unit.address.clone(), line, column, is_async: false }
    }
}

impl StackTrace {
    /// For a hidden slot. It must never reach a script.
    pub fn to_value(self) -> Value {
        self.0.pack()
    }

    pub fn from_value(value: Value) -> Option<Self> {
        value.as_element_holder().map(Self)
    }

    /// The position of an async frame is stored inverted.
    fn places(self) -> impl Iterator<Item = (Code, CallSite)> {
        (0..self.0.len() / 2).filter_map(move |index| {
            let code = self.0.get(index * 2)?.as_cell()?.downcast::<CodeData>()?;
            let stored = self.0.get(index * 2 + 1)?.as_int()?;
            Some((
                code,
                CallSite { is_async: stored < 0, ..CallSite::new(code, stored.max(!stored) as Position) },
            ))
        })
    }

    pub fn frames(self) -> Vec<CallSite> {
        self.places().map(|(_, site)| site).collect()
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
        let running = self.call_stack().map(|(code, position)| (code, position as i32));
        let waiting = self.awaiting_frames().map(|frame| (frame.closure.code(), !(frame.position as i32)));
        for (code, position) in running.chain(waiting).skip(skipped).take(limit) {
            list.push(code.pack());
            list.push(Value::int(position));
        }
        StackTrace(list.elements())
    }

    /// The async functions that wait for the running job, innermost first.
    fn awaiting_frames(&self) -> impl Iterator<Item = SavedFrame> {
        let promises = std::iter::successors(self.job_promise.get(), |promise| {
            let derived = match promise.only_reaction()? {
                Reaction::Then { derived, .. } => derived?.promise(),
                Reaction::Native { state, .. } => match state.data::<Coroutine>() {
                    Some(coroutine) => return coroutine.promise,
                    None => (self.hooks.library.combined_promise)(state)?,
                },
                Reaction::InContext { .. } => return None,
            };
            Value::from(derived).data()
        });
        promises.take(MAX_PROMISES).filter_map(|promise| match promise.only_reaction()? {
            Reaction::Native { state, .. } => state.data::<Coroutine>()?.saved(),
            _ => None,
        })
    }

    /// The `Throw` instruction.
    #[inline]
    pub fn throw_from(&self, code: Code, position: Position, exception: Value) -> Thrown {
        self.last_throw.set(Some((code, position, exception.bits())));
        self.throw(exception)
    }

    /// The calls within which an error was made, innermost first.
    pub fn origins_of(&self, error: Value) -> impl Iterator<Item = (Code, CallSite)> {
        let traces = [self.symbols.stack_trace, self.symbols.read_trace];
        let trace =
            traces.into_iter().find_map(|key| StackTrace::from_value(error.as_object()?.get_private(key)?));
        trace.into_iter().flat_map(StackTrace::places)
    }

    /// Where a value was last thrown, unless another has been thrown since.
    pub fn last_throw_of(&self, value: Value) -> Option<(Code, CallSite)> {
        let (code, position, _) = self.last_throw.get().filter(|&(.., bits)| bits == value.bits())?;
        Some((code, CallSite::new(code, position)))
    }
}
