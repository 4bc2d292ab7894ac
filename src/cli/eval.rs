//! `gbc-jit eval`

use std::ffi::OsString;

use gbc_jit::{CompileOptions, Goal, Module};

use super::engine::EngineArguments;
use super::failure::Failure;
use super::run::run;

const ADDRESS: &str = "[eval]";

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
        let mut code = code.to_string_lossy();
        // What CommonJS gives is its exports.
        let is_common_js = |module: Module| module.goal() == Goal::CommonJs;
        if arguments.print
            && Module::compile(&code, ADDRESS, &CompileOptions::default()).is_ok_and(is_common_js)
        {
            code = format!("module.exports = eval({});", serde_json::json!(code)).into();
        }
        let value = engine.run_source(ADDRESS, &code)?;
        if arguments.print { console.invoke("log", (value,)) } else { Ok(value) }
    })
}
