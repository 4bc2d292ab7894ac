//! A function's private, tunable copy of its bytecode, made at its first call.

use std::cell::{Cell, OnceCell};

use gbc_bytecode::{Constant, Instruction};

use super::Compiled;
use super::lookups::Lookups;
use crate::frame::Stream;
use crate::*;

/// After this many calls, a function is worth binding to machine code that exists already.
const WARM_CALLS: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Temperature {
    /// Worth machine code that was compiled ahead of time.
    Warm,
    /// Worth compiling.
    Hot,
}

/// The offset of an instruction in its [`Stream`], in words.
pub type Position = u32;

traced! {
    /// A handler, by positions.
    #[derive(Clone, Copy)]
    pub struct Catch {
        pub start: Position,
        pub end: Position,
        pub target: Position,
        pub register: u32,
        pub scope: Option<ScopeInfo>,
    }
}

traced! {
    pub struct Body {
        pub stream: Stream,
        pub constants: FixedArray,
        pub catches: Vec<Catch>,
        /// The machine code that is installed, for the function's start and for positions within it.
        pub(super) compiled: GcRefCell<Vec<Compiled>>,
        /// How often its machine code has been thrown away.
        pub invalidations: Cell<u8>,
        /// Counts resumptions of its coroutines in the interpreter.
        pub resumptions: Cell<u16>,
        /// All the heat that the function has been given, less what was taken away unused.
        pub(super) heat_given: Cell<u32>,
        /// The heat that its loops have used.
        pub loop_heat: Cell<u32>,
        /// Identifies its code in any program, once that has been needed.
        pub digest: OnceCell<u128>,
        pub(crate) lookups: Lookups,
    }
}

impl Body {
    pub fn catch_at(&self, position: Position) -> Option<Catch> {
        self.catches.iter().find(|catch| (catch.start..catch.end).contains(&position)).copied()
    }

    /// The machine code for the start of the function, or for a position.
    #[inline]
    pub fn compiled_at(&self, position: Option<Position>) -> Option<Compiled> {
        self.compiled.borrow().iter().find(|compiled| compiled.position == position).copied()
    }
}

/// Every body, held weakly.
#[derive(Default)]
struct Bodies(GcRefCell<Vec<Gc<Managed<Body>>>>);

impl Trace for Bodies {
    fn trace(&self, tracer: &mut Tracer) {
        if tracer.collection() == Collection::Full {
            tracer.visit_weak(self);
        }
    }
}

impl Weak for Bodies {
    fn forget_dead(&self, tracer: &Tracer) {
        self.0.borrow_mut_removing().retain(|body| tracer.is_marked(*body));
    }
}

impl Vm {
    /// Gives a function its body, if it has none.
    #[inline]
    pub fn prepare(&self, code: Code) -> Completion<Gc<Managed<Body>>> {
        code.body().map_or_else(|| self.make_body(code), Ok)
    }

    #[inline(never)]
    fn make_body(&self, code: Code) -> Completion<Gc<Managed<Body>>> {
        let (unit, module) = (code.unit, &code.unit.module);
        let table = module.constants(code.index);
        // The last stands in for an import that is not bound.
        let constants = FixedArray::new(self, table.len() as u32 + 1, Value::UNINITIALIZED);
        for (index, constant) in table.enumerate() {
            constants.set(index, self.constant(unit, &constant)?);
        }
        let stream = Stream::new(self, code, constants);
        let catch = |handler: gbc_bytecode::Handler| Catch {
            start: stream.position_of(handler.start),
            end: stream.position_of(handler.end),
            target: stream.position_of(handler.target),
            register: handler.exception.0,
            // The unit keeps it alive.
            scope: handler.scope.map(|scope| self.scope_info(unit, scope)),
        };
        let catches = module.handlers(code.index).into_iter().map(catch).collect();
        let bodies = self.extension::<Bodies>();
        let body = self.manage(Body {
            stream,
            constants,
            catches,
            compiled: GcRefCell::default(),
            invalidations: 0.into(),
            resumptions: 0.into(),
            heat_given: 0.into(),
            loop_heat: 0.into(),
            digest: OnceCell::new(),
            lookups: Lookups::default(),
        });
        bodies.0.borrow_mut_adding([body]).push(body);
        code.body.set(Some(body));
        code.start.set(body.stream.address());
        self.reheat(code);
        Ok(body)
    }

    fn constant(&self, unit: CodeUnit, constant: &Constant) -> Completion {
        Ok(match constant {
            Constant::Undefined => Value::UNDEFINED,
            Constant::Null => Value::NULL,
            Constant::False => Value::FALSE,
            Constant::True => Value::TRUE,
            Constant::Uninitialized => Value::UNINITIALIZED,
            Constant::Int(int) => Value::int(*int),
            Constant::Double(bits) => Value::double(f64::from_bits(*bits)),
            Constant::String(index) => {
                self.check_string_length(unit.module.string(*index).code_units().size_hint().0)?;
                unit.string(self, *index).into()
            }
            Constant::BigInt(digits) => {
                BigInt::parse(self, Chars::Latin1(digits.as_bytes()))?.map_or(Value::UNDEFINED, Value::from)
            }
        })
    }

    /// Starts a function's countdown to its next report, which is longer each time that machine code did not last.
    pub fn reheat(&self, code: Code) {
        let Some(body) = code.body().filter(|body| body.compiled_at(None).is_none()) else { return };
        let heat = match self.temperature(code) {
            Temperature::Warm => code.effort().clamp(WARM_CALLS, self.hot_calls(body)),
            Temperature::Hot => self.hot_calls(body) << body.invalidations.get().saturating_sub(1).min(8),
        };
        code.set_heat(heat as i32);
    }

    fn hot_calls(&self, body: Gc<Managed<Body>>) -> u32 {
        match self.options.tier {
            Tier::Jit => 2,
            // Compiling costs in proportion to size, and so, more or less, does each call.
            Tier::Auto => 300 + body.stream.len().min(4000) as u32 / 2,
            Tier::Interpreter => 10_000,
        }
    }

    /// What a function is when its countdown ends.
    pub fn temperature(&self, code: Code) -> Temperature {
        let is_early = |body| code.effort() < self.hot_calls(body) && self.options.tier == Tier::Auto;
        if self.options.ahead_of_time != AheadOfTime::Off && code.body().is_some_and(is_early) {
            Temperature::Warm
        } else {
            Temperature::Hot
        }
    }

    /// Empties every cache and drops all machine code.
    pub(crate) fn forget_feedback(&self) {
        self.hooks.optimizer.into_iter().for_each(|optimizer| (optimizer.abandon)(self));
        let bodies = self.extension::<Bodies>().0.borrow().clone();
        for body in bodies {
            body.stream.clear_caches();
            let compiled = body.compiled.borrow().clone();
            compiled.into_iter().for_each(|compiled| self.invalidate(compiled, None));
        }
    }

    /// The instructions of a function as the verifier saw them.
    pub fn instructions(&self, code: Code) -> Vec<Instruction> {
        code.unit.module.instructions(code.index).collect()
    }
}
