//! The background thread, which runs errands in turn and then compiles the hottest graph.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cranelift_codegen::Context;
use gbc_core::{Interrupt, InterruptHandle};

use crate::backend::{self, Loaded};
use crate::ir::Graph;

/// With nothing to do for this long, the thread gives back its megabytes of working memory.
const LINGER: Duration = Duration::from_millis(250);

/// Identifies a job: the serial number of its code.
pub type Ticket = u32;

struct Job {
    ticket: Ticket,
    graph: Graph,
    table: u32,
    /// How often it has been asked for.
    demand: usize,
}

/// A short compilation that delivers its own result.
pub type Errand = Box<dyn FnOnce(&mut Context) + Send>;

enum Work {
    Errand(Errand),
    Job(Box<Job>),
}

#[derive(Default)]
struct Queue {
    errands: VecDeque<Errand>,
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

    /// An errand, or else the job that saves the most for what it costs. `None` once the VM is gone.
    fn next_work(&self, before_sleeping: impl FnOnce()) -> Option<Work> {
        let is_idle =
            |queue: &mut Queue| queue.errands.is_empty() && queue.jobs.is_empty() && !queue.is_closed;
        if self
            .changed
            .wait_timeout_while(self.lock(), LINGER, is_idle)
            .is_ok_and(|(_, wait)| wait.timed_out())
        {
            before_sleeping();
        }
        let mut queue = self.changed.wait_while(self.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
        if queue.is_closed {
            return None;
        }
        queue.errands.pop_front().map(Work::Errand).or_else(|| {
            let worth = |job: &Job| (job.demand << 20) / (job.graph.nodes.len() + 200);
            let best = (0..queue.jobs.len()).max_by_key(|&index| worth(&queue.jobs[index]))?;
            Some(Work::Job(Box::new(queue.jobs.swap_remove(best))))
        })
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
                let tidy = |context: &mut Context| {
                    *context = Context::new();
                    gbc_core::trim_allocator();
                };
                while let Some(work) = own.next_work(|| tidy(&mut context)) {
                    match work {
                        Work::Errand(errand) => errand(&mut context),
                        Work::Job(job) => {
                            let output = backend::compile_and_load(job.graph, job.table, &mut context);
                            own.lock().finished.push((job.ticket, output));
                            vm.request(Interrupt::COMPILED);
                        }
                    }
                }
            },
        )?;
        Ok(Self(shared))
    }

    pub fn submit(&self, ticket: Ticket, graph: Graph, table: u32) {
        self.0.lock().jobs.push(Job { ticket, graph, table, demand: 1 });
        self.0.changed.notify_one();
    }

    pub fn submit_errand(&self, errand: Errand) {
        self.0.lock().errands.push_back(errand);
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
