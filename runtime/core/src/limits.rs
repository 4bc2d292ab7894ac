//! Holds what happens outside the heap and the VM's own loops to the limits on memory and time.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::*;

const POLL_INTERVAL: Duration = Duration::from_millis(5);

impl Vm {
    /// Counts memory that a cell has taken outside the heap. If it is to count for longer than until the next full
    /// collection, tracing the cell must report it to [`Tracer::count_owned`], as the standard collections do.
    #[inline]
    pub fn charge(&self, size: usize) {
        self.heap.charge_outside(size);
    }

    /// Follows a charge that a script can repeat without allocating. Like an allocation, it may collect.
    #[inline]
    pub fn check_memory(&self) {
        if self.heap.may_exceed_limit() {
            self.heap.check_limit();
        }
    }

    /// Runs long work that cannot poll on another thread. If the script is terminated first, the work is left to end
    /// by itself. Its stack has [`COMPILER_STACK`] bytes free.
    #[cold]
    pub fn interruptibly<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Completion<T> {
        self.poll()?;
        let (sender, receiver) = mpsc::channel();
        let worker =
            thread::Builder::new().name("gbc-long-work".into()).stack_size(COMPILER_STACK + (1 << 20));
        worker
            .spawn(move || _ = sender.send(work()))
            .map_err(|_| self.terminate(Termination::OutOfMemory))?;
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => self.poll()?,
                result => return Ok(result.expect("the work has panicked")),
            }
        }
    }
}
