//! Machine code for regular expressions, made from the program that the matcher runs.

mod lower;
pub mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Instant;

use cranelift_codegen::Context;
use gbc_core::{AheadOfTime, Tier, Vm};
use gbc_regexp::native::MachineCode;
use gbc_regexp::program::Program;
use gbc_regexp::{Flags, Hooks, Regex, SyntaxError, Usage, Width};
use serde::{Deserialize, Serialize};

use crate::backend::{self, Target};
use crate::driver::{Pending, Venue};
use crate::log::Announcement;
use crate::machine::{self, CodeMemory};

/// Compiling an instruction, on another thread, takes about twice as long as this many steps of the matcher.
const STEPS_PER_INSTRUCTION: u64 = 2_000;
/// What any compilation costs, in instructions.
const OVERHEAD: u64 = 10;
/// Code in an executable costs only the reading of its page.
const STEPS_TO_STORE: u64 = 1_000;

pub static HOOKS: Hooks<Vm> = Hooks { check, compile, report };

/// Describes a run of bytes that starts with the instructions and ends with their tables.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Layout {
    pub tables: u32,
    pub headroom: u32,
}

fn check(vm: &Vm, pattern: &[u16], flags: Flags) -> Result<(), SyntaxError> {
    if stored::find(vm, pattern, flags).is_none() {
        Regex::check(pattern, flags)?;
        stored::note(vm, pattern, flags, None);
    }
    Ok(())
}

fn compile(vm: &Vm, pattern: &[u16], flags: Flags) -> Result<Arc<Regex>, SyntaxError> {
    let stored = stored::find(vm, pattern, flags).and_then(|record| stored::load(vm, record, pattern));
    let regex = Arc::new(stored.map_or_else(|| Regex::new(pattern, flags), Ok)?);
    stored::note(vm, pattern, flags, Some(&regex));
    Ok(regex)
}

fn report(vm: &Vm, Usage { regex, name, width, steps }: Usage) -> u64 {
    const NEVER: u64 = u64::MAX;
    let is_training = vm.options.ahead_of_time == AheadOfTime::Training;
    let threshold = match vm.options.tier {
        Tier::Interpreter => return NEVER,
        _ if regex.has_machine_code(width) => return NEVER,
        Tier::Jit => 0,
        Tier::Auto if is_training => STEPS_TO_STORE,
        Tier::Auto => (regex.program().code.len() as u64 + OVERHEAD) * STEPS_PER_INSTRUCTION,
    };
    if steps < threshold {
        return threshold;
    }
    if is_training {
        stored::note_hot(vm, regex, width);
        return NEVER;
    }
    let (regex, log) = (Arc::downgrade(regex), Announcement::of_pattern(vm, name, width));
    let job = move |context: &mut Context| {
        let Some(regex) = regex.upgrade() else { return };
        let start = Instant::now();
        match compile_and_load(regex.program(), width, context) {
            Ok((code, place)) => {
                log.compiled(place, Some(start.elapsed()));
                regex.set_machine_code(width, code);
            }
            Err(reason) => log.declined(&reason),
        }
    };
    let pending = vm.extension::<Pending>();
    match pending.venue(vm) {
        Venue::NotYet => return steps + threshold / 4,
        Venue::Background(worker) => worker.submit_errand(Box::new(job)),
        Venue::Foreground => job(&mut Context::new()),
    }
    // The code takes at least a page, which is freed with the pattern.
    vm.charge(4096);
    NEVER
}

/// An error is the reason why there is no code.
fn machine_code(
    target: &Target,
    program: &Program,
    width: Width,
    context: &mut Context,
) -> Result<(Vec<u8>, Layout), String> {
    context.clear();
    let needs = lower::lower(program, width, target.convention(), &mut context.func)?;
    let mut bytes = target.emit(context)?;
    // Data in a line of the cache that holds instructions would be fetched twice.
    bytes.resize(bytes.len().next_multiple_of(64), 0);
    let layout = Layout { tables: bytes.len() as u32, headroom: needs.headroom };
    bytes.extend(needs.tables);
    Ok((bytes, layout))
}

/// Code for this process, with its address and size.
fn compile_and_load(
    program: &Program,
    width: Width,
    context: &mut Context,
) -> Result<(MachineCode, (usize, usize)), String> {
    let (bytes, layout) = machine_code(backend::host()?, program, width, context)?;
    let memory = CodeMemory::new(&bytes).map_err(|error| error.to_string())?;
    let address = memory.address();
    Ok((machine::pattern_code(address, layout, Box::new(memory)), (address, bytes.len())))
}
