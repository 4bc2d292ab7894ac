//! An engine, and the ways to run code in it.

mod ahead_of_time;
mod builder;
mod event_loop;
mod function;
mod hooks;
mod limits;
mod profiler;
mod service;
mod shared;
mod shared_code;
mod tasks;
mod timer;

use std::path::Path;
use std::rc::Rc;

use gbc_core::{Completion, Data, Vm};
use gbc_host::event_loop::report;
use gbc_modules::{Content, Entry, Program};
use serde::Serialize;

pub use self::builder::Builder;
pub use self::limits::InterruptHandle;
pub use self::service::Service;
pub(crate) use self::shared::{Shared, Token};
pub use self::shared_code::SharedCode;
use crate::convert::to_js;
use crate::{Error, Module, ModuleError, Result, Value};

/// One JavaScript heap with its global object, modules and job queue.
///
/// It stays on the thread that made it. Make one for each thread, and share [`Module`]s between them.
pub struct Engine(Rc<Shared>);

impl Engine {
    /// An engine with the standard profile, no limits and no access to the host.
    pub fn new() -> Result<Self> {
        Self::builder().build()
    }

    /// Starts to configure an engine.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The global object.
    pub fn global(&self) -> Result<Value> {
        self.0.enter(|vm| Ok(self.0.root(vm, vm.global().into())))
    }

    /// Converts a Rust value.
    pub fn value(&self, value: impl Serialize) -> Result<Value> {
        self.0.enter(|vm| Ok(self.0.root(vm, to_js(&self.0, vm, &value)?)))
    }

    /// Runs a script and the jobs that it queues, and gives its completion value.
    pub fn eval(&self, source: &str) -> Result<Value> {
        self.0.enter(|vm| {
            let completion = self.0.root(vm, gbc_modules::evaluate_script(vm, source, "<script>")?);
            self.0.checkpoint(vm).map(|()| completion)
        })
    }

    /// Runs a source file or an artifact as the main program, until nothing is left to do. It gives the completion
    /// value, which is not awaited.
    pub fn run_file(&self, path: impl AsRef<Path>) -> Result<Value> {
        self.run(Entry::File(path.as_ref()))
    }

    /// [`Self::run_file`] for text that behaves as if it were at `address`.
    pub fn run_source(&self, address: &str, source: &str) -> Result<Value> {
        self.run(Entry::Memory(address, Content::Source(source.into())))
    }

    /// [`Self::run_file`] for bytecode that behaves as if it were at `address`.
    pub fn run_module(&self, address: &str, module: &Module) -> Result<Value> {
        self.run(Entry::Memory(address, Content::Bytecode(module.code.clone())))
    }

    fn run(&self, entry: Entry) -> Result<Value> {
        self.0.block_on(async {
            let _limit = self.0.limits.start()?;
            let program = self.load(|vm| Program::entry(vm, entry, self.0.entry_goal))?;
            let start = |program: &Program, vm: &Vm| {
                program.start(vm).or_else(|thrown| report(vm, thrown).map(|()| gbc_core::Value::UNDEFINED))
            };
            self.0.run_main(&self.advance(&program, start)?).await?;
            self.advance(&program, |program, vm| Ok(program.result(vm)))
        })
    }

    fn load(
        &self,
        load: impl FnOnce(&Vm) -> Result<Completion<Data<Program>>, ModuleError>,
    ) -> Result<Value> {
        self.link(|vm| Ok(load(vm)?.map(|program| self.0.root(vm, program.into()))))
    }

    /// What `load` throws is an error of linking.
    fn link<T>(&self, load: impl FnOnce(&Vm) -> Result<Completion<T>, ModuleError>) -> Result<T> {
        let loaded = self.0.enter(|vm| match load(vm) {
            Ok(loaded) => Ok(Ok(loaded?)),
            Err(error) => Ok(Err(error.into())),
        });
        loaded.map_err(|error| match error {
            Error::Exception(exception) => Error::Link(exception),
            other => other,
        })?
    }

    fn advance(&self, program: &Value, step: fn(&Program, &Vm) -> Completion) -> Result<Value> {
        self.0.enter(|vm| {
            let program = program.root.get(vm).data::<Program>().expect("`load` made it");
            Ok(self.0.root(vm, step(&program, vm)?))
        })
    }

    /// Imports a module, waits until it has been evaluated, and gives its namespace.
    pub fn import(&self, specifier: &str) -> Result<Value> {
        self.0.block_on(self.import_async(specifier))
    }

    /// [`Self::import`] for async code, under any executor.
    pub async fn import_async(&self, specifier: &str) -> Result<Value> {
        let _limit = self.0.limits.start()?;
        let program = self.load(|vm| Ok(Program::import(vm, specifier)))?;
        self.advance(&program, Program::start)?.settled().await?;
        self.advance(&program, |program, vm| Ok(program.result(vm)))
    }

    /// Puts source text at an address, where imports find it before any file.
    ///
    /// It fails if the address belongs to a built-in module, or a module has been loaded from it.
    pub fn register_source(&self, address: &str, source: &str) -> Result<()> {
        self.register(address, Content::Source(source.into()))
    }

    /// [`Self::register_source`] for bytecode. Its relative imports and `import.meta` follow `address`.
    pub fn register_module(&self, address: &str, module: &Module) -> Result<()> {
        self.register(address, Content::Bytecode(module.code.clone()))
    }

    /// [`Self::register_module`] for a copy of an artifact, which is verified at once.
    pub fn register_bytecode(&self, address: &str, bytes: &[u8]) -> Result<()> {
        self.register_module(address, &Module::from_bytes(bytes)?)
    }

    fn register(&self, address: &str, content: Content) -> Result<()> {
        Ok(self.0.enter(|vm| Ok(gbc_modules::register(vm, address, content)))??)
    }

    /// Makes a built-in module whose exports are the fields of `exports`: a struct, a map or an object.
    pub fn define_module(&self, address: &str, exports: impl Serialize) -> Result<()> {
        let define = |vm: &Vm| {
            let exports = to_js(&self.0, vm, &exports)?.to_object(vm)?;
            let (names, values) = (exports.enumerable_own_keys(vm)?, gbc_core::List::new(vm));
            names.iter().try_for_each(|name| exports.get(vm, name).map(|value| values.push(value)))?;
            Ok(gbc_modules::define_host_module(vm, address, names.iter().zip(values.iter())))
        };
        self.0.enter(define)?.map_err(Error::from)
    }

    /// Runs jobs and async host functions until there are none, and reports a rejection that nothing handled.
    pub fn run_until_idle(&self) -> Result<()> {
        self.0.block_on(self.idle())
    }

    /// [`Self::run_until_idle`] for async code, under any executor.
    pub async fn idle(&self) -> Result<()> {
        self.0.run_until_idle(None).await
    }

    /// Frees everything that can no longer be reached.
    pub fn collect_garbage(&self) -> Result<()> {
        self.0.enter(|vm| {
            vm.collect_garbage();
            Ok(())
        })
    }

    /// A handle with which another thread can stop this engine's script.
    pub fn interrupt_handle(&self) -> InterruptHandle {
        self.0.limits.handle.clone()
    }
}
