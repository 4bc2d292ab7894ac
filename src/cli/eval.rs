//! `gbc-jit eval`

use std::ffi::OsString;

use super::engine::EngineArguments;
use super::failure::Failure;
use super::run::run;

#[derive(clap::Args)]
pub struct Arguments {
    /// JavaScript, and then its own arguments
    #[arg(required = true, trailing_var_arg = true, value_names = ["CODE", "ARGS"], num_args = 1..)]
    program: Vec<OsString>,
    /// Print the value of the last expression
    #[arg(long, short)]
    print: bool,
    #[command(flatten)]
    engine: EngineArguments,
}

pub fn execute(arguments: Arguments) -> Result<(), Failure> {
    let (code, words) = arguments.program.split_first().expect("the code is required");
    let builder = arguments.engine.builder().map_err(Failure::of_setup)?;
    run(builder, &arguments.engine, words, |engine| {
        // The code may declare a `console` of its own.
        let console = engine.global()?.get("console")?;
        let value = engine.run_source("[eval]", &code.to_string_lossy())?;
        if arguments.print { console.invoke("log", (value,)) } else { Ok(value) }
    })
}
