//! Runs jobs, timers, I/O and the futures of async host functions, until a promise settles or nothing is left.

use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Context, Poll};
use std::time::Instant;

use futures_util::task::AtomicWaker;
use gbc_builtins::binary::expire_waiters;
use gbc_core::{self as js, Completion, Continuation, Item, Promise, PromiseState, Reaction, Vm};
use gbc_host::event_loop::{checkpoint, notify, report, run_ticks_and_jobs};

use super::Shared;
use super::tasks::Handover;
use super::timer::Timer;
use crate::{Error, Result, Value};

/// The value of a fulfilled promise or of anything else, and `None` while a promise is pending.
fn outcome(vm: &Vm, value: js::Value) -> Completion<Option<js::Value>> {
    match value.data::<Promise>().map(|promise| (promise.state(), promise.result())) {
        Some((PromiseState::Pending, _)) => Ok(None),
        Some((PromiseState::Rejected, reason)) => Err(vm.throw(reason)),
        Some((PromiseState::Fulfilled, value)) => Ok(Some(value)),
        None => Ok(Some(value)),
    }
}

fn is_pending(value: js::Value) -> bool {
    value.data::<Promise>().is_some_and(|promise| promise.state() == PromiseState::Pending)
}

impl Shared {
    pub fn block_on<T>(&self, future: impl Future<Output = Result<T>>) -> Result<T> {
        if self.is_entered() || self.tasks.are_running() {
            Err(Error::NestedWait)
        } else {
            pollster::block_on(future)
        }
    }

    /// `await value`
    pub async fn settle(self: &Rc<Self>, value: &Value) -> Result<Value> {
        let _limit = self.limits.start()?;
        let promise = self.enter(|vm| Ok(self.root(vm, vm.promise_resolve(value.root.get(vm))?.into())))?;
        let result = |vm: &Vm| Ok(outcome(vm, promise.root.get(vm))?.map(|value| self.root(vm, value)));
        if self.tasks.are_running() {
            return self.settle_in_task(&promise, result).await;
        }
        self.drive(|| self.enter(|vm| run_ticks_and_jobs(vm).and_then(|()| result(vm))))
            .await?
            .ok_or(Error::Stalled)
    }

    /// A task leaves the jobs to the loop that polls it.
    async fn settle_in_task(
        self: &Rc<Self>,
        promise: &Value,
        result: impl Fn(&Vm) -> Completion<Option<Value>>,
    ) -> Result<Value> {
        type Signal = std::sync::Arc<AtomicWaker>;
        let signal = Signal::default();
        self.enter(|vm| {
            let continuation = Continuation(|_, state, _| {
                state.as_cell().and_then(js::Gc::downcast::<Signal>).inspect(|signal| signal.wake());
                Ok(())
            });
            let reaction = Reaction::Native { continuation, state: vm.manage(signal.clone()).pack() };
            promise
                .root
                .get(vm)
                .data::<Promise>()
                .into_iter()
                .for_each(|promise| promise.subscribe(vm, reaction));
            Ok(())
        })?;
        poll_fn(|context| {
            signal.register(context.waker());
            self.enter(&result).transpose().map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    /// Runs the main program to its end, and tells `process` of that.
    pub(super) async fn run_main(self: &Rc<Self>, evaluation: &Value) -> Result<()> {
        self.has_reported_main.set(false);
        let is_stalled = loop {
            let is_stalled = match self.run_until_idle(Some(evaluation)).await {
                Err(Error::Stalled) => true,
                result => result.map(|()| false)?,
            };
            self.event_loop.call(|vm| notify(vm, "beforeExit", &[]).map(drop));
            self.take_failure()?;
            if !self.event_loop.is_alive() {
                break is_stalled && self.enter(|vm| Ok(is_pending(evaluation.root.get(vm))))?;
            }
        };
        let code = self.enter(|vm| notify(vm, "end", &[is_stalled.into()])?.to_int32(vm))?;
        match code {
            _ if is_stalled => Err(Error::Stalled),
            0 => Ok(()),
            code => Err(Error::Exit(code)),
        }
    }

    /// Fails as soon as `evaluation` or an unhandled promise is rejected, and at the end if `evaluation` is pending.
    pub(super) async fn run_until_idle(self: &Rc<Self>, evaluation: Option<&Value>) -> Result<()> {
        let _limit = self.limits.start()?;
        let watch = |vm: &Vm| {
            let Some(value) = evaluation.map(|it| it.root.get(vm)) else { return Ok(()) };
            if self.has_reported_main.get() {
                return Ok(());
            }
            outcome(vm, value)
                .map(drop)
                .or_else(|thrown| report(vm, thrown).inspect(|()| self.has_reported_main.set(true)))
        };
        // A module runs within a job, so its microtasks come before its ticks.
        let mut is_in_job = self.enter(|vm| Ok(evaluation.is_some_and(|it| it.root.get(vm).is_object())))?;
        let mut turn = |vm: &Vm| {
            watch(vm)?;
            if std::mem::take(&mut is_in_job) {
                vm.run_jobs().or_else(|thrown| report(vm, thrown))?;
            }
            loop {
                let rejection = checkpoint(vm)?;
                watch(vm)?;
                if rejection.is_none() || !self.ignores_rejections {
                    return Ok(rejection);
                }
            }
        };
        self.drive(|| self.run_callback(&mut turn).map(|()| None::<()>)).await?;
        let is_stalled = self.enter(|vm| Ok(evaluation.is_some_and(|it| is_pending(it.root.get(vm)))))?;
        if is_stalled { Err(Error::Stalled) } else { Ok(()) }
    }

    /// Calls `turn` again after each task and timer, until it gives something or nothing is left.
    async fn drive<T>(self: &Rc<Self>, mut turn: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
        if self.is_entered() || self.tasks.are_running() {
            return Err(Error::NestedWait);
        }
        let (_handover, mut timer) = (Handover(&self.tasks), Timer::default());
        let result = self
            .event_loop
            .run(|context| {
                self.limits.wake_on_interrupt(context.waker());
                let (mut tasks_are_waiting, mut has_had_round) = (false, false);
                loop {
                    if let Some(result) = turn()? {
                        return Poll::Ready(Ok(Some(result)));
                    }
                    let (deadline, has_jobs) = self.enter(|vm| Ok((expire_waiters(vm), vm.has_jobs())))?;
                    if has_jobs {
                        continue;
                    }
                    if self.event_loop.is_alive() && !std::mem::replace(&mut has_had_round, true) {
                        self.event_loop.round(context);
                        self.take_failure()?;
                        continue;
                    }
                    if !tasks_are_waiting || self.tasks.has_incoming() {
                        match self.tasks.poll_next(context) {
                            Poll::Ready(None) if deadline.is_none() && !self.event_loop.is_alive() => {
                                return Poll::Ready(Ok(None));
                            }
                            Poll::Ready(Some(result)) => {
                                self.tasks.wake_waiting(Some(context.waker()));
                                tasks_are_waiting = result.map(|()| false)?;
                            }
                            Poll::Ready(None) => return self.sleep(&mut timer, deadline, context),
                            // A task that is still pending may have queued jobs, so there is one more turn.
                            Poll::Pending => tasks_are_waiting = true,
                        }
                        continue;
                    }
                    return self.sleep(&mut timer, deadline, context);
                }
            })
            .await;
        if result.as_ref().is_err_and(Error::is_termination) {
            self.tasks.cancel();
            self.event_loop.cancel();
        }
        result
    }

    fn sleep<T>(
        &self,
        timer: &mut Timer,
        deadline: Option<Instant>,
        context: &mut Context,
    ) -> Poll<Result<T>> {
        timer.wake_at(deadline, context.waker()).map_err(Error::System)?;
        self.tasks.wait(context.waker());
        self.event_loop.sleep(context);
        Poll::Pending
    }
}
