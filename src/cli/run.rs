//! `gbc-jit run`

use std::ffi::OsString;
use std::io::Read;

use gbc_jit::{Builder, Engine, Error, Module, Value};
use gbc_modules::MAX_SOURCE_BYTES;

use super::config;
use super::engine::{EngineArguments, failure, setup_failure};
use super::report::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .gbc artifact, a source file or - for standard input, and then the program's own arguments
    #[arg(required = true, trailing_var_arg = true, value_names = ["FILE", "ARGS"], num_args = 1..)]
    program: Vec<OsString>,
    #[command(flatten)]
    engine: EngineArguments,
}

impl Arguments {
    /// `run FILE ARGS` with no options. Building the parser would take a tenth of a short run.
    pub fn plain(words: &[OsString]) -> Option<Self> {
        let program = words.get(2..).filter(|_| words[1] == "run")?;
        let is_plain = !program.first()?.as_encoded_bytes().starts_with(b"-") && config::nearest().is_none();
        is_plain.then(|| Self { program: program.into(), engine: EngineArguments::default() })
    }
}

pub fn execute(arguments: Arguments) -> Result<(), Failure> {
    let (file, words) = arguments.program.split_first().expect("the file is required");
    let builder = arguments.engine.builder().map_err(setup_failure)?;
    run(builder, &arguments.engine, words, |engine| {
        if file == "-" { run_standard_input(engine) } else { engine.run_file(file) }
    })
}

/// Runs the main program of this process, which has `words` for its own arguments.
pub fn run(
    builder: Builder,
    options: &EngineArguments,
    words: &[OsString],
    start: impl FnOnce(&Engine) -> Result<Value, Error>,
) -> Result<(), Failure> {
    let engine =
        builder.arguments(words.iter().map(|word| word.to_string_lossy())).build().map_err(setup_failure)?;
    let result = start(&engine);
    // The process is about to end, which frees the heap at no cost.
    std::mem::forget(engine);
    result.map(drop).map_err(|error| failure(error, options.max_memory.is_some()))
}

fn run_standard_input(engine: &Engine) -> Result<Value, Error> {
    const ADDRESS: &str = "[stdin]";
    let unreadable =
        |problem: &dyn std::fmt::Display| Error::host(format!("cannot read standard input: {problem}"));
    let mut bytes = Vec::new();
    let size = std::io::stdin()
        .take(MAX_SOURCE_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(&error))?;
    if size as u64 > MAX_SOURCE_BYTES {
        return Err(unreadable(&format_args!(
            "it is larger than the limit of {} MiB",
            MAX_SOURCE_BYTES >> 20
        )));
    }
    if bytes.starts_with(b"GBC\0") {
        return engine.run_module(ADDRESS, &Module::from_bytes(&bytes)?);
    }
    engine.run_source(ADDRESS, str::from_utf8(&bytes).map_err(|error| unreadable(&error))?)
}
