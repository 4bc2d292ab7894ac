//! Expands an invocation into the list of its writes, and touches no file.

use std::io;
use std::path::{Path, PathBuf};

use gbc_modules::{ARTIFACT_EXTENSION, is_artifact};

use super::destination::{Authority, Entry};
use super::{InputError, Source, collisions};

pub enum Output {
    BesideSources,
    /// From the command line: it may lead anywhere.
    Given(PathBuf),
    /// From a config: nothing is written outside `root`.
    Confined {
        root: PathBuf,
        path: PathBuf,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("some inputs cannot be used")]
    Inputs(Vec<InputError>),
    #[error("{0} is an artifact already")]
    ArtifactInput(PathBuf),
    #[error(
        "the output {0} is not an existing directory\n\
         help: create it; only a single input file can be given the name of its artifact"
    )]
    NotADirectory(PathBuf),
    #[error("{0} is in the way of an artifact, and is not a regular file")]
    NotAFile(PathBuf),
    #[error("cannot use {0} for output: {1}")]
    Unusable(PathBuf, io::Error),
    #[error(
        "the config's output is confined to {root}, and {path} cannot be reached within it: {error}\n\
         help: pass --output to write elsewhere"
    )]
    Escape { root: PathBuf, path: PathBuf, error: io::Error },
    #[error(
        "{first} and {second} would both be written to {destination}\n\
         help: rename one of them, or bundle them into different directories"
    )]
    Collision { first: PathBuf, second: PathBuf, destination: PathBuf },
    #[error(
        "{file} would be written to {destination}, which {nested} needs as a directory\n\
         help: rename one of them, or bundle them into different directories"
    )]
    DirectoryCollision { file: PathBuf, nested: PathBuf, destination: PathBuf },
    #[error("the output would overwrite the source file {0}")]
    OverwritesSource(PathBuf),
}

pub(super) struct Job {
    pub source: Source,
    /// As the plan's authority understands it.
    pub destination: PathBuf,
}

/// At least one write, and no two that conflict.
pub struct Plan {
    pub(super) jobs: Vec<Job>,
    pub(super) authority: Authority,
}

impl Plan {
    pub fn new(inputs: &[PathBuf], output: Output) -> Result<Self, PlanError> {
        let sources = expand(inputs)?;
        let (authority, output) = match output {
            Output::BesideSources => (Authority::Ambient, None),
            Output::Given(path) => (Authority::Ambient, Some(path)),
            Output::Confined { root, path } => {
                let authority = Authority::pin(root)?;
                let path = authority.relative(path);
                (authority, Some(path))
            }
        };
        let output_is_directory = match &output {
            Some(path) if authority.entry(path)? == Entry::Directory => true,
            Some(path) if !names_artifact(path, inputs, &authority) => {
                return Err(PlanError::NotADirectory(authority.locate(path)));
            }
            _ => false,
        };

        let mut jobs = Vec::with_capacity(sources.len());
        for source in sources {
            let destination = match &output {
                None => source.path.with_extension(ARTIFACT_EXTENSION),
                Some(directory) if output_is_directory => {
                    directory.join(source.relative.with_extension(ARTIFACT_EXTENSION))
                }
                Some(file) => file.clone(),
            };
            jobs.push(Job { source, destination });
        }
        collisions::check(&jobs, &authority)?;
        jobs.iter().try_for_each(|job| authority.check(&job.destination))?;
        Ok(Self { jobs, authority })
    }

    pub fn len(&self) -> usize {
        self.jobs.len()
    }
}

/// Whether an output that is not a directory can be meant as the artifact itself.
fn names_artifact(output: &Path, inputs: &[PathBuf], authority: &Authority) -> bool {
    let single_file = matches!(inputs, [only] if !only.is_dir());
    let spelling = output.as_os_str().as_encoded_bytes();
    let ends_with_name = output.file_name().is_some_and(|name| spelling.ends_with(name.as_encoded_bytes()));
    // A config serves many invocations, so its `dist` is a directory even when one file is bundled.
    single_file && ends_with_name && (matches!(authority, Authority::Ambient) || is_artifact(output))
}

/// A missing input fails later, like any file that cannot be read. A tree that cannot be listed fails here,
/// because the plan would be incomplete.
fn expand(inputs: &[PathBuf]) -> Result<Vec<Source>, PlanError> {
    let (mut sources, mut errors) = (Vec::new(), Vec::new());
    for input in inputs {
        if input.is_dir() {
            for found in Source::below(input) {
                match found {
                    Ok(source) => sources.push(source),
                    Err(error) => errors.push(error),
                }
            }
        } else if is_artifact(input) {
            return Err(PlanError::ArtifactInput(input.clone()));
        } else {
            sources.push(Source::file(input));
        }
    }
    if !errors.is_empty() {
        Err(PlanError::Inputs(errors))
    } else if sources.is_empty() {
        Err(PlanError::Inputs(inputs.iter().cloned().map(InputError::NoSources).collect()))
    } else {
        Ok(sources)
    }
}
