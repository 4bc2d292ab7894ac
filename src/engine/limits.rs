//! Stopping a script: from another thread, or when its time is up.

use std::cell::{Cell, OnceCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Waker;
use std::time::{Duration, Instant};

use futures_util::task::AtomicWaker;
use gbc_core::{Completion, Interrupt, Termination, Vm};

use crate::{Error, Result};

const GRACE: Duration = Duration::from_millis(50);

/// Stops the script of an engine from any thread. No `catch` or `finally` runs.
#[derive(Clone)]
pub struct InterruptHandle {
    vm: gbc_core::InterruptHandle,
    /// Wakes an engine that is waiting for its async host functions.
    waker: Arc<AtomicWaker>,
}

impl InterruptHandle {
    /// Ends the call that is running, or else the next one, with [`Error::Interrupted`].
    pub fn interrupt(&self) {
        self.request(Interrupt::STOP);
    }

    fn request(&self, interrupt: Interrupt) {
        self.vm.request(interrupt);
        self.waker.wake();
    }
}

#[derive(Default)]
struct Alarm {
    deadline: Mutex<Option<Instant>>,
    has_rung: AtomicBool,
    on_overrun: Option<fn()>,
}

impl Alarm {
    fn deadline(&self) -> MutexGuard<'_, Option<Instant>> {
        self.deadline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Deadlines only move later, so a call never has to wake this thread: it looks again within one `timeout`.
    fn watch(&self, timeout: Duration, handle: &InterruptHandle, engine: &mpsc::Receiver<()>) {
        let (mut pause, mut is_in_grace) = (Duration::ZERO, false);
        while engine.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            let mut deadline = self.deadline();
            if is_in_grace && self.has_rung.load(Ordering::SeqCst) {
                self.on_overrun.iter().for_each(|listener| listener());
            }
            is_in_grace = false;
            if deadline.take_if(|deadline| *deadline <= Instant::now()).is_some() {
                is_in_grace = self.on_overrun.is_some();
                self.has_rung.store(true, Ordering::SeqCst);
                handle.request(Interrupt::TIMEOUT);
            }
            let idle = if is_in_grace { GRACE } else { timeout.max(Duration::from_millis(1)) };
            pause = deadline.map_or(idle, |deadline| deadline.saturating_duration_since(Instant::now()));
        }
    }
}

pub(super) struct Limits {
    pub handle: InterruptHandle,
    timeout: Option<Duration>,
    alarm: Arc<Alarm>,
    /// Dropping it ends the watchdog's thread.
    watchdog: OnceCell<mpsc::Sender<()>>,
    /// How many operations share the deadline.
    operations: Cell<u32>,
}

/// The clock runs for as long as one of these exists.
pub(super) struct Running<'a>(&'a Limits);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let limits = self.0;
        limits.operations.update(|count| count - 1);
        if limits.operations.get() == 0 && limits.timeout.is_some() {
            let mut deadline = limits.alarm.deadline();
            *deadline = None;
            limits.alarm.has_rung.store(false, Ordering::SeqCst);
        }
    }
}

impl Limits {
    pub fn new(vm: gbc_core::InterruptHandle, timeout: Option<Duration>, on_overrun: Option<fn()>) -> Self {
        let alarm = Arc::new(Alarm { on_overrun, ..Alarm::default() });
        let handle = InterruptHandle { vm, waker: Arc::default() };
        Self { handle, timeout, alarm, watchdog: OnceCell::new(), operations: Cell::new(0) }
    }

    pub fn start(&self) -> Result<Running<'_>> {
        if let Some(timeout) = self.timeout.filter(|_| self.operations.get() == 0) {
            self.start_watchdog(timeout).map_err(Error::System)?;
            *self.alarm.deadline() = Instant::now().checked_add(timeout);
        }
        self.operations.update(|count| count + 1);
        Ok(Running(self))
    }

    fn start_watchdog(&self, timeout: Duration) -> std::io::Result<()> {
        if self.watchdog.get().is_none() {
            let (sender, receiver) = mpsc::channel();
            let (alarm, handle) = (self.alarm.clone(), self.handle.clone());
            let thread = std::thread::Builder::new().name("gbc-watchdog".into());
            thread.spawn(move || alarm.watch(timeout, &handle, &receiver))?;
            self.watchdog.get_or_init(|| sender);
        }
        Ok(())
    }

    /// Throws if the VM has been told to stop. An alarm that rang as an earlier call was ending is ignored.
    pub fn check(&self, vm: &Vm, is_outermost: bool) -> Completion<()> {
        let polled = vm.poll();
        match (self.alarm.has_rung.load(Ordering::SeqCst), vm.termination()) {
            (true, _) => Err(vm.terminate(Termination::Timeout)),
            (false, Some(Termination::Timeout)) if is_outermost => {
                vm.take_termination();
                Ok(())
            }
            _ => polled,
        }
    }

    pub fn wake_on_interrupt(&self, waker: &Waker) {
        self.handle.waker.register(waker);
    }
}
