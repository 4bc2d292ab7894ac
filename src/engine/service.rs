//! A program that answers requests.

use std::path::Path;

use gbc_host::event_loop::notify;
use gbc_modules::{Content, Entry, Program};
use gbc_web::server::Handler;

use super::Engine;
use crate::{Module, Result, Value};

/// An engine with a linked main module whose default export has a `fetch` method, for
/// [`serve`](crate::serve).
///
/// The engine needs [`Builder::server_runtime`](crate::Builder::server_runtime), and no timeout.
pub struct Service {
    program: Value,
    pub(crate) engine: Engine,
}

impl Service {
    /// Loads a source file or an artifact. Nothing runs yet.
    pub fn from_file(engine: Engine, path: impl AsRef<Path>) -> Result<Self> {
        Self::new(engine, Entry::File(path.as_ref()))
    }

    /// [`Self::from_file`] for bytecode that behaves as if it were at `address`.
    pub fn from_module(engine: Engine, address: &str, module: &Module) -> Result<Self> {
        Self::new(engine, Entry::Memory(address, Content::Bytecode(module.code.clone())))
    }

    fn new(engine: Engine, entry: Entry) -> Result<Self> {
        let program = engine.load(|vm| {
            vm.expect_long_run();
            Program::entry(vm, entry, engine.0.entry_goal)
        })?;
        Ok(Self { program, engine })
    }

    /// Evaluates the module.
    pub(crate) async fn start(&self) -> Result<Handler> {
        self.engine.advance(&self.program, Program::start)?.settled().await?;
        let exports = self.engine.advance(&self.program, |program, vm| Ok(program.exports(vm)))?;
        self.engine.0.enter(|vm| {
            let library = gbc_library::require(vm, "web/http/serve")?;
            Ok(Handler::new(vm, vm.invoke(library, vm.key("dispatcher"), &[exports.root.get(vm)])?))
        })
    }

    /// Runs the listeners of the `exit` event.
    pub(crate) fn finish(&self) -> Result<()> {
        self.engine.0.enter(|vm| notify(vm, "end", &[false.into()]).map(drop))
    }
}
