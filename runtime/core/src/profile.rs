//! Where a script's time goes, from samples of its call stack.
//!
//! A sample is taken at the first poll after [`Interrupt::SAMPLE`], and stands for all the time since the one before.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use crate::*;

/// Of a deeper stack, only this many of the innermost calls are kept.
const MAX_DEPTH: usize = 256;

/// What a thread does when it is running no function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Activity {
    /// Compiling, linking, and turning the event loop.
    Engine,
    Collecting,
    Waiting,
}

#[derive(Default)]
pub struct CallTree {
    /// Each has the index of its caller, if it has one, and the start of its function.
    pub nodes: Vec<(Option<usize>, Result<CallSite, Activity>)>,
    /// In order, each with the index of its node.
    pub samples: Vec<(usize, Duration)>,
}

/// The node of a caller, and the id of a function.
type Call = (Option<usize>, Result<u32, Activity>);

#[derive(Default)]
struct Sampler {
    tree: RefCell<CallTree>,
    nodes: RefCell<FxHashMap<Call, usize>>,
    /// Keeps the ids of functions from being used again.
    functions: GcRefCell<Vec<Code>>,
    accounted_until: Cell<Option<Instant>>,
}

impl Trace for Sampler {
    fn trace(&self, tracer: &mut Tracer) {
        self.functions.trace(tracer);
    }
}

impl Sampler {
    fn node(&self, vm: &Vm, caller: Option<usize>, callee: Result<Code, Activity>) -> usize {
        *self.nodes.borrow_mut().entry((caller, callee.map(|code| code.id()))).or_insert_with(|| {
            self.functions.borrow_mut(vm).extend(callee);
            let nodes = &mut self.tree.borrow_mut().nodes;
            nodes.push((caller, callee.map(|code| CallSite::new(code, 0))));
            nodes.len() - 1
        })
    }

    fn add(&self, node: usize, duration: Duration) {
        self.accounted_until.update(|until| until.map(|until| until + duration));
        let samples = &mut self.tree.borrow_mut().samples;
        match samples.last_mut() {
            Some((last, total)) if *last == node => *total += duration,
            _ => samples.push((node, duration)),
        }
    }
}

impl Vm {
    /// It must come before any script runs, in a VM that [is profiled](VmOptions::is_profiled).
    pub fn start_profile(&self) {
        self.extension::<Sampler>().accounted_until.set(Some(Instant::now()));
    }

    /// What has been sampled so far.
    pub fn take_profile(&self) -> CallTree {
        let sampler = self.extension::<Sampler>();
        sampler.nodes.take();
        sampler.tree.take()
    }

    /// For a place that does not poll. `activity` is what the thread has been doing, if no function is running.
    #[inline]
    pub fn sample_if_due(&self, activity: Activity) {
        if self.signals.requested.load(Ordering::Relaxed) & Interrupt::SAMPLE.bits() != 0 {
            self.signals.requested.fetch_and(!Interrupt::SAMPLE.bits(), Ordering::SeqCst);
            self.take_sample(activity);
        }
    }

    /// It makes no cell, since a poll may not collect.
    #[cold]
    pub(crate) fn take_sample(&self, activity: Activity) {
        let sampler = self.extension::<Sampler>();
        let calls: Vec<_> = self.call_stack().take(MAX_DEPTH).collect();
        let innermost =
            calls.iter().rev().fold(None, |caller, &(code, _)| Some(sampler.node(self, caller, Ok(code))));
        let node = innermost.unwrap_or_else(|| sampler.node(self, None, Err(activity)));
        sampler.add(node, sampler.accounted_until.get().map_or(Duration::ZERO, |until| until.elapsed()));
    }

    #[cold]
    pub(crate) fn note_collection(&self, duration: Duration) {
        if let Some(sampler) = self.existing_extension::<Sampler>() {
            sampler.add(sampler.node(self, None, Err(Activity::Collecting)), duration);
        }
    }
}
