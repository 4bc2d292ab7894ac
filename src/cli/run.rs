//! `gbc-jit run`

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use gbc_jit::{Builder, Engine, Error, Module, Value};
use gbc_modules::{MAX_SOURCE_BYTES, decode_text, read_limited};

use super::engine::EngineArguments;
use super::failure::{Failure, LIMIT_EXIT_CODE};
use super::{config, footprint, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .gbc artifact, a source file or - for standard input, and then the program's own arguments
    #[arg(required = true, trailing_var_arg = true, value_names = ["FILE", "ARGS"], num_args = 1..)]
    program: Vec<OsString>,
    /// Write a .cpuprofile, for Chrome's tools or speedscope [default: the program's name]
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    cpu_prof: Option<Option<PathBuf>>,
    #[command(flatten)]
    engine: EngineArguments,
}

impl Arguments {
    /// `run FILE ARGS` with no options. Building the parser would take a tenth of a short run.
    pub fn plain(words: &[OsString]) -> Option<Self> {
        let program = words.get(2..).filter(|_| words[1] == "run")?;
        let is_plain = !program.first()?.as_encoded_bytes().starts_with(b"-") && config::nearest().is_none();
        is_plain.then(|| Self { program: program.into(), cpu_prof: None, engine: EngineArguments::default() })
    }
}

pub fn execute(arguments: Arguments) -> Result<(), Failure> {
    let (file, words) = arguments.program.split_first().expect("the file is required");
    let profile = arguments.cpu_prof.map(|given| {
        let name = Path::new(file).file_stem().filter(|&name| name != "-").unwrap_or("stdin".as_ref());
        given.unwrap_or_else(|| Path::new(name).with_added_extension("cpuprofile"))
    });
    let builder = arguments.engine.builder().map_err(Failure::of_setup)?.cpu_profile(profile.is_some());
    let mut written = Ok(());
    let result = run(builder, &arguments.engine, words, |engine| {
        let result = if file == "-" { run_standard_input(engine) } else { engine.run_file(file) };
        written = profile.map_or(Ok(()), |path| write_profile(engine, &path));
        result
    });
    result.and(written)
}

/// Runs the main program of this process, which has `words` for its own arguments.
pub fn run(
    builder: Builder,
    options: &EngineArguments,
    words: &[OsString],
    start: impl FnOnce(&Engine) -> Result<Value, Error>,
) -> Result<(), Failure> {
    if let Some(limit) = options.max_memory {
        footprint::watch(limit, || end_process(Error::OutOfMemory));
    }
    let engine = builder
        .on_overrun(|| end_process(Error::Timeout))
        .arguments(words.iter().map(|word| word.to_string_lossy()))
        .build()
        .map_err(Failure::of_setup)?;
    let result = start(&engine);
    // The process is about to end, which frees the heap at no cost. Dropping the engine ends the JIT's log.
    if !options.jit_log {
        std::mem::forget(engine);
    }
    result.map(drop).map_err(|error| Failure::of_program(error, options.max_memory.is_some()))
}

/// For a limit that has been passed in a step that the engine cannot stop.
fn end_process(limit: Error) {
    Failure::of_program(limit, true).report();
    std::process::exit(LIMIT_EXIT_CODE.into())
}

fn run_standard_input(engine: &Engine) -> Result<Value, Error> {
    const ADDRESS: &str = "[stdin]";
    let unreadable = |error| Error::host(format!("cannot read standard input: {error}"));
    let bytes = read_limited(std::io::stdin(), 0, MAX_SOURCE_BYTES).map_err(unreadable)?;
    if bytes.starts_with(b"GBC\0") {
        return engine.run_module(ADDRESS, &Module::from_bytes(&bytes)?);
    }
    engine.run_source(ADDRESS, &decode_text(bytes).map_err(unreadable)?)
}

fn write_profile(engine: &Engine, path: &Path) -> Result<(), Failure> {
    let profile = engine.take_cpu_profile().unwrap_or_default();
    crate::bundle::replace_file(path, |file| file.write_all(profile.as_bytes()))
        .map_err(|error| Failure::cannot_write(path, error))?;
    report::note(format_args!("Wrote {}", path.display()));
    Ok(())
}
