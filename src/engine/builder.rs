//! The options of an engine.

use std::path::Path;
use std::rc::{Rc, Weak};
use std::time::Duration;

use gbc_core::{Completion, OwnedVm, Vm, VmOptions};
use gbc_modules::{ModuleOptions, ResolveOptions};

use super::hooks::{self, WarningListener};
use super::limits::Limits;
use super::profiler::Profiler;
use super::{Engine, Shared};
use crate::*;

type ConsoleSink = dyn Fn(Level, &str);

/// Configures an [`Engine`]. Nothing of the host is available to scripts unless it is granted here.
#[derive(Default)]
#[must_use]
pub struct Builder {
    pub(super) vm: VmOptions,
    pub(super) resolution: ResolveOptions,
    pub(super) drops_source: bool,
    entry_goal: Option<Goal>,
    timeout: Option<Duration>,
    on_overrun: Option<fn()>,
    console: Option<Box<ConsoleSink>>,
    has_standard_console: bool,
    on_warning: Option<Box<WarningListener>>,
    permissions: Option<Permissions>,
    arguments: Vec<String>,
    shared_code: Option<SharedCode>,
    skips_optimizer: bool,
    exposes_gc: bool,
    is_for_test262: bool,
}

impl Builder {
    /// The language that source is compiled in, and that bytecode must have been compiled in.
    pub fn profile(mut self, profile: Profile) -> Self {
        self.vm.profile = profile;
        self
    }

    /// Which tiers run the code.
    pub fn tier(mut self, tier: Tier) -> Self {
        self.vm.tier = tier;
        self
    }

    /// Ends any one call into the engine that takes longer, waiting included, with [`Error::Timeout`].
    pub fn timeout(mut self, limit: impl Into<Option<Duration>>) -> Self {
        self.timeout = limit.into();
        self
    }

    /// Is called on another thread if a script has not stopped 50 ms after its timeout, because it is in a step that
    /// cannot be interrupted. Only ending the process can stop it then.
    pub fn on_overrun(mut self, listener: fn()) -> Self {
        self.on_overrun = Some(listener);
        self
    }

    /// Ends a script that keeps more bytes alive with [`Error::OutOfMemory`].
    pub fn max_memory(mut self, bytes: impl Into<Option<usize>>) -> Self {
        self.vm.heap.limit = bytes.into();
        self
    }

    /// Lets modules come from files.
    pub fn files(mut self, access: FileAccess) -> Self {
        self.resolution.files = access;
        self
    }

    /// Makes an import of `library.mjs` take `library.gbc` when that exists.
    pub fn prefer_bytecode(mut self, prefer: bool) -> Self {
        self.resolution.prefer_bytecode = prefer;
        self
    }

    /// Takes compiled and verified modules from `code`, and leaves its own there.
    pub fn share_code(mut self, code: &SharedCode) -> Self {
        self.resolution.artifacts = code.artifacts.clone();
        self.shared_code = Some(code.clone());
        self
    }

    /// Remaps specifiers, and pins the content of files.
    pub fn import_map(mut self, map: ImportMap) -> Self {
        self.resolution.import_map = map;
        self
    }

    /// Makes `key` stand for `target` in a specifier, alone or before a slash.
    pub fn alias(mut self, key: impl Into<String>, target: impl Into<String>) -> Self {
        self.resolution.aliases.push((key.into(), target.into()));
        self
    }

    /// The kind of code that the `run_` methods take an entry for, instead of detecting it.
    pub fn entry_goal(mut self, goal: impl Into<Option<Goal>>) -> Self {
        self.entry_goal = goal.into();
        self
    }

    /// Adds the web APIs, timers, `process` and the `node:` modules, with what they may touch.
    ///
    /// Whatever the permissions, a script can then use the standard streams and listen for signals.
    pub fn server_runtime(mut self, permissions: impl Into<Option<Permissions>>) -> Self {
        self.permissions = permissions.into();
        self
    }

    /// What follows the executable and the entry in `process.argv`.
    pub fn arguments(mut self, arguments: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments = arguments.into_iter().map(Into::into).collect();
        self
    }

    /// Adds a `console` that gives each message to `sink`.
    pub fn console(mut self, sink: impl Fn(Level, &str) + 'static) -> Self {
        self.console = Some(Box::new(sink));
        self.has_standard_console = false;
        self
    }

    /// Adds a `console` that writes to standard output, and its warnings and errors to standard error.
    pub fn standard_console(self) -> Self {
        Self { has_standard_console: true, ..self.console(gbc_host::print_line) }
    }

    /// Hears the compiler's warnings about the scripts and modules that the engine compiles.
    pub fn on_warning(mut self, listener: impl Fn(&Diagnostic) + 'static) -> Self {
        self.on_warning = Some(Box::new(listener));
        self
    }

    /// Turns the bytecode optimiser on, which is the default, or off.
    pub fn optimize(mut self, optimize: bool) -> Self {
        self.skips_optimizer = !optimize;
        self
    }

    /// Adds the global function `gc`.
    pub fn expose_gc(mut self, expose: bool) -> Self {
        self.exposes_gc = expose;
        self
    }

    /// Collects very often and checks the heap, to find faults in the engine.
    pub fn gc_stress(mut self, stress: bool) -> Self {
        self.vm.heap.stress = stress;
        self
    }

    /// Leaves compiled code at arbitrary guards and checks the compiler's work, to find faults in the engine.
    pub fn jit_stress(mut self, stress: bool) -> Self {
        self.vm.jit_stress = stress;
        self
    }

    /// Reports each compilation, exit and fallback of the JIT on standard error, and a summary when the engine is
    /// dropped.
    pub fn jit_log(mut self, log: bool) -> Self {
        self.vm.jit_log = log;
        self
    }

    /// Names compiled code in `/tmp/perf-PID.map`, for Linux perf.
    pub fn perf_map(mut self, write: bool) -> Self {
        self.vm.perf_map = write;
        self
    }

    /// Samples the call stack every millisecond, for [`Engine::take_cpu_profile`]. Calls become a little slower.
    pub fn cpu_profile(mut self, sample: bool) -> Self {
        self.vm.is_profiled = sample;
        self
    }

    /// Adds `$262` and `print`, and ignores unhandled rejections, as the conformance suite expects.
    pub fn test262(mut self, enable: bool) -> Self {
        self.is_for_test262 = enable;
        self
    }

    /// Makes the engine.
    pub fn build(self) -> Result<Engine> {
        let has_runtime = self.permissions.is_some();
        let vm = OwnedVm::new(self.vm, hooks::hooks(has_runtime)).map_err(Error::System)?;
        let options = CompileOptions {
            profile: self.vm.profile,
            goal: None,
            optimize: !self.skips_optimizer,
            keep_source: !self.drops_source,
        };
        let last_syntax_error = hooks::LastSyntaxError::default();
        let compile = hooks::compiler(options, self.on_warning, last_syntax_error.clone());
        let modules = ModuleOptions {
            compile: match self.shared_code {
                Some(code) => code.remembering(compile),
                None => compile,
            },
            parse_json: gbc_builtins::json::parse_json,
            resolution: self.resolution,
            built_ins: has_runtime.then_some(&gbc_library::BUILT_INS),
            check_read: has_runtime.then_some(check_read),
        };
        vm.enter(|vm| gbc_modules::configure(vm, modules))?;
        let limits = Limits::new(vm.interrupt_handle(), self.timeout, self.on_overrun);
        let profiler =
            self.vm.is_profiled.then(|| vm.enter(Profiler::start)).transpose().map_err(Error::System)?;
        let mut engine = Shared::new(vm, limits, self.entry_goal, self.is_for_test262);
        (engine.profiler, engine.last_syntax_error) = (profiler, last_syntax_error);
        let engine = Rc::new(engine);
        engine.event_loop.set_owner(Rc::<Shared>::downgrade(&engine));
        engine.set_up(|vm| {
            if let Some(permissions) = self.permissions {
                permissions.install(vm);
                gbc_host::Arguments::install(vm, self.arguments);
            }
            gbc_host::install_microtasks(vm);
            if let Some(sink) = self.console {
                gbc_host::install_console(
                    vm,
                    guarded(Rc::downgrade(&engine), sink),
                    self.has_standard_console,
                );
            }
            if self.exposes_gc {
                gbc_host::install_gc(vm);
            }
            if self.is_for_test262 {
                gbc_host::install_test262(vm);
            }
        });
        Ok(Engine(engine))
    }
}

fn check_read(vm: &Vm, file: &Path) -> Completion<()> {
    Permissions::of(vm).check_read(file, Links::Follow).map_err(|denied| denied.throw(vm))
}

fn guarded(engine: Weak<Shared>, sink: Box<ConsoleSink>) -> gbc_host::Sink {
    Box::new(move |vm, level, text| {
        Shared::running(&engine).guard(vm, || {
            sink(level, text);
            Ok(())
        })
    })
}
