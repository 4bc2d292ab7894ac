//! `console`

use std::cell::OnceCell;

use gbc_core::members::*;
use gbc_core::*;

use crate::inspect;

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
pub type Sink = Box<dyn Fn(Level, &str)>;

#[derive(Default)]
pub(crate) struct Console {
    sink: OnceCell<Sink>,
}
untraced!(Console);

static CONSOLE: Blueprint = Blueprint::object(&[&[
    method("debug", 0, |vm, _, args| print(vm, Level::Debug, args.all())),
    method("log", 0, |vm, _, args| print(vm, Level::Log, args.all())),
    method("info", 0, |vm, _, args| print(vm, Level::Info, args.all())),
    method("warn", 0, |vm, _, args| print(vm, Level::Warn, args.all())),
    method("error", 0, |vm, _, args| print(vm, Level::Error, args.all())),
    tag("console"),
]]);

/// Adds `console` to a new realm.
pub fn install_console(vm: &Vm, sink: Sink) {
    vm.extension::<Console>().sink.get_or_init(|| sink);
    crate::define_global(vm, "console", vm.built_in(&CONSOLE));
}

pub(crate) fn write(vm: &Vm, level: Level, text: &str) {
    if let Some(sink) = vm.extension::<Console>().sink.get() {
        sink(level, text);
    }
}

fn print(vm: &Vm, level: Level, values: &[Value]) -> Completion {
    let show =
        |value: &Value| value.as_string().map_or_else(|| inspect(vm, *value), |text| Ok(text.to_string()));
    write(vm, level, &values.iter().map(show).collect::<Completion<Vec<_>>>()?.join(" "));
    Ok(Value::UNDEFINED)
}
