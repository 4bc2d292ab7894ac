//! What `gbc-jit compile` and its executables need of an engine. An executable is a copy of the command-line program,
//! so none of this is of use to an embedder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gbc_core::AheadOfTime;
use gbc_modules::{Captured, Mounted};
use gbc_optimizer::{ImageBuilder, Progress};

use super::{Builder, Engine};
use crate::Result;

#[doc(hidden)]
impl Builder {
    /// Has the engine note what is worth compiling.
    pub fn training(mut self) -> Self {
        self.vm.ahead_of_time = AheadOfTime::Training;
        self
    }

    /// Has the engine use the modules and the machine code of the running executable.
    pub fn embedded(mut self, modules: Arc<Mounted>) -> Self {
        (self.vm.ahead_of_time, self.resolution.snapshot) = (AheadOfTime::Running, Some(modules));
        self
    }

    /// Whether `Function.prototype.toString` has the source of what the engine compiles, as it does by default.
    pub fn keep_source(mut self, keep: bool) -> Self {
        self.drops_source = !keep;
        self
    }
}

#[doc(hidden)]
impl Engine {
    /// Compiles an entry and all that it names.
    pub fn capture(&self, entry: &Path, others: &[PathBuf]) -> Result<Captured> {
        self.link(|vm| gbc_modules::capture(vm, entry, others, self.0.entry_goal))
    }

    /// For the only engine of a process, before it runs a program that is more than a few lines long.
    pub fn expect_short_run(&self) {
        self.0.set_up(|vm| vm.expect_short_run());
    }

    pub fn add_trained_code(&self, image: &mut ImageBuilder, progress: &dyn Progress) {
        self.0.set_up(|vm| image.add_trained(vm, progress));
    }

    pub fn add_generic_code(&self, image: &mut ImageBuilder, program: &Captured, progress: &dyn Progress) {
        self.0.set_up(|vm| image.add_generic(vm, &program.code, progress));
    }
}
