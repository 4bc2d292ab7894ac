//! What a program waits for: timers, immediates and tasks, on a tokio runtime that is made on first use.
//!
//! The engine owns the loop. Each time round it asks for one [`EventLoop::round`], in Node's order.

mod binding;
mod checkpoint;
mod schedule;

use std::cell::{Cell, OnceCell, RefCell};
use std::future::{pending, poll_fn};
use std::pin::{Pin, pin};
use std::rc::{Rc, Weak};
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use gbc_core::*;
use tokio::runtime::{Handle, Runtime};
use tokio::task::{AbortHandle, LocalSet};
use tokio::time::Sleep;

pub use self::binding::BINDING;
pub use self::checkpoint::{checkpoint, notify, report, run_ticks_and_jobs};
use self::schedule::Schedule;
use crate::errors::SystemError;

/// The body of a call into the VM. It gives the reason of a rejection that nothing handled.
pub type Callback<'a> = &'a mut dyn FnMut(&Vm) -> Completion<Option<Value>>;

/// How the loop gets into the VM.
pub trait Owner {
    /// If `body` fails, the program ends, and no further body runs until the host has been told.
    fn call(self: Rc<Self>, body: Callback);

    fn has_failed(&self) -> bool;
}

struct Reactor {
    handle: Handle,
    /// Absent if the embedder's own runtime serves.
    own: Option<Runtime>,
}

impl Drop for Reactor {
    fn drop(&mut self) {
        // A thread may be blocked for good, reading standard input.
        self.own.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

#[derive(Default)]
pub struct EventLoop {
    owner: OnceCell<Weak<dyn Owner>>,
    tasks: RefCell<Option<Rc<LocalSet>>>,
    schedule: RefCell<Schedule>,
    alarm: RefCell<Option<Pin<Box<Sleep>>>>,
    holds: Cell<usize>,
    is_in_runtime: Cell<bool>,
    /// Set while the engine sleeps.
    sleeper: Cell<Option<Waker>>,
    /// What `process.exit` was given, until the engine takes it.
    exit: Cell<Option<i32>>,
    reactor: OnceCell<Reactor>,
}

#[derive(Default)]
struct Installed(Rc<EventLoop>);
untraced!(Installed);

/// Keeps the program from ending, unless it has been released.
pub struct Hold {
    event_loop: Rc<EventLoop>,
    is_held: Cell<bool>,
}

impl Hold {
    /// `ref` and `unref`.
    pub fn set(&self, is_held: bool) {
        let was_held = self.is_held.replace(is_held);
        self.event_loop.holds.update(|count| count + usize::from(is_held) - usize::from(was_held));
        self.event_loop.wake();
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.set(false);
    }
}

impl EventLoop {
    pub fn of(vm: &Vm) -> Rc<Self> {
        vm.extension::<Installed>().0.clone()
    }

    pub fn set_owner(&self, owner: Weak<dyn Owner>) {
        self.owner.get_or_init(|| owner);
    }

    /// Starts the runtime if need be. Enter it to make a socket or a timer outside a task.
    pub fn runtime(&self, vm: &Vm) -> Completion<&Handle> {
        if let Some(reactor) = self.reactor.get() {
            return Ok(&reactor.handle);
        }
        let build =
            || tokio::runtime::Builder::new_current_thread().enable_all().thread_name("gbc-pool").build();
        let reactor = Handle::try_current()
            .map(|handle| Reactor { handle, own: None })
            .or_else(|_| build().map(|own| Reactor { handle: own.handle().clone(), own: Some(own) }))
            .map_err(|error| SystemError::new(error, "epoll_create").throw(vm))?;
        Ok(&self.reactor.get_or_init(|| reactor).handle)
    }

    /// Starts a task on the engine's thread. It keeps the program alive only if it has a [`Hold`].
    pub fn spawn(&self, vm: &Vm, task: impl Future<Output = ()> + 'static) -> Completion<AbortHandle> {
        self.runtime(vm)?;
        self.wake();
        Ok(self.tasks().spawn_local(task).abort_handle())
    }

    fn tasks(&self) -> Rc<LocalSet> {
        self.tasks.borrow_mut().get_or_insert_default().clone()
    }

    pub fn hold(self: &Rc<Self>) -> Hold {
        self.holds.update(|count| count + 1);
        Hold { event_loop: self.clone(), is_held: true.into() }
    }

    /// For a task: runs `body` in the VM, and then the ticks and microtasks. What it throws is an uncaught
    /// exception. It gives `None` if `body` threw or the program is ending. The result must hold no cell.
    pub fn call<T>(&self, body: impl FnOnce(&Vm) -> Completion<T>) -> Option<T> {
        let (mut body, mut result) = (Some(body), None);
        self.owner.get()?.upgrade()?.call(&mut |vm| {
            match body.take().map(|body| body(vm)).transpose() {
                Ok(output) => result = output,
                Err(thrown) => report(vm, thrown)?,
            }
            checkpoint(vm)
        });
        result
    }

    fn has_failed(&self) -> bool {
        self.owner.get().and_then(Weak::upgrade).is_some_and(|owner| owner.has_failed())
    }

    /// Waits out the failure of another callback, during which [`Self::call`] runs nothing. The host may go
    /// on.
    pub async fn resumed(&self) {
        poll_fn(|context| {
            if !self.has_failed() {
                return Poll::Ready(());
            }
            context.waker().wake_by_ref();
            Poll::Pending
        })
        .await;
    }

    fn wake(&self) {
        self.sleeper.take().into_iter().for_each(Waker::wake);
    }

    pub fn is_alive(&self) -> bool {
        self.holds.get() > 0 || self.schedule.borrow().is_alive()
    }

    /// Polls `step` until it is ready: within the runtime, from the moment that there is one.
    pub async fn run<T>(&self, mut step: impl FnMut(&mut Context) -> Poll<T>) -> T {
        poll_fn(|context| {
            if self.reactor.get().is_none()
                && let ready @ Poll::Ready(_) = step(context)
            {
                return ready;
            }
            let Some(reactor) = self.reactor.get() else { return Poll::Pending };
            self.is_in_runtime.set(true);
            let polled = match &reactor.own {
                Some(runtime) => Poll::Ready(runtime.block_on(poll_fn(&mut step))),
                None => {
                    let _entered = reactor.handle.enter();
                    step(context)
                }
            };
            self.is_in_runtime.set(false);
            polled
        })
        .await
    }

    /// Runs the timers that are due, the tasks that are ready, and then the immediates.
    pub fn round(&self, context: &mut Context) {
        if !self.is_in_runtime.get() {
            return;
        }
        self.sleeper.set(None);
        if self.schedule.borrow().next_deadline().is_some() {
            let now = Instant::now();
            self.run_each(|schedule| schedule.take_timer(now));
        }
        // Even an empty set is polled, so that a task that an immediate starts wakes the engine.
        let _ = pin!(self.tasks().run_until(pending::<()>())).poll(context);
        let last = self.schedule.borrow().last_id();
        self.run_each(|schedule| schedule.take_immediate(last));
    }

    fn run_each(&self, take: impl Fn(&mut Schedule) -> Option<schedule::Job>) {
        while !self.has_failed() {
            let Some(job) = take(&mut self.schedule.borrow_mut()) else { break };
            self.call(|vm| job.run(vm));
        }
    }

    /// Arranges for the next round.
    pub fn sleep(&self, context: &mut Context) {
        if !self.is_in_runtime.get() || !self.is_alive() {
            return self.sleeper.set(Some(context.waker().clone()));
        }
        let schedule = self.schedule.borrow();
        let is_due = schedule.next_deadline().is_some_and(|deadline| {
            let mut alarm = self.alarm.borrow_mut();
            let alarm = alarm.get_or_insert_with(|| Box::pin(tokio::time::sleep_until(deadline.into())));
            if alarm.deadline() != deadline.into() {
                alarm.as_mut().reset(deadline.into());
            }
            alarm.as_mut().poll(context).is_ready()
        });
        if is_due || schedule.has_immediates() {
            // Unlike a plain wake, this lets the runtime look for I/O first.
            let _ = pin!(tokio::task::yield_now()).poll(context);
        }
        self.sleeper.set(Some(context.waker().clone()));
    }

    /// The code of the `process.exit` that is ending the script.
    pub fn take_exit(&self) -> Option<i32> {
        self.exit.take()
    }

    /// Drops every task and timer.
    pub fn cancel(&self) {
        self.schedule.borrow_mut().clear();
        drop((self.tasks.take(), self.alarm.take()));
    }
}
