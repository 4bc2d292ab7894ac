//! The lines of `--jit-log`, and the map that names compiled code for Linux perf.

use std::fmt::{Arguments, Display};
use std::fs::File;
use std::io::Write;
use std::time::Duration;

use gbc_core::code::{Compiled, InlineFrame, Position};
use gbc_core::{CallSite, Code, Tier, Vm};
use gbc_regexp::Width;

use crate::ir::ExitKind;
use crate::losses::{self, Cause};
use crate::machine::{Helper, Installed};

fn place(code: Code, position: Position) -> String {
    let site = CallSite::new(code, position);
    format!("{} ({}:{}:{})", losses::name(&site), code.unit.module.source_path(), site.line, site.column)
}

fn title(compiled: Compiled) -> String {
    let start = place(compiled.code, compiled.position.unwrap_or(0));
    if compiled.position.is_some() { format!("from within {start}") } else { start }
}

fn write(line: Arguments) {
    // A closed stderr is no reason to stop the script.
    _ = writeln!(std::io::stderr(), "[jit] {line}");
}

/// What is to be said of one compilation, on any thread.
pub struct Announcement {
    title: String,
    logs: bool,
    maps: bool,
}

impl Announcement {
    fn new(vm: &Vm, title: impl FnOnce() -> String) -> Self {
        let (logs, maps) = (vm.options.jit_log, vm.options.perf_map);
        Self { title: if logs || maps { title() } else { String::new() }, logs, maps }
    }

    pub fn of_pattern(vm: &Vm, name: &dyn Display, width: Width) -> Self {
        Self::new(vm, || format!("{name} for {width:?}").replace('\n', "\\n").replace('\r', "\\r"))
    }

    /// `time` is absent for code that was compiled ahead of time.
    pub fn compiled(&self, (address, size): (usize, usize), time: Option<Duration>) {
        let title = &self.title;
        match time {
            _ if !self.logs => {}
            Some(time) => write(format_args!("compile {title}: {size} bytes in {time:.2?}")),
            None => write(format_args!("bind {title}: {size} bytes")),
        }
        if self.maps {
            let map = File::options()
                .create(true)
                .append(true)
                .open(format!("/tmp/perf-{}.map", std::process::id()));
            let line = format!("{address:x} {size:x} js {title}\n");
            if let Err(error) = map.and_then(|mut map| map.write_all(line.as_bytes())) {
                write(format_args!("cannot write the perf map: {error}"));
            }
        }
    }

    pub fn declined(&self, reason: &str) {
        if self.logs {
            write(format_args!("decline {}: {reason}", self.title));
        }
    }
}

pub fn compiled(vm: &Vm, compiled: Compiled, size: usize, time: Option<Duration>) {
    Announcement::new(vm, || title(compiled)).compiled((Installed::of(&compiled).address(), size), time);
}

pub fn declined(vm: &Vm, code: Code, reason: &str) {
    Announcement::new(vm, || place(code, 0)).declined(reason);
}

pub fn refused(vm: &Vm, code: Code, cause: &impl std::fmt::Debug) {
    if vm.options.jit_log {
        write(format_args!("refuse {}: the training run differed in {cause:?}", place(code, 0)));
    }
}

/// Gives the number under which the code is to count each time that it takes the fallback.
pub fn fallback(vm: &Vm, helper: Helper, code: Code, position: Position) -> u32 {
    write(format_args!("fallback {}: {helper:?}", place(code, position)));
    losses::register(vm, code, position, Cause::Fallback(helper))
}

/// Only the first exit at a site has a line of its own.
pub fn exit(vm: &Vm, compiled: Compiled, kind: ExitKind, at: InlineFrame, is_first: bool) {
    let Some(body) = at.code.body().filter(|_| vm.options.jit_log) else { return };
    let reason = match kind {
        ExitKind::Guard => "failed a guard",
        ExitKind::Unreached => "had never run",
        ExitKind::Spent => "is too hot for generic code",
        ExitKind::Throw => "threw to a handler",
        ExitKind::AfterCall => "returned to code that had been dropped",
    };
    losses::count(vm, losses::register(vm, at.code, at.position, Cause::Exit(reason)));
    if is_first {
        let opcode = vm.instructions(at.code)[body.stream.instruction_at(at.position) as usize].opcode();
        let count = crate::driver::history(vm).failures(at.code, at.position).max(1);
        let (title, place) = (title(compiled), place(at.code, at.position));
        write(format_args!("exit {title}: {opcode:?} at {place} {reason} (#{count})"));
    }
}

/// Ends the log with the functions that lost most.
pub fn summarize(vm: &Vm) {
    if vm.options.jit_log && vm.options.tier != Tier::Interpreter {
        losses::summary(vm).iter().for_each(|line| write(format_args!("{line}")));
    }
}
