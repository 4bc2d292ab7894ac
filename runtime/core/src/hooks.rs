//! What the runtime needs from the crates above it.

use std::any::Any;

use gbc_bytecode::{DynamicSource, Phase, Profile, VerifiedModule};

use crate::code::{Position, Temperature};
use crate::frame::RebuiltFrame;
use crate::ops::Walk;
use crate::{
    Blueprint, Code, CodeUnit, Completion, Coroutine, Data, Elements, Entry, ErrorKind, Extension, Gc,
    Header, Intrinsic, JsString, Object, ResumeMode, Scope, Suspension, Value, Vm,
};

#[derive(Clone, Copy)]
pub struct Hooks {
    pub library: &'static Library,
    /// What each optional library adds to the built-ins.
    pub extensions: &'static [&'static [Extension]],
    pub loader: &'static Loader,
    pub interpreter: &'static Interpreter,
    pub optimizer: Option<&'static Optimizer>,
    /// Compiles eval code. An error is the message of a SyntaxError.
    pub compile: fn(&DynamicSource, &Profile) -> Result<VerifiedModule, String>,
}

/// The built-in objects.
pub struct Library {
    pub blueprint: fn(Intrinsic) -> &'static Blueprint,
    /// An error with a captured stack. It runs no script, and works when the stack limit has been reached.
    pub new_error: fn(&Vm, ErrorKind, JsString) -> Object,
    pub new_suppressed_error: fn(&Vm, error: Value, suppressed: Value) -> Object,
    /// Compiles a literal once; `new_regexp` gets the result at each evaluation.
    pub compile_regexp: fn(&Vm, pattern: JsString, flags: JsString) -> Completion<Gc<Header>>,
    pub new_regexp: fn(&Vm, Gc<Header>) -> Object,
    /// The iterator of `array.values()`, advanced to `index`.
    pub array_iterator: fn(&Vm, array: Object, index: u32) -> Object,
    /// Finishes an array method, given the result of its callback if that has been called for the current step.
    pub finish_walk: fn(&Vm, Walk, Option<Value>) -> Completion,
    /// Appends what remains of a Map or Set iterator to a plain array, and leaves any other iterator alone.
    pub drain_collection: fn(&Vm, iterator: Value, Elements) -> Completion<()>,
    /// The iterator object of `CreateAsyncFromSyncIterator`.
    pub async_from_sync_iterator: fn(&Vm, iterator: Object, next: Value) -> Object,
    /// The result of `Promise.all` or the like, given the state of its reaction to one of the elements.
    pub combined_promise: fn(state: Value) -> Option<Object>,
    /// Takes the outcome of resuming an async generator after an `await`.
    pub async_generator_resumed: fn(&Vm, Data<Coroutine>, Completion<Suspension>) -> Completion<()>,
}

/// The module system. `unit` is the code that asks; eval code has the address and host data of its caller.
pub struct Loader {
    /// `import(specifier, options)`, which gives a promise.
    pub import: fn(&Vm, unit: CodeUnit, specifier: Value, options: Value, Phase) -> Completion,
    pub import_meta: fn(&Vm, unit: CodeUnit) -> Completion,
}

pub struct Interpreter {
    pub entry: Entry,
    /// Continues a suspended coroutine, with the registers that it saved.
    pub resume: fn(&Vm, Data<Coroutine>, ResumeMode, Value) -> Completion,
    /// Finishes the work of compiled code from its frames, outermost first. The innermost runs its
    /// instruction, or takes the given outcome of it; each other takes the outcome of the next. Code that
    /// was entered at a position asks to `hand_back` its outermost frame to whoever entered it, so that
    /// entering and leaving it again and again does not use up the stack.
    pub take_over: fn(&Vm, &[RebuiltFrame], Option<Completion>, hand_back: bool) -> Completion,
}

/// A position within a function, and its current scope there.
pub type Place = (Position, Option<Scope>);

pub struct Optimizer {
    /// Hears that a function is in much use at its start, or at a place within it.
    pub report: fn(&Vm, Code, Option<Place>, Temperature),
    /// Installs finished code, after [`Interrupt::COMPILED`](crate::Interrupt::COMPILED).
    pub install: fn(&Vm),
    /// Gives up the code that is being compiled, which keeps what it refers to alive.
    pub abandon: fn(&Vm),
    /// A `gbc_regexp::Hooks<Vm>`, for the built-ins: core does not depend on that crate.
    pub regexp: &'static (dyn Any + Sync),
}
