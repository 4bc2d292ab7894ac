//! The boundary between Rust and the VM: entering it, and carrying errors out and in.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU64, Ordering};

use gbc_core::{self as js, Activity, Completion, Key, OwnedVm, Termination, Thrown, Vm};
use gbc_host::Root;
use gbc_host::event_loop::{Callback, EventLoop, Owner};

use super::hooks::{LastSyntaxError, message_of};
use super::limits::Limits;
use super::profiler::Profiler;
use super::tasks::Tasks;
use crate::{Error, Exception, Goal, Location, Result, Value};

/// What an engine shares with its handles and host functions.
pub(crate) struct Shared {
    pub(super) tasks: Tasks,
    pub(super) limits: Limits,
    pub(super) entry_goal: Option<Goal>,
    pub(super) ignores_rejections: bool,
    pub(super) event_loop: Rc<EventLoop>,
    pub(super) profiler: Option<Profiler>,
    pub(super) last_syntax_error: LastSyntaxError,
    /// Whether the program has caught the failure of its own main module.
    pub(super) has_reported_main: Cell<bool>,
    /// What ended a callback of the event loop, until whoever waits takes it.
    failure: RefCell<Option<Error>>,
    /// How many calls into the VM are in progress.
    depth: Cell<u32>,
    /// What a host function last saw thrown.
    last_thrown: RefCell<Option<(Token, Value)>>,
    /// A host function's panic, which waits while the script is terminated: it cannot unwind through machine code.
    panic: Cell<Option<Box<dyn Any + Send>>>,
    vm: OwnedVm,
}

impl Drop for Shared {
    fn drop(&mut self) {
        // The tasks hold the loop, which holds them.
        self.event_loop.cancel();
        self.set_up(gbc_optimizer::summarize);
    }
}

impl Owner for Shared {
    fn has_failed(&self) -> bool {
        self.failure.borrow().is_some()
    }

    fn call(self: Rc<Self>, body: Callback) {
        if self.has_failed() {
            return;
        }
        // The runtime would swallow a panic, so it waits here as well.
        let result = catch_unwind(AssertUnwindSafe(|| self.run_callback(body))).unwrap_or_else(|panic| {
            self.panic.set(Some(panic));
            Err(Error::Interrupted)
        });
        if let Err(failure) = result {
            self.failure.replace(Some(failure));
            // A server's connections call from outside the loop.
            self.tasks.wake_waiting(None);
        }
    }
}

/// Tells one thrown value from every other in the process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Token(u64);

impl Token {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

struct Nesting<'a>(&'a Cell<u32>);

impl Drop for Nesting<'_> {
    fn drop(&mut self) {
        self.0.update(|depth| depth - 1);
    }
}

fn end_termination(vm: &Vm) -> Option<Termination> {
    let reason = vm.take_termination()?;
    // A request that came while the script was unwinding was meant for that script, not for the next.
    let _ = vm.poll();
    vm.take_termination();
    Some(reason)
}

impl Shared {
    pub(super) fn new(
        vm: OwnedVm,
        limits: Limits,
        entry_goal: Option<Goal>,
        ignores_rejections: bool,
    ) -> Self {
        Self {
            tasks: Tasks::default(),
            limits,
            entry_goal,
            ignores_rejections,
            event_loop: vm.enter(EventLoop::of),
            profiler: None,
            last_syntax_error: LastSyntaxError::default(),
            has_reported_main: Cell::new(false),
            failure: RefCell::default(),
            depth: Cell::new(0),
            last_thrown: RefCell::default(),
            panic: Cell::default(),
            vm,
        }
    }

    /// The engine whose script has called the host.
    pub(super) fn running(engine: &Weak<Self>) -> Rc<Self> {
        engine.upgrade().expect("a script runs only while its engine is held")
    }

    /// Enters the VM for work that runs no script, and that no limit applies to.
    pub(super) fn set_up<T>(&self, body: impl FnOnce(&Vm) -> T) -> T {
        self.vm.enter(body)
    }

    pub(super) fn is_entered(&self) -> bool {
        self.depth.get() > 0
    }

    /// Runs `body` in the VM, under the limits. What it gives must hold no cell.
    pub fn enter<T>(self: &Rc<Self>, body: impl FnOnce(&Vm) -> Completion<T>) -> Result<T> {
        let _limit = self.limits.start()?;
        let is_outermost = !self.is_entered();
        self.depth.update(|depth| depth + 1);
        let _nesting = Nesting(&self.depth);
        let result = self.vm.enter(|vm| {
            Root::clear_released(vm);
            vm.sample_if_due(Activity::Waiting);
            let result = self.limits.check(vm, is_outermost).and_then(|()| body(vm));
            let result = result
                .map(Ok)
                .or_else(|thrown| Ok(Err(Error::Exception(self.exception(vm, vm.catch(thrown)?)?))));
            // Only the outermost call ends a termination, so that no host function can swallow one.
            let reason = if is_outermost { end_termination(vm) } else { vm.termination() };
            match (result, reason) {
                (Ok(result), None) => result,
                (_, Some(reason)) => {
                    let exit = is_outermost.then(|| self.event_loop.take_exit()).flatten();
                    Err(exit.map_or(reason.into(), Error::Exit))
                }
                (Err(Thrown), None) => Err(Error::Interrupted),
            }
        });
        if is_outermost && let Some(panic) = self.panic.take() {
            resume_unwind(panic);
        }
        result
    }

    /// [`Self::enter`] for a body that gives the reason of a rejection that nothing handled.
    pub(super) fn run_callback(self: &Rc<Self>, body: Callback) -> Result<()> {
        let rejection = self.enter(|vm| body(vm)?.map(|reason| self.exception(vm, reason)).transpose())?;
        rejection.map_or(Ok(()), |exception| Err(Error::UnhandledRejection(exception)))
    }

    pub(super) fn take_failure(&self) -> Result<()> {
        let Some(failure) = self.failure.take() else { return Ok(()) };
        self.panic.take().map_or(Err(failure), |panic| resume_unwind(panic))
    }

    /// Runs the queued jobs, unless a script is running further down the stack.
    pub fn checkpoint(&self, vm: &Vm) -> Completion<()> {
        if self.depth.get() == 1 { vm.run_jobs() } else { Ok(()) }
    }

    pub fn root(self: &Rc<Self>, vm: &Vm, value: js::Value) -> Value {
        // The host answers for a promise that it holds.
        value.data::<js::Promise>().inspect(|promise| promise.mark_handled());
        Value { engine: Rc::downgrade(self), root: Rc::new(Root::new(vm, value)) }
    }

    /// Describes a thrown value. It fails only on termination.
    pub(super) fn exception(self: &Rc<Self>, vm: &Vm, thrown: js::Value) -> Completion<Box<Exception>> {
        let property = |owner: js::Value, key: Key| match owner.as_object() {
            Some(object) => vm.outcome(object.get(vm, key)).map(Result::unwrap_or_default),
            None => Ok(js::Value::UNDEFINED),
        };
        let text = |owner, key| Ok(property(owner, key)?.as_string().map(|text| text.to_string()));
        let report = match gbc_host::inspect(vm, thrown) {
            Ok(report) => report,
            Err(again) => vm.catch(again).map(|_| thrown.describe())?,
        };
        let name = match text(thrown, vm.names.name)? {
            Some(name) => name,
            None => text(property(thrown, vm.names.constructor)?, vm.names.name)?.unwrap_or_default(),
        };
        let message = text(thrown, vm.names.message)?.or(thrown.as_string().map(|text| text.to_string()));
        let token = Token::new();
        let is_for_host_function = self.depth.get() > 1 || self.tasks.are_running();
        self.last_thrown.replace(is_for_host_function.then(|| (token, self.root(vm, thrown))));
        let (message, stack) = (message.unwrap_or_else(|| report.clone()), text(thrown, vm.names.stack)?);
        let in_source = self.last_syntax_error.take().filter(|error| message_of(error) == message);
        let location = in_source.map(Location::from).or_else(|| Location::of(vm, thrown));
        Ok(Box::new(Exception { name, message, stack, location, report, token }))
    }

    /// Throws the error of a host function. One that came from the script is thrown as the value that it was.
    pub fn throw(&self, vm: &Vm, error: Error) -> Thrown {
        if vm.termination().is_some() {
            return Thrown;
        }
        match (error.exception(), self.last_thrown.take()) {
            (Some(exception), Some((token, thrown))) if exception.token == token => {
                vm.throw(thrown.root.get(vm))
            }
            (Some(exception), _) => vm.error(error.kind(), &exception.message),
            (None, _) => vm.error(error.kind(), &error),
        }
    }

    /// Runs the host's code on behalf of a script.
    pub(super) fn guard<T>(&self, vm: &Vm, body: impl FnOnce() -> Completion<T>) -> Completion<T> {
        let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
            self.panic.set(Some(panic));
            Err(vm.terminate(Termination::Stopped))
        });
        if vm.termination().is_some() { Err(Thrown) } else { result }
    }
}
