//! Compiles the functions of a training run, or of a module that has not run, into an image.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::Arc;

use cranelift_codegen::Context;
use gbc_bytecode::{FunctionIndex, VerifiedModule};
use gbc_core::code::{CodeData, LinkTable, Position};
use gbc_core::*;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::image::{Entry, ImageWriter, outline};
use super::{contract, description};
use crate::backend::{Cpu, Target};
use crate::build::{self, Mode, Start};
use crate::driver;
use crate::ir::Graph;
use crate::machine::{Shared, executable};
use crate::question::managed;
use crate::regexp::stored::Patterns;

/// How many graphs are held at once.
const BATCH: usize = 128;

/// Hears how many functions there are to compile, and of each that is done.
pub trait Progress: Sync {
    fn expect(&self, functions: usize);
    fn advance(&self);
}

/// What a training run has reported, in order.
#[derive(Default)]
struct Reports {
    starts: GcRefCell<Vec<(Code, Start)>>,
    known: RefCell<FxHashSet<(u32, Option<Position>)>>,
}

impl Trace for Reports {
    fn trace(&self, tracer: &mut Tracer) {
        self.starts.trace(tracer);
    }
}

pub fn note(vm: &Vm, code: Code, start: Start) {
    let reports = vm.extension::<Reports>();
    if reports.known.borrow_mut().insert((code.id(), start.map(|start| start.0))) {
        reports.starts.borrow_mut(vm).push((code, start));
    }
}

struct Job {
    key: (u32, u128),
    entry: Entry,
    contract: Vec<u8>,
    graph: Graph,
}

/// Gathers machine code, and writes an executable with it. The same calls give the same bytes.
pub struct ImageBuilder {
    target: Target,
    writer: ImageWriter,
    next_table: u32,
    /// The digest, index and position of each function that it has.
    compiled: FxHashSet<(u128, u32, Option<Position>)>,
    patterns: Patterns,
}

impl ImageBuilder {
    pub fn new(cpu: Cpu) -> Result<Self, String> {
        let target = Target::new(cpu)?;
        let writer = ImageWriter::new(
            target.features().into_iter().map(String::from).collect(),
            target.preserving_stub()?,
        );
        let (compiled, patterns) = Default::default();
        Ok(Self { target, writer, next_table: Shared::END, compiled, patterns })
    }

    /// Adds what has been in much use in a VM that was made for training.
    pub fn add_trained(&mut self, vm: &Vm, progress: &dyn Progress) {
        // The reports keep these alive.
        let starts = vm.extension::<Reports>().starts.borrow().clone();
        self.add(vm, &starts, Mode::Trained, progress);
        self.patterns.add_trained(vm);
    }

    /// Adds every function of these modules but their top-level code, which runs once.
    pub fn add_generic(&mut self, vm: &Vm, modules: &[Arc<VerifiedModule>], progress: &dyn Progress) {
        let (units, mut starts) = (List::new(vm), Vec::new());
        for module in modules {
            let unit = vm.load_unit(module.clone(), "");
            units.push(unit);
            starts.extend(
                (1..module.function_count()).map(|index| (vm.unit_code(unit, FunctionIndex(index)), None)),
            );
        }
        self.add(vm, &starts, Mode::Generic, progress);
        std::hint::black_box(units);
    }

    fn add(&mut self, vm: &Vm, starts: &[(Code, Start)], mode: Mode, progress: &dyn Progress) {
        progress.expect(starts.len());
        for batch in starts.chunks(BATCH) {
            let jobs: Vec<_> =
                batch.iter().map(|&(code, start)| self.prepare(vm, code, start, mode)).collect();
            let compile = |context: &mut Context, job: Option<Job>| {
                progress.advance();
                let Job { key, entry, contract, graph } = job?;
                let output = self.target.compile(graph, entry.table.0, context).ok()?;
                Some((key, entry, contract, output))
            };
            let finished: Vec<_> = jobs.into_par_iter().map_init(Context::new, compile).flatten().collect();
            for (key, entry, contract, output) in finished {
                self.writer.add(key, entry, contract, &output.code, output.sites);
            }
        }
    }

    /// `None` for a function that is left to the other tiers.
    fn prepare(&mut self, vm: &Vm, code: Code, start: Start, mode: Mode) -> Option<Job> {
        let (digest, position) = (description::digest(vm, code)?, start.map(|start| start.0));
        if !self.compiled.insert((digest, code.index.0, position)) {
            return None;
        }
        let build = || build::build(vm, &driver::history(vm), code, start, mode).ok();
        // Building can break what it assumed a moment before, but only once.
        let holds =
            |built: &build::Built| built.links.assumptions().iter().all(|assumption| assumption.holds(vm));
        let build::Built { graph, links, .. } = build().filter(holds).or_else(build)?;
        let given = 1 + build::given_cells(code, start).count();
        let contract = contract::write(vm, &links, given).ok()?;
        let built = links.built.iter().filter_map(|&cell| managed::<CodeData>(links.cells.at(cell as usize)));
        self.writer.held.extend(built.filter_map(|code| description::digest(vm, code)));
        let table = (self.next_table, LinkTable::FIRST_LINK + links.links.len() as u32);
        self.next_table = Some(table.0 + table.1 * 8).filter(|&end| end <= LinkTable::FIXED.end)?;
        let entry = Entry {
            function: code.index.0,
            position,
            cells: links.cells.len() as u32,
            given: given as u32,
            table,
            code: 0..0,
        };
        Some(Job { key: (outline(code, &*code.body()?), digest), entry, contract, graph })
    }

    /// Writes a copy of the running executable that holds the machine code, and `program`, which has `modules` in it.
    pub fn write_executable(
        mut self,
        out: &mut impl Write,
        program: &[u8],
        modules: &[Arc<VerifiedModule>],
    ) -> io::Result<()> {
        let patterns = self.patterns.finish(&self.target, |code| self.writer.place(code));
        let (index, code) = self.writer.finish(modules, &patterns);
        executable::write(out, program, &index, &code)
    }
}
