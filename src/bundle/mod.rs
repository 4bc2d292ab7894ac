//! The bundler: plans every write of an invocation, then compiles in parallel.

mod collisions;
mod destination;
mod plan;
mod source;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use cap_tempfile::TempFile;
use gbc_frontend::{CompileOptions, Diagnostic};
use rayon::prelude::*;

pub use self::plan::{Output, Plan, PlanError};
pub use self::source::Source;

/// Why one input has no artifact.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("there are no source files in {0}")]
    NoSources(PathBuf),
    #[error(transparent)]
    Compile(Diagnostic),
    #[error("cannot compile {0}, because its bytecode would not load: {1}")]
    Verify(PathBuf, gbc_bytecode::LoadError),
    #[error("cannot write {destination} for {input}: {error}")]
    Write { input: PathBuf, destination: PathBuf, error: io::Error },
}

/// The warnings about an input whose artifact was written.
pub type Outcome = Result<Vec<Diagnostic>, InputError>;

impl Plan {
    /// Builds every artifact that can be built. Outcomes are in plan order, whichever worker ends first.
    pub fn build(
        &self,
        options: &CompileOptions,
        workers: NonZeroUsize,
        on_progress: impl Fn() + Sync,
    ) -> Result<Vec<Outcome>, rayon::ThreadPoolBuildError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(workers.get().min(self.len())).build()?;
        // Sizes vary widely, so each file is a task of its own.
        let jobs = self.jobs.par_iter().with_max_len(1);
        Ok(pool.install(|| jobs.map(|job| self.build_one(job, options)).inspect(|_| on_progress()).collect()))
    }

    fn build_one(&self, job: &plan::Job, options: &CompileOptions) -> Outcome {
        let (module, warnings) = job.source.compile(options)?;
        self.authority.write(&job.destination, |file| file.write_all(module.bytes())).map_err(|error| {
            InputError::Write {
                input: job.source.path.clone(),
                destination: self.authority.locate(&job.destination),
                error,
            }
        })?;
        Ok(warnings)
    }
}

/// The directory that holds `path`, in a form that can be opened.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces a file in one step, so that it is never seen half written, and may be running meanwhile.
pub fn replace_file(path: &Path, fill: impl FnOnce(&mut TempFile) -> io::Result<()>) -> io::Result<()> {
    destination::Authority::Ambient.write(path, fill)
}
