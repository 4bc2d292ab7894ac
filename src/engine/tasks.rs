//! The futures of async host functions, and whoever waits for them.

use std::cell::RefCell;
use std::task::{Context, Poll, Waker};

use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use futures_util::stream::FuturesUnordered;

use crate::Result;

/// It settles its own promise, and fails only if the script is terminated.
pub(super) type Task = LocalBoxFuture<'static, Result<()>>;

#[derive(Default)]
pub(super) struct Tasks {
    running: RefCell<FuturesUnordered<Task>>,
    /// A running task may start others.
    incoming: RefCell<Vec<Task>>,
    /// Whoever waits for the engine. Only the last to poll a task hears from it, so each passes on what it hears.
    waiting: RefCell<Vec<Waker>>,
}

impl Tasks {
    pub fn spawn(&self, task: Task) {
        self.incoming.borrow_mut().push(task);
        self.wake_waiting(None);
    }

    pub fn are_running(&self) -> bool {
        self.running.try_borrow_mut().is_err()
    }

    pub fn has_incoming(&self) -> bool {
        !self.incoming.borrow().is_empty()
    }

    /// Ready with `None` if there are no tasks.
    pub fn poll_next(&self, context: &mut Context) -> Poll<Option<Result<()>>> {
        let mut running = self.running.borrow_mut();
        running.extend(self.incoming.take());
        match running.poll_next_unpin(context) {
            Poll::Pending if self.has_incoming() => Poll::Ready(Some(Ok(()))),
            polled => polled,
        }
    }

    pub fn wait(&self, waker: &Waker) {
        let mut waiting = self.waiting.borrow_mut();
        if !waiting.iter().any(|known| known.will_wake(waker)) {
            waiting.push(waker.clone());
        }
    }

    pub fn wake_waiting(&self, except: Option<&Waker>) {
        let others =
            self.waiting.take().into_iter().filter(|it| !except.is_some_and(|own| own.will_wake(it)));
        others.for_each(Waker::wake);
    }

    pub fn cancel(&self) {
        drop((self.running.take(), self.incoming.take()));
    }
}

/// When one waiter leaves, another must take over the polling.
pub(super) struct Handover<'a>(pub &'a Tasks);

impl Drop for Handover<'_> {
    fn drop(&mut self) {
        self.0.wake_waiting(None);
    }
}
