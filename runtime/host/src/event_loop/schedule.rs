//! The timers and immediates that have yet to run.

use std::collections::{BTreeSet, VecDeque};
use std::time::Instant;

use gbc_core::*;
use rustc_hash::FxHashMap;

use crate::Root;

pub type Id = u64;

/// A function, and the receiver that it is called on.
pub struct Job {
    pub callback: Root,
    pub receiver: Root,
}

impl Job {
    pub fn run(self, vm: &Vm) -> Completion<()> {
        vm.call(self.callback.get(vm), self.receiver.get(vm), &[]).map(drop)
    }
}

struct Entry {
    job: Job,
    /// Absent for an immediate.
    deadline: Option<Instant>,
    is_held: bool,
}

#[derive(Default)]
pub struct Schedule {
    entries: FxHashMap<Id, Entry>,
    timers: BTreeSet<(Instant, Id)>,
    /// Those that were cancelled stay here until their turn.
    immediates: VecDeque<Id>,
    last_id: Id,
    held: usize,
}

impl Schedule {
    pub fn add(&mut self, job: Job, deadline: Option<Instant>) -> Id {
        self.last_id += 1;
        self.held += 1;
        match deadline {
            Some(deadline) => drop(self.timers.insert((deadline, self.last_id))),
            None => self.immediates.push_back(self.last_id),
        }
        self.entries.insert(self.last_id, Entry { job, deadline, is_held: true });
        self.last_id
    }

    pub fn remove(&mut self, id: Id) -> Option<Job> {
        let entry = self.entries.remove(&id)?;
        self.held -= usize::from(entry.is_held);
        entry.deadline.inspect(|&deadline| _ = self.timers.remove(&(deadline, id)));
        Some(entry.job)
    }

    pub fn set_held(&mut self, id: Id, is_held: bool) {
        if let Some(entry) = self.entries.get_mut(&id) {
            self.held = self.held + usize::from(is_held) - usize::from(entry.is_held);
            entry.is_held = is_held;
        }
    }

    /// Ids are not used again, since scripts may still hold them.
    pub fn clear(&mut self) {
        *self = Self { last_id: self.last_id, ..Self::default() };
    }

    pub fn is_alive(&self) -> bool {
        self.held > 0
    }

    pub fn has_immediates(&self) -> bool {
        !self.immediates.is_empty()
    }

    pub fn last_id(&self) -> Id {
        self.last_id
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.timers.first().map(|&(deadline, _)| deadline)
    }

    pub fn take_timer(&mut self, now: Instant) -> Option<Job> {
        let &(_, id) = self.timers.first().filter(|&&(deadline, _)| deadline <= now)?;
        self.remove(id)
    }

    /// Those that were added after `last` wait for the next round.
    pub fn take_immediate(&mut self, last: Id) -> Option<Job> {
        loop {
            let id = self.immediates.pop_front_if(|id| *id <= last)?;
            if let Some(job) = self.remove(id) {
                return Some(job);
            }
        }
    }
}
