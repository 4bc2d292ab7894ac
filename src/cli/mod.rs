//! The command line: one file for each subcommand, and the options that they share.

mod bench;
mod bundle;
mod compile;
mod config;
mod disasm;
mod engine;
mod eval;
mod examples;
mod failure;
mod footprint;
mod options;
mod permissions;
mod progress;
mod repl;
mod report;
mod run;
mod serve;
mod standalone;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::config::Config;
use self::failure::Failure;

/// A JavaScript engine with verified bytecode and a Cranelift JIT.
#[derive(Parser)]
#[command(name = "gbc-jit", version = version(), args_override_self = true, after_help = examples::OVERVIEW)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a source file or a .gbc artifact
    #[command(after_help = examples::RUN)]
    Run(run::Arguments),
    /// Run code from the command line
    #[command(after_help = examples::EVAL)]
    Eval(eval::Arguments),
    /// Evaluate code as it is typed
    Repl(repl::Arguments),
    /// Answer HTTP requests with the fetch method of a module's default export
    #[command(after_help = examples::SERVE)]
    Serve(serve::Arguments),
    /// Compile files and directories to .gbc artifacts, one for each module
    #[command(after_help = examples::BUNDLE)]
    Bundle(bundle::Arguments),
    /// Write one executable with a program, its modules and their machine code
    #[command(after_help = examples::COMPILE)]
    Compile(compile::Arguments),
    /// Time a script in each tier, as an executable, and beside other engines
    #[command(after_help = examples::BENCH)]
    Bench(bench::Arguments),
    /// Check artifacts without running them, and print their version, goal and profile
    Verify(verify::Arguments),
    /// Print the declaration plan and the bytecode of an artifact or a source file
    Disasm(disasm::Arguments),
    /// Print a shell's script for completing this command
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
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
    if let [_, option, program, arguments @ ..] = &words[..]
        && option == bench::measure::OPTION
    {
        bench::measure::supervise(program, arguments);
        return Ok(());
    }
    let mut grammar = Cli::command();
    let mut matches = grammar.try_get_matches_from_mut(&words)?;
    let config = Config::locate(&matches)?;
    if let Some(config) = &config {
        matches = config.apply(&mut grammar, &matches, words)?;
    }
    match Cli::from_arg_matches(&matches)?.command {
        Command::Run(arguments) => run::execute(arguments),
        Command::Eval(arguments) => eval::execute(arguments),
        Command::Repl(arguments) => repl::execute(arguments),
        Command::Serve(arguments) => serve::execute(arguments),
        Command::Bundle(arguments) => bundle::execute(arguments, config.as_ref()),
        Command::Compile(arguments) => compile::execute(arguments),
        Command::Bench(arguments) => {
            bench::execute(&arguments, matches.subcommand().map_or(&matches, |it| it.1))
        }
        Command::Verify(arguments) => verify::execute(&arguments),
        Command::Disasm(arguments) => disasm::execute(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gbc-jit", &mut script);
            report::print(&String::from_utf8_lossy(&script))
        }
    }
}
