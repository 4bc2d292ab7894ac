//! Wakes a future at a given time, without help from its executor.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::task::Waker;
use std::time::Instant;

use futures_util::task::AtomicWaker;

#[derive(Default)]
pub(super) struct Timer {
    waker: Arc<AtomicWaker>,
    /// Dropping the sender ends the thread early.
    thread: Option<(Instant, mpsc::Sender<()>)>,
}

impl Timer {
    /// Replaces the earlier request.
    pub fn wake_at(&mut self, deadline: Option<Instant>, waker: &Waker) -> io::Result<()> {
        self.waker.register(waker);
        self.thread.take_if(|(running, _)| Some(*running) != deadline || *running <= Instant::now());
        if let Some(deadline) = deadline.filter(|_| self.thread.is_none()) {
            let ((sender, receiver), waker) = (mpsc::channel(), self.waker.clone());
            std::thread::Builder::new().name("gbc-timer".into()).spawn(move || {
                let pause = deadline.saturating_duration_since(Instant::now());
                if receiver.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                    waker.wake();
                }
            })?;
            self.thread = Some((deadline, sender));
        }
        Ok(())
    }
}
