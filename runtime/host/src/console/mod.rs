//! `console`: <https://console.spec.whatwg.org/>

mod output;
mod table;

use std::time::Instant;

use gbc_core::members::*;
use gbc_core::*;

use self::output::Console;
pub use self::output::{Level, Sink, print_line, wants_colors};
use crate::format::format;
use crate::globals::define_global;
use crate::inspect::inspect_with;

macro_rules! methods {
    ($($name:literal => $call:expr,)*) => {
        &[$(method($name, 0, |vm, this, args| {
            $call(vm, Console::of(vm, this), args).map(|()| Value::UNDEFINED)
        })
        .with(Attributes::PLAIN),)*]
    };
}

static METHODS: &[Member] = methods! {
    "log" => |vm, console, args| print(vm, console, Level::Log, args),
    "info" => |vm, console, args| print(vm, console, Level::Info, args),
    "debug" => |vm, console, args| print(vm, console, Level::Debug, args),
    "warn" => |vm, console, args| print(vm, console, Level::Warn, args),
    "error" => |vm, console, args| print(vm, console, Level::Error, args),
    "dir" => dir,
    "time" => time,
    "timeEnd" => time_end,
    "timeLog" => time_log,
    "trace" => trace,
    "assert" => assert,
    "clear" => |vm, console: Data<Console>, _| console.clear(vm),
    "count" => count,
    "countReset" => count_reset,
    "group" => group,
    "groupEnd" => group_end,
    "table" => table::table,
    "dirxml" => |vm, console, args| print(vm, console, Level::Log, args),
    "groupCollapsed" => group,
    "profile" => for_debugger,
    "profileEnd" => for_debugger,
    "timeStamp" => for_debugger,
};

pub static CONSOLE: Blueprint = Blueprint::object(&[METHODS, &[tag("console")]]);

/// Its `methods` act on a console from `create` when that is their receiver.
pub static CONSOLE_BINDING: Blueprint = Blueprint::object(&[&[
    object("methods", &Blueprint::object(&[METHODS])),
    method("create", 5, output::create),
    method("follow", 2, output::follow),
]]);

/// Adds `console` to a new realm. One that `is_standard` writes to the process's own streams, and so uses
/// colour on a terminal.
pub fn install_console(vm: &Vm, sink: Sink, is_standard: bool) {
    Console::of(vm, Value::UNDEFINED).connect(sink, is_standard);
    define_global(vm, "console", vm.built_in(&CONSOLE));
}

pub(crate) fn write(vm: &Vm, level: Level, text: &str) -> Completion {
    Console::of(vm, Value::UNDEFINED).write(vm, level, text).map(|()| Value::UNDEFINED)
}

/// These speak only to an attached debugger, and there is none.
fn for_debugger(_: &Vm, _: Data<Console>, _: Args) -> Completion<()> {
    Ok(())
}

fn print(vm: &Vm, console: Data<Console>, level: Level, args: Args) -> Completion<()> {
    console.write(vm, level, &format(vm, &console.options(vm, level)?, args.all())?)
}

/// `heading`, and after the separator the values if there are any.
fn print_headed(
    vm: &Vm,
    console: Data<Console>,
    level: Level,
    heading: [&str; 3],
    values: &[Value],
) -> Completion<()> {
    let ([before, separator, after], text) = (heading, format(vm, &console.options(vm, level)?, values)?);
    console.write(vm, level, &[before, if values.is_empty() { "" } else { separator }, &text, after].concat())
}

fn assert(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    if args.get(0).to_boolean() {
        return Ok(());
    }
    let separator = if args.get(1).is_string() { ": " } else { " " };
    print_headed(vm, console, Level::Warn, ["Assertion failed", separator, ""], args.rest(1))
}

fn dir(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    let mut options = console.options(vm, Level::Log)?;
    options.custom_inspect = false;
    console.write(vm, Level::Log, &inspect_with(vm, args.get(0), &options.with(vm, args.get(1))?)?)
}

fn trace(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    let error = gbc_builtins::error::new_error(vm, ErrorKind::Error, vm.empty_string());
    let stack = error.get(vm, vm.names.stack)?.to_string(vm)?.to_string();
    let frames = stack.find('\n').map_or("", |start| &stack[start..]);
    print_headed(vm, console, Level::Error, ["Trace", ": ", frames], args.all())
}

fn group(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    if !args.is_empty() {
        print(vm, console, Level::Log, args)?;
    }
    console.state.open_groups.update(|count| count + 1);
    Ok(())
}

fn group_end(_: &Vm, console: Data<Console>, _: Args) -> Completion<()> {
    console.state.open_groups.update(|count| count.saturating_sub(1));
    Ok(())
}

fn label(vm: &Vm, args: Args) -> Completion<String> {
    let label =
        if args.get(0).is_undefined() { "default".into() } else { args.get(0).to_string(vm)?.to_string() };
    vm.reserve_memory(label.len()).map(|()| label)
}

fn count(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    let label = label(vm, args)?;
    let count =
        *console.state.counts.borrow_mut().entry(label.clone()).and_modify(|count| *count += 1).or_insert(1);
    console.write(vm, Level::Log, &format!("{label}: {count}"))
}

fn count_reset(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    let label = label(vm, args)?;
    console.state.counts.borrow_mut().remove(&label);
    Ok(())
}

fn time(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    let label = label(vm, args)?;
    console.state.timers.borrow_mut().entry(label).or_insert_with(Instant::now);
    Ok(())
}

fn time_log(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    let label = label(vm, args)?;
    let start = console.state.timers.borrow().get(&label).copied();
    report_time(vm, console, &label, start, args.rest(1))
}

fn time_end(vm: &Vm, console: Data<Console>, args: Args) -> Completion<()> {
    let label = label(vm, args)?;
    let start = console.state.timers.borrow_mut().remove(&label);
    report_time(vm, console, &label, start, &[])
}

fn report_time(
    vm: &Vm,
    console: Data<Console>,
    label: &str,
    start: Option<Instant>,
    values: &[Value],
) -> Completion<()> {
    let Some(seconds) = start.map(|start| start.elapsed().as_secs_f64()) else {
        return console.write(vm, Level::Warn, &format!("There is no timer named '{label}'"));
    };
    let time = if seconds < 1.0 { format!("{:.3}ms", seconds * 1000.0) } else { format!("{seconds:.3}s") };
    print_headed(vm, console, Level::Log, [&format!("{label}: {time}"), " ", ""], values)
}
