//! Takes a hot function through building, compiling and installing.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use gbc_core::code::{Compiled, CompiledData, LinkTable, Temperature};
use gbc_core::*;

use crate::backend::{self, Loaded};
use crate::build::{Mode, Start};
use crate::history::History;
use crate::ir::Graph;
use crate::machine::{Installed, Origin, Shared};
use crate::worker::Worker;
use crate::{aot, build, log};

const MAX_PENDING: usize = 8;
/// Starting the compiler costs a program several milliseconds and megabytes, which a short one never wins back.
const PATIENCE: Duration = Duration::from_millis(16);

traced! {
    #[derive(Default)]
    pub struct Pending {
        /// Code that is being compiled.
        jobs: GcRefCell<Vec<Compiled>>,
        worker: OnceCell<Option<Worker>>,
        first_report: OnceCell<Instant>,
    }
}

/// Where a compilation is to run.
pub enum Venue<'a> {
    Background(&'a Worker),
    Foreground,
    /// The run may still be a short one.
    NotYet,
}

impl Pending {
    pub fn venue(&self, vm: &Vm) -> Venue<'_> {
        if vm.options.tier != Tier::Auto || vm.options.ahead_of_time == AheadOfTime::Training {
            return Venue::Foreground;
        }
        if self.worker.get().is_none() && self.first_report.get_or_init(Instant::now).elapsed() < PATIENCE {
            return Venue::NotYet;
        }
        let worker = self.worker.get_or_init(|| Worker::start(vm.interrupt_handle()).ok());
        worker.as_ref().map_or(Venue::Foreground, Venue::Background)
    }
}

pub fn history(vm: &Vm) -> Gc<Managed<History>> {
    vm.extension()
}

pub fn report(vm: &Vm, code: Code, place: Option<Place>, temperature: Temperature) {
    let start = place.map(|(position, scope)| (position, scope.map(Scope::info)));
    match vm.options.ahead_of_time {
        AheadOfTime::Running if aot::attach(vm, code, start) => return,
        AheadOfTime::Training => aot::note(vm, code, start),
        _ => {}
    }
    if temperature == Temperature::Hot {
        compile(vm, code, start);
    }
}

fn compile(vm: &Vm, code: Code, start: Start) {
    let (pending, position) = (vm.extension::<Pending>(), start.map(|start| start.0));
    let worker = match pending.venue(vm) {
        Venue::Background(worker) => Some(worker),
        Venue::Foreground => None,
        Venue::NotYet => return,
    };
    let queued =
        pending.jobs.borrow().iter().copied().find(|job| job.code == code && job.position == position);
    if let Some((worker, queued)) = worker.zip(queued) {
        return worker.hurry(queued.serial);
    }
    // A graph that waits only grows stale and takes memory. What is hot will be reported again.
    if pending.jobs.borrow().len() >= MAX_PENDING || history(vm).is_declined(code) {
        return;
    }
    match (prepare(vm, code, start), worker) {
        (Ok((compiled, graph)), Some(worker)) => {
            pending.jobs.borrow_mut(vm).push(compiled);
            worker.submit(compiled.serial, graph, compiled.table.offset(0));
        }
        (Ok((compiled, graph)), None) => {
            let context = &mut cranelift_codegen::Context::new();
            finish(vm, compiled, backend::compile_and_load(graph, compiled.table.offset(0), context));
        }
        (Err(reason), _) => decline(vm, code, reason),
    }
}

fn decline(vm: &Vm, code: Code, reason: &str) {
    history(vm).decline(code);
    log::declined(vm, code, reason);
}

fn prepare(vm: &Vm, code: Code, start: Start) -> Result<(Compiled, Graph), &'static str> {
    let history = history(vm);
    let built = build::build(vm, &history, code, start, Mode::JustInTime)?;
    let links = &built.links;
    let table = vm.reserve_links(links.links.len() as u32).ok_or("there is no room for more machine code")?;
    vm.link(&table, LinkTable::VALID).set(0);
    (LinkTable::FIRST_LINK..).zip(links.words()).for_each(|(word, bits)| vm.link(&table, word).set(bits));
    let cells = FixedArray::new(vm, links.cells.len() as u32, Value::UNDEFINED);
    links.cells.iter().enumerate().for_each(|(number, cell)| cells.set(number, cell));
    let compiled = vm.manage(CompiledData {
        code,
        position: start.map(|start| start.0),
        serial: history.next_serial(),
        table,
        cells,
        assumptions: GcRefCell::new(links.assumptions()),
        machine: OnceCell::new(),
        entry: None.into(),
    });
    vm.link(&compiled.table, LinkTable::BUDGET).set(stress_budget(compiled.serial));
    Ok((compiled, built.graph))
}

/// How many guards pass before one fails, under stress. It is below 1,024, and small as often as large.
fn stress_budget(serial: u32) -> u64 {
    let mixed = u64::from(serial).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed >> 54) >> ((mixed >> 32) % 7)
}

fn finish(vm: &Vm, compiled: Compiled, output: Loaded) {
    let output = match output {
        Ok(output) => output,
        Err(reason) => return decline(vm, compiled.code, &reason),
    };
    let (memory, stub) = output.code;
    vm.charge(memory.size() + output.sites.len());
    Shared::fill(vm, stub);
    compiled.machine.get_or_init(|| Installed::new(Origin::Compiler(memory), output.sites.into()));
    log::compiled(vm, compiled, output.size, Some(output.time));
    vm.install(compiled);
}

/// It must make no cell: code that is entered at a loop polls before it reads its registers.
pub fn install_finished(vm: &Vm) {
    let pending = vm.extension::<Pending>();
    for (ticket, output) in pending.worker.get().into_iter().flatten().flat_map(Worker::take_finished) {
        let job = pending.jobs.borrow_mut_removing().extract_if(.., |job| job.serial == ticket).next();
        if let Some(compiled) = job {
            finish(vm, compiled, output);
        }
    }
}

pub fn abandon(vm: &Vm) {
    vm.extension::<Pending>().jobs.borrow_mut_removing().clear();
    aot::release(vm);
}
