//! The state of a console, and where its text goes.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::io::IsTerminal;
use std::time::Instant;

use gbc_core::*;

use crate::descriptor::write_all;
use crate::format::to_value;
use crate::inspect::Options;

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
pub struct State {
    /// Only the global console has one.
    sink: OnceCell<Sink>,
    is_standard: Cell<bool>,
    /// For ordinary output, and for warnings and errors.
    has_colors: [OnceCell<bool>; 2],
    group_width: Cell<usize>,
    pub open_groups: Cell<usize>,
    pub counts: RefCell<HashMap<String, u64>>,
    pub timers: RefCell<HashMap<String, Instant>>,
}
untraced!(State);

traced! {
    #[derive(Default)]
    pub struct Console {
        pub state: State,
        output: Field<Option<Object>>,
        errors: Field<Option<Object>>,
        inspect_options: Field<Option<Object>>,
    }
}
impl ObjectData for Console {}

traced! {
    #[derive(Default)]
    struct Global {
        console: Field<Option<Data<Console>>>,
    }
}

/// Writes a line to standard output, or to standard error for a warning or an error.
pub fn print_line(level: Level, text: &str) {
    let line = [text, "\n"].concat();
    // A reader that has gone is no fault of the script.
    let _ = if level >= Level::Warn {
        write_all(std::io::stderr().lock(), true, line.as_bytes(), None)
    } else {
        write_all(std::io::stdout().lock(), true, line.as_bytes(), None)
    };
}

/// <https://no-color.org/>, <https://force-color.org/>
pub fn wants_colors(is_terminal: bool) -> bool {
    let variable = |name| std::env::var(name).ok();
    match variable("FORCE_COLOR") {
        Some(level) => matches!(&*level, "" | "1" | "2" | "3" | "true"),
        None => {
            let is_refused = variable("NO_COLOR").is_some_and(|value| !value.is_empty());
            is_terminal && !is_refused && variable("TERM").is_none_or(|name| name != "dumb")
        }
    }
}

fn is_terminal(is_error: bool) -> bool {
    if is_error { std::io::stderr().is_terminal() } else { std::io::stdout().is_terminal() }
}

impl Console {
    fn create(vm: &Vm) -> Data<Self> {
        vm.new_data(vm.intrinsic(Intrinsic::ObjectPrototype), Self::default())
    }

    /// The receiver if it is a console, or else the global one.
    pub fn of(vm: &Vm, this: Value) -> Data<Self> {
        let global = vm.extension::<Global>();
        this.data().or(global.console.get()).unwrap_or_else(|| {
            let console = Self::create(vm);
            global.console.set(Some(console));
            console
        })
    }

    pub fn connect(&self, sink: Sink, is_standard: bool) {
        self.state.sink.get_or_init(|| sink);
        self.state.is_standard.set(is_standard);
        self.state.group_width.set(2);
    }

    pub fn options(&self, vm: &Vm, level: Level) -> Completion<Options> {
        let (mut options, is_error) = (Options::current(vm)?, level >= Level::Warn);
        options.colors |= *self.state.has_colors[usize::from(is_error)]
            .get_or_init(|| self.state.is_standard.get() && wants_colors(is_terminal(is_error)));
        options.with(vm, self.inspect_options.get().map(Value::from).unwrap_or_default())
    }

    pub fn write(&self, vm: &Vm, level: Level, text: &str) -> Completion<()> {
        match " ".repeat((self.state.open_groups.get() * self.state.group_width.get()).min(MAX_INDENTATION)) {
            margin if margin.is_empty() => self.send(vm, level, text),
            margin => {
                self.send(vm, level, &format!("{margin}{}", text.replace('\n', &format!("\n{margin}"))))
            }
        }
    }

    fn send(&self, vm: &Vm, level: Level, text: &str) -> Completion<()> {
        let sink = self.state.sink.get();
        // The global console goes through a standard stream only if a script has replaced its `write`.
        let stream = (if level >= Level::Warn { &self.errors } else { &self.output }).get();
        let stream =
            stream.filter(|stream| sink.is_none() || stream.ordinary_get_own(vm, vm.key("write")).is_some());
        match stream {
            Some(stream) => {
                vm.invoke(stream, vm.key("write"), &[to_value(vm, &[text, "\n"].concat())?]).map(drop)
            }
            None => sink.map_or(Ok(()), |sink| sink(vm, level, text)),
        }
    }

    pub fn clear(&self, vm: &Vm) -> Completion<()> {
        if self.state.is_standard.get() && is_terminal(false) {
            // The line break that follows takes the cursor off the first line, which stays empty.
            self.send(vm, Level::Log, "\x1b[H\x1b[J")?;
        }
        Ok(())
    }
}

/// `create(output, errors, [colors, errorColors], inspectOptions, groupIndentation)`
pub fn create(vm: &Vm, _: Value, args: Args) -> Completion {
    let console = Console::create(vm);
    console.output.set(args.get(0).as_object());
    console.errors.set(args.get(1).as_object());
    for (has_colors, index) in console.state.has_colors.iter().zip(0..) {
        let wanted = args.get(2).get(vm, Key::index(index))?.to_boolean();
        has_colors.get_or_init(|| wanted);
    }
    console.inspect_options.set(args.get(3).as_object());
    console.state.group_width.set(args.get(4).to_uint32(vm)? as usize);
    Ok(console.into())
}

/// `follow(descriptor, stream)` tells the global console of `process.stdout` or `process.stderr`.
pub fn follow(vm: &Vm, _: Value, args: Args) -> Completion {
    let console = Console::of(vm, Value::UNDEFINED);
    (if args.get(0) == Value::int(2) { &console.errors } else { &console.output })
        .set(args.get(1).as_object());
    Ok(args.get(1))
}
