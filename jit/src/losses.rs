//! How often compiled code has left for the interpreter or called a generic operation, for the end of `--jit-log`.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use gbc_core::code::Position;
use gbc_core::{CallSite, Code, GcRefCell, Trace, Tracer, Vm};
use rustc_hash::FxHashMap;

use crate::machine::Helper;

/// An exit costs about as much as this many generic operations.
const EXIT_WEIGHT: u64 = 25;
const FUNCTIONS_SHOWN: usize = 10;
const LINES_SHOWN: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cause {
    Exit(&'static str),
    Fallback(Helper),
}

struct Loss {
    code: Code,
    position: Position,
    cause: Cause,
    count: u64,
}

impl Trace for Loss {
    fn trace(&self, tracer: &mut Tracer) {
        self.code.trace(tracer);
    }
}

#[derive(Default)]
struct Losses {
    all: GcRefCell<Vec<Loss>>,
    numbers: RefCell<FxHashMap<(u32, Position, Cause), u32>>,
}

impl Trace for Losses {
    fn trace(&self, tracer: &mut Tracer) {
        self.all.trace(tracer);
    }
}

pub fn name(site: &CallSite) -> &str {
    if site.function.is_empty() { "<anonymous>" } else { &site.function }
}

/// Gives the number to [`count`] by.
pub fn register(vm: &Vm, code: Code, position: Position, cause: Cause) -> u32 {
    let losses = vm.extension::<Losses>();
    let mut all = losses.all.borrow_mut(vm);
    *losses.numbers.borrow_mut().entry((code.id(), position, cause)).or_insert_with(|| {
        all.push(Loss { code, position, cause, count: 0 });
        all.len() as u32 - 1
    })
}

pub fn count(vm: &Vm, number: u32) {
    vm.extension::<Losses>().all.borrow_mut_removing()[number as usize].count += 1;
}

#[derive(Clone, Copy, Default)]
struct Tally {
    exits: u64,
    fallbacks: u64,
}

impl Tally {
    fn add(&mut self, loss: &Loss) {
        *if matches!(loss.cause, Cause::Exit(_)) { &mut self.exits } else { &mut self.fallbacks } +=
            loss.count;
    }

    fn rank(self) -> Reverse<u64> {
        Reverse(self.exits * EXIT_WEIGHT + self.fallbacks)
    }
}

/// The lines of a report, worst first.
pub fn summary(vm: &Vm) -> Vec<String> {
    let mut functions = BTreeMap::<String, (Tally, BTreeMap<(u32, String), Tally>)>::new();
    for loss in vm.extension::<Losses>().all.borrow().iter().filter(|loss| loss.count > 0) {
        let (start, site) = (CallSite::new(loss.code, 0), CallSite::new(loss.code, loss.position));
        let title = format!("{} ({}:{})", name(&start), loss.code.unit.module.source_path(), start.line);
        let cause = match loss.cause {
            Cause::Exit(reason) => reason.into(),
            Cause::Fallback(helper) => format!("called {helper:?}"),
        };
        let (total, lines) = functions.entry(title).or_default();
        total.add(loss);
        lines.entry((site.line, cause)).or_default().add(loss);
    }
    let mut functions = Vec::from_iter(functions);
    functions.sort_by_key(|(_, (total, _))| total.rank());
    let heading = if functions.is_empty() { "no exit or fallback was taken" } else { "these lost most" };
    let mut report = vec![format!("summary: {heading}")];
    for (title, (Tally { exits, fallbacks }, lines)) in functions.into_iter().take(FUNCTIONS_SHOWN) {
        report.push(format!("  {title}: exits {exits}, fallbacks {fallbacks}"));
        let mut lines = Vec::from_iter(lines);
        lines.sort_by_key(|(_, tally)| tally.rank());
        report.extend(lines.into_iter().take(LINES_SHOWN).map(|((line, cause), tally)| {
            format!("    line {line} {cause}: {}", tally.exits + tally.fallbacks)
        }));
    }
    report
}
