//! Takes a hot function through building, compiling and installing.

use std::cell::OnceCell;

use gbc_core::code::{Compiled, CompiledData, Position};
use gbc_core::*;

use crate::backend::{self, Output};
use crate::history::History;
use crate::ir::Graph;
use crate::lower::{Service, Table};
use crate::machine::{Installed, service_address};
use crate::worker::Worker;
use crate::{build, log};

const MAX_PENDING: usize = 8;

traced! {
    #[derive(Default)]
    struct Pending {
        /// Code that is being compiled, with the words of its links.
        jobs: GcRefCell<Vec<(Compiled, Vec<u64>)>>,
        worker: OnceCell<Option<Worker>>,
    }
}

pub fn history(vm: &Vm) -> Gc<Managed<History>> {
    vm.extension()
}

pub fn on_hot(vm: &Vm, closure: Closure, start: Option<(Position, Option<Scope>)>) {
    let (pending, code, position) = (vm.extension::<Pending>(), closure.code(), start.map(|start| start.0));
    let worker = match vm.options.tier {
        Tier::Auto => pending.worker.get_or_init(|| Worker::start(vm.interrupt_handle()).ok()).as_ref(),
        Tier::Jit | Tier::Interpreter => None,
    };
    let queued = pending
        .jobs
        .borrow()
        .iter()
        .map(|job| job.0)
        .find(|job| job.code == code && job.position == position);
    if let Some((worker, queued)) = worker.zip(queued) {
        return worker.hurry(queued.serial);
    }
    // A graph that waits only grows stale and takes memory. What is hot will be reported again.
    if pending.jobs.borrow().len() >= MAX_PENDING || history(vm).is_declined(code) {
        return;
    }
    match (prepare(vm, closure, start), worker) {
        (Ok((compiled, words, graph, table)), Some(worker)) => {
            pending.jobs.borrow_mut(vm).push((compiled, words));
            worker.submit(compiled.serial, graph, table);
        }
        (Ok((compiled, words, graph, table)), None) => finish(
            vm,
            compiled,
            words,
            backend::compile(graph, table, &mut cranelift_codegen::Context::new()),
        ),
        (Err(reason), _) => decline(vm, code, reason),
    }
}

fn decline(vm: &Vm, code: Code, reason: &str) {
    history(vm).decline(code);
    log::declined(vm, code, reason);
}

fn prepare(
    vm: &Vm,
    closure: Closure,
    start: Option<(Position, Option<Scope>)>,
) -> Result<(Compiled, Vec<u64>, Graph, Table), &'static str> {
    let history = history(vm);
    let built = build::build(vm, &history, closure, start, false)?;
    log::fallbacks(&built.fallbacks);
    let words = built.links.words();
    let table =
        vm.reserve_links(words.len() + Service::ALL.len()).ok_or("there is no room for more machine code")?;
    let place = Table { offset: table.offset(0), links: words.len() as u32 };
    let compiled = vm.manage(CompiledData {
        code: closure.code(),
        position: start.map(|start| start.0),
        serial: history.next_serial(),
        table,
        links: built.links.cells.iter().collect(),
        assumptions: built.assumptions.into_iter().collect(),
        frames: built.frames.into(),
        installed: OnceCell::new(),
    });
    Ok((compiled, words, built.graph, place))
}

fn finish(vm: &Vm, compiled: Compiled, mut words: Vec<u64>, output: Result<Output, String>) {
    let output = match output {
        Ok(output) => output,
        Err(reason) => return decline(vm, compiled.code, &reason),
    };
    log::compiled(vm, compiled, &output);
    vm.charge(output.size);
    words.extend(Service::ALL.map(|service| service_address(service) as u64));
    compiled.installed.get_or_init(|| Installed::seal(output.memory, output.exits));
    vm.install(compiled, &words);
}

pub fn install_finished(vm: &Vm) {
    let pending = vm.extension::<Pending>();
    for (ticket, output) in pending.worker.get().into_iter().flatten().flat_map(Worker::take_finished) {
        let job = pending.jobs.borrow_mut_removing().extract_if(.., |job| job.0.serial == ticket).next();
        if let Some((compiled, words)) = job {
            finish(vm, compiled, words, output);
        }
    }
}

pub fn abandon(vm: &Vm) {
    vm.extension::<Pending>().jobs.borrow_mut_removing().clear();
}
