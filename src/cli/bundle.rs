//! `gbc-jit bundle`

use super::config::{Config, ConfigArguments};
use super::failure::Failure;
use super::options::CompilerArguments;
use super::progress::Progress;
use super::report;
use crate::bundle::{InputError, Output, Plan, PlanError};
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Source files, and directories to search for them
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// An existing directory, or the artifact of a single input file [default: beside each source]
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// How many files to compile at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Keep the source text, for Function.prototype.toString
    #[arg(long)]
    keep_source: bool,
    #[command(flatten)]
    config: ConfigArguments,
    #[command(flatten)]
    compiler: CompilerArguments,
}

pub fn execute(arguments: Arguments, config: Option<&Config>) -> Result<(), Failure> {
    let configured = config.and_then(|config| Some((config.directory(), config.output()?)));
    let output = match (arguments.output, configured) {
        (Some(path), _) => Output::Given(path),
        (None, Some((root, path))) => Output::Confined { root: root.into(), path: path.into() },
        (None, None) => Output::BesideSources,
    };
    let plan = Plan::new(&arguments.inputs, output)?;

    let options = arguments.compiler.options(arguments.keep_source);
    let workers =
        arguments.jobs.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let progress = Progress::new("bundling", plan.len());
    let outcomes = plan.build(&options, workers, || progress.advance());
    drop(progress);

    let mut failed = 0;
    for outcome in outcomes.map_err(|error| Failure::Error(format!("cannot start the workers: {error}")))? {
        match outcome {
            Ok(warnings) => warnings.iter().for_each(report::note),
            Err(error) => {
                report::error(describe(error));
                failed += 1;
            }
        }
    }
    match (failed, plan.len()) {
        (0, _) => Ok(()),
        (_, 1) => Err(Failure::Reported),
        (_, total) => Err(Failure::Error(format!("{failed} of {total} files were not bundled"))),
    }
}

/// A syntax error comes with its line of source.
pub fn describe(error: InputError) -> String {
    match error {
        InputError::Compile(error) => report::with_source(error.to_string(), Some(&error.into())),
        other => other.to_string(),
    }
}

impl From<PlanError> for Failure {
    fn from(error: PlanError) -> Self {
        match error {
            PlanError::Inputs(errors) => {
                errors.iter().for_each(report::error);
                Self::Reported
            }
            usage => Self::Usage(usage.to_string()),
        }
    }
}
