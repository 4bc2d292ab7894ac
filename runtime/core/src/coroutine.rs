//! Suspended generators and async functions, in one format for both tiers.

use std::cell::Cell;

use gbc_bytecode::FunctionFlags;

use crate::code::Position;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoroutineState {
    /// A generator whose body has not begun.
    Start,
    Yielded,
    /// Suspended in `yield*`, having yielded an iterator result as it is.
    Delegating,
    Awaiting,
    Running,
    Done,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResumeMode {
    Next = 0,
    Throw = 1,
    Return = 2,
}

/// Why a coroutine stopped running, when it did not throw.
#[derive(Clone, Copy)]
pub enum Suspension {
    Yield(Value),
    /// The value is an iterator result.
    YieldRaw(Value),
    /// The runtime resumes it when the awaited value settles.
    Await,
    Return(Value),
}

/// The internal slots of a generator or an async generator, or the hidden state of an async function.
pub struct Coroutine {
    state: Cell<CoroutineState>,
    pub is_async: bool,
    /// The result of an async function; generators have none.
    pub(crate) promise: Option<Data<Promise>>,
    /// The request queue of an async generator, which the library manages.
    pub queue: Field<Option<Gc<Header>>>,
    saved: Cell<Option<SavedFrame>>,
}

impl Trace for Coroutine {
    fn trace(&self, tracer: &mut Tracer) {
        (self.promise, self.queue.get(), self.saved.get()).trace(tracer);
    }
}
impl ObjectData for Coroutine {}

traced! {
    /// Where a coroutine stopped. The parts always belong together, whatever the bytecode does.
    #[derive(Clone, Copy)]
    pub struct SavedFrame {
        pub closure: Closure,
        pub scope: Option<Scope>,
        pub registers: FixedArray,
        /// That of the instruction that suspended.
        pub position: Position,
    }
}

impl Coroutine {
    pub fn state(&self) -> CoroutineState {
        self.state.get()
    }

    /// Whether it is a generator object, sync or async.
    pub fn is_generator(&self) -> bool {
        self.promise.is_none()
    }

    #[inline(always)]
    pub fn saved(&self) -> Option<SavedFrame> {
        self.saved.get()
    }

    /// Ends it, and lets go of its frame.
    pub fn finish(&self) {
        self.state.set(CoroutineState::Done);
        self.saved.set(None);
    }
}

impl Data<Coroutine> {
    /// Records a suspension, and gives the array in which the caller must save the live registers. Until the
    /// next allocation, stores to that need no barrier.
    #[inline]
    pub fn suspend(
        self,
        vm: &Vm,
        state: CoroutineState,
        closure: Closure,
        scope: Option<Scope>,
        position: Position,
    ) -> FixedArray {
        vm.sample_if_due(Activity::Engine);
        let count = closure.code().registers;
        let reusable =
            self.saved().map(|saved| saved.registers).filter(|registers| registers.len() == count as usize);
        let registers = reusable.unwrap_or_else(|| FixedArray::new(vm, count, Value::UNDEFINED));
        self.state.set(state);
        self.saved.set(Some(SavedFrame { closure, scope, registers, position }));
        self.object().0.barrier();
        registers.0.barrier();
        registers
    }
}

impl Vm {
    /// The `NewCoroutine` instruction.
    pub fn new_coroutine(&self, closure: Closure) -> Completion {
        let code = closure.code();
        let (shape, promise) = if code.flags.contains(FunctionFlags::GENERATOR) {
            let own = closure.object().get(self, self.names.prototype)?.as_object();
            let prototype = own.unwrap_or_else(|| self.intrinsic(code.generator_prototype()));
            (self.root_shape(Some(prototype), Kind::Data, 0), None)
        } else {
            (self.known_shape(KnownShape::Internal), Some(self.new_promise()))
        };
        let coroutine = Coroutine {
            state: CoroutineState::Running.into(),
            is_async: code.flags.contains(FunctionFlags::ASYNC),
            promise,
            queue: Field::default(),
            saved: Cell::new(None),
        };
        Ok(Data::with_shape(self, shape, coroutine).into())
    }

    /// Checks the operand of an instruction that suspends.
    #[inline]
    pub fn expect_coroutine(&self, value: Value) -> Completion<Data<Coroutine>> {
        value.data().ok_or_else(|| self.not_a("coroutine", value))
    }

    /// Continues a suspended coroutine. At `Start`, the mode must be `Next`. It is done if this throws.
    #[inline]
    pub fn resume(
        &self,
        coroutine: Data<Coroutine>,
        mode: ResumeMode,
        value: Value,
    ) -> Completion<Suspension> {
        if matches!(coroutine.state(), CoroutineState::Running | CoroutineState::Done) {
            return Err(self.type_error("Generator is already running"));
        }
        coroutine.state.set(CoroutineState::Running);
        let result = (self.hooks.interpreter.resume)(self, coroutine, mode, value);
        match (result, coroutine.state()) {
            (Ok(value), CoroutineState::Yielded) => Ok(Suspension::Yield(value)),
            (Ok(value), CoroutineState::Delegating) => Ok(Suspension::YieldRaw(value)),
            (Ok(_), CoroutineState::Awaiting) => Ok(Suspension::Await),
            _ => {
                coroutine.finish();
                result.map(Suspension::Return)
            }
        }
    }

    /// The first half of `Await`: has `coroutine` resumed when `value` settles, and gives what its function
    /// returns meanwhile. The caller then suspends it.
    pub fn begin_await(&self, coroutine: Data<Coroutine>, value: Value) -> Completion {
        self.await_value(value, Continuation(resume_after_await), coroutine.into())?;
        Ok(coroutine.promise.map_or(Value::UNDEFINED, Value::from))
    }

    /// Settles the promise of an async function, and gives that promise.
    #[inline]
    pub fn finish_async(&self, coroutine: Value, outcome: Result<Value, Value>) -> Completion {
        let promise =
            self.expect_coroutine(coroutine)?.promise.ok_or_else(|| self.not_a("coroutine", coroutine))?;
        Capability::Direct { promise }.complete(self, outcome).map(|()| promise.into())
    }
}

fn resume_after_await(vm: &Vm, state: Value, outcome: Result<Value, Value>) -> Completion<()> {
    let coroutine = vm.expect_coroutine(state)?;
    vm.job_promise.set(coroutine.promise);
    let result = match outcome {
        Ok(value) => vm.resume(coroutine, ResumeMode::Next, value),
        Err(reason) => vm.resume(coroutine, ResumeMode::Throw, reason),
    };
    match (coroutine.promise, result) {
        (None, _) => (vm.hooks.library.async_generator_resumed)(vm, coroutine, result),
        (Some(_), Ok(_)) => Ok(()),
        // The function's own handler could not run, for want of stack.
        (Some(promise), Err(thrown)) => vm.catch(thrown).map(|reason| promise.reject(vm, reason)),
    }
}
