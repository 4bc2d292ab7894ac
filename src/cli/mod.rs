//! The command line: one file for each subcommand, and the options that they share.

mod bundle;
mod compile;
mod config;
mod disasm;
mod engine;
mod options;
mod permissions;
mod progress;
mod report;
mod run;
mod serve;
mod standalone;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::config::Config;
use self::report::Failure;

/// A JavaScript engine with verified bytecode and a Cranelift JIT.
#[derive(Parser)]
#[command(name = "gbc-jit", version = version(), args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a source file or a .gbc artifact
    Run(run::Arguments),
    /// Answer HTTP requests with the fetch method of a module's default export
    Serve(serve::Arguments),
    /// Compile files and directories to .gbc artifacts, one for each module
    Bundle(bundle::Arguments),
    /// Write one executable with a program, its modules and their machine code
    Compile(compile::Arguments),
    /// Check artifacts without running them, and print their version, goal and profile
    Verify(verify::Arguments),
    /// Print the declaration plan and the bytecode of an artifact or a source file
    Disasm(disasm::Arguments),
}

fn version() -> String {
    format!("{} (bytecode format {})", env!("CARGO_PKG_VERSION"), gbc_bytecode::FORMAT_VERSION)
}

pub fn main() -> ExitCode {
    match execute(std::env::args_os().collect()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn execute(words: Vec<OsString>) -> Result<(), Failure> {
    if let Some(program) = standalone::Program::embedded()? {
        return program.execute(&words);
    }
    if let Some(arguments) = run::Arguments::plain(&words) {
        return run::execute(arguments);
    }
    let mut grammar = Cli::command();
    let mut matches = grammar.try_get_matches_from_mut(&words)?;
    let config = Config::locate(&matches)?;
    if let Some(config) = &config {
        matches = config.apply(&mut grammar, &matches, words)?;
    }
    match Cli::from_arg_matches_mut(&mut matches)?.command {
        Command::Run(arguments) => run::execute(arguments),
        Command::Serve(arguments) => serve::execute(arguments),
        Command::Bundle(arguments) => bundle::execute(arguments, config.as_ref()),
        Command::Compile(arguments) => compile::execute(arguments),
        Command::Verify(arguments) => verify::execute(&arguments),
        Command::Disasm(arguments) => disasm::execute(&arguments),
    }
}
