//! The background thread, which compiles the hottest graph first.

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use cranelift_codegen::Context;
use gbc_core::{Interrupt, InterruptHandle};

use crate::backend::{self, Loaded};
use crate::ir::Graph;

/// Identifies a job: the serial number of its code.
pub type Ticket = u32;

struct Job {
    ticket: Ticket,
    graph: Graph,
    table: u32,
    /// How often it has been asked for.
    demand: usize,
}

#[derive(Default)]
struct Queue {
    jobs: Vec<Job>,
    finished: Vec<(Ticket, Loaded)>,
    is_closed: bool,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The job that saves the most for what it costs, or `None` once the VM is gone.
    fn next_job(&self) -> Option<Job> {
        let waiting = self.changed.wait_while(self.lock(), |queue| queue.jobs.is_empty() && !queue.is_closed);
        let mut queue = waiting.unwrap_or_else(PoisonError::into_inner);
        let worth = |job: &Job| (job.demand << 20) / (job.graph.nodes.len() + 200);
        let best = (0..queue.jobs.len())
            .filter(|_| !queue.is_closed)
            .max_by_key(|&index| worth(&queue.jobs[index]))?;
        Some(queue.jobs.swap_remove(best))
    }
}

pub struct Worker(Arc<Shared>);

impl Worker {
    pub fn start(vm: InterruptHandle) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let own = shared.clone();
        std::thread::Builder::new().name("gbc-jit compiler".into()).stack_size(16 << 20).spawn(
            move || {
                let mut context = Context::new();
                while let Some(Job { ticket, graph, table, .. }) = own.next_job() {
                    let output = backend::compile_and_load(graph, table, &mut context);
                    own.lock().finished.push((ticket, output));
                    vm.request(Interrupt::COMPILED);
                }
            },
        )?;
        Ok(Self(shared))
    }

    pub fn submit(&self, ticket: Ticket, graph: Graph, table: u32) {
        self.0.lock().jobs.push(Job { ticket, graph, table, demand: 1 });
        self.0.changed.notify_one();
    }

    pub fn hurry(&self, ticket: Ticket) {
        self.0.lock().jobs.iter_mut().filter(|job| job.ticket == ticket).for_each(|job| job.demand += 1);
    }

    pub fn take_finished(&self) -> Vec<(Ticket, Loaded)> {
        std::mem::take(&mut self.0.lock().finished)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.lock().is_closed = true;
        self.0.changed.notify_one();
    }
}
