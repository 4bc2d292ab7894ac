//! `console`: <https://console.spec.whatwg.org/>

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::time::Instant;

use gbc_core::members::*;
use gbc_core::*;

use crate::format::format;
use crate::inspect::{DEFAULT_DEPTH, inspect_to_depth};

/// Groups that are nested more deeply are indented no further.
const MAX_INDENTATION: usize = 256;

/// How important a message of the console is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Debug,
    Log,
    Info,
    Warn,
    Error,
}

/// Receives each message, without a final line break.
pub type Sink = Box<dyn Fn(&Vm, Level, &str) -> Completion<()>>;

#[derive(Default)]
struct Console {
    sink: OnceCell<Sink>,
    open_groups: Cell<usize>,
    counts: RefCell<HashMap<String, u64>>,
    timers: RefCell<HashMap<String, Instant>>,
}
untraced!(Console);

static CONSOLE: Blueprint = Blueprint::object(&[&[
    method("debug", 0, |vm, _, args| print(vm, Level::Debug, args)),
    method("log", 0, |vm, _, args| print(vm, Level::Log, args)),
    method("info", 0, |vm, _, args| print(vm, Level::Info, args)),
    method("warn", 0, |vm, _, args| print(vm, Level::Warn, args)),
    method("error", 0, |vm, _, args| print(vm, Level::Error, args)),
    method("assert", 0, assert),
    method("dir", 0, dir),
    method("trace", 0, trace),
    method("group", 0, group),
    method("groupCollapsed", 0, group),
    method("groupEnd", 0, group_end),
    method("count", 0, count),
    method("countReset", 0, count_reset),
    method("time", 0, time),
    method("timeLog", 0, time_log),
    method("timeEnd", 0, time_end),
    tag("console"),
]]);

/// Adds `console` to a new realm.
pub fn install_console(vm: &Vm, sink: Sink) {
    console(vm).sink.get_or_init(|| sink);
    crate::define_global(vm, "console", vm.built_in(&CONSOLE));
}

fn console(vm: &Vm) -> Gc<Managed<Console>> {
    vm.extension()
}

pub(crate) fn write(vm: &Vm, level: Level, text: &str) -> Completion {
    let console = console(vm);
    let Some(sink) = console.sink.get() else { return Ok(Value::UNDEFINED) };
    match " ".repeat((console.open_groups.get() * 2).min(MAX_INDENTATION)) {
        margin if margin.is_empty() => sink(vm, level, text)?,
        margin => sink(vm, level, &format!("{margin}{}", text.replace('\n', &format!("\n{margin}"))))?,
    }
    Ok(Value::UNDEFINED)
}

fn print(vm: &Vm, level: Level, args: Args) -> Completion {
    write(vm, level, &format(vm, args.all())?)
}

/// `heading`, and after a colon the values if there are any.
fn headed(vm: &Vm, heading: &str, values: &[Value]) -> Completion<String> {
    Ok(if values.is_empty() { heading.into() } else { format!("{heading}: {}", format(vm, values)?) })
}

fn assert(vm: &Vm, _: Value, args: Args) -> Completion {
    if args.get(0).to_boolean() {
        return Ok(Value::UNDEFINED);
    }
    write(vm, Level::Warn, &headed(vm, "Assertion failed", args.rest(1))?)
}

fn dir(vm: &Vm, _: Value, args: Args) -> Completion {
    let depth = match args.get(1).as_object().map(|options| options.get(vm, vm.key("depth"))).transpose()? {
        Some(depth) if depth.is_null() => i32::MAX,
        depth => depth.and_then(Value::as_number).map_or(DEFAULT_DEPTH, |depth| depth as i32),
    };
    write(vm, Level::Log, &inspect_to_depth(vm, args.get(0), depth)?)
}

fn trace(vm: &Vm, _: Value, args: Args) -> Completion {
    let error = gbc_builtins::error::new_error(vm, ErrorKind::Error, vm.empty_string());
    let stack = error.get(vm, vm.names.stack)?.to_string(vm)?.to_string();
    let frames = stack.find('\n').map_or("", |start| &stack[start..]);
    write(vm, Level::Error, &(headed(vm, "Trace", args.all())? + frames))
}

fn group(vm: &Vm, _: Value, args: Args) -> Completion {
    if !args.is_empty() {
        print(vm, Level::Log, args)?;
    }
    console(vm).open_groups.update(|count| count + 1);
    Ok(Value::UNDEFINED)
}

fn group_end(vm: &Vm, _: Value, _: Args) -> Completion {
    console(vm).open_groups.update(|count| count.saturating_sub(1));
    Ok(Value::UNDEFINED)
}

fn label(vm: &Vm, args: Args) -> Completion<String> {
    let label =
        if args.get(0).is_undefined() { "default".into() } else { args.get(0).to_string(vm)?.to_string() };
    vm.reserve_memory(label.len()).map(|()| label)
}

fn count(vm: &Vm, _: Value, args: Args) -> Completion {
    let label = label(vm, args)?;
    let count =
        *console(vm).counts.borrow_mut().entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
    write(vm, Level::Log, &format!("{label}: {count}"))
}

fn count_reset(vm: &Vm, _: Value, args: Args) -> Completion {
    let label = label(vm, args)?;
    console(vm).counts.borrow_mut().remove(&label);
    Ok(Value::UNDEFINED)
}

fn time(vm: &Vm, _: Value, args: Args) -> Completion {
    let label = label(vm, args)?;
    console(vm).timers.borrow_mut().entry(label).or_insert_with(Instant::now);
    Ok(Value::UNDEFINED)
}

fn time_log(vm: &Vm, _: Value, args: Args) -> Completion {
    let label = label(vm, args)?;
    let start = console(vm).timers.borrow().get(&label).copied();
    report_time(vm, &label, start, args.rest(1))
}

fn time_end(vm: &Vm, _: Value, args: Args) -> Completion {
    let label = label(vm, args)?;
    let start = console(vm).timers.borrow_mut().remove(&label);
    report_time(vm, &label, start, &[])
}

fn report_time(vm: &Vm, label: &str, start: Option<Instant>, values: &[Value]) -> Completion {
    let Some(seconds) = start.map(|start| start.elapsed().as_secs_f64()) else {
        return write(vm, Level::Warn, &format!("There is no timer named '{label}'"));
    };
    let time = if seconds < 1.0 { format!("{:.3}ms", seconds * 1000.0) } else { format!("{seconds:.3}s") };
    write(vm, Level::Log, format!("{label}: {time} {}", format(vm, values)?).trim_end())
}
