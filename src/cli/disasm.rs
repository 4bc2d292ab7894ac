//! `gbc-jit disasm`

use std::path::PathBuf;

use super::config::ConfigArguments;
use super::failure::Failure;
use super::options::CompilerArguments;
use super::report;
use super::verify::read_artifact;
use crate::bundle::Source;
use gbc_modules::is_source;

#[derive(clap::Args)]
pub struct Arguments {
    /// An artifact, or a source file to compile with the options below
    file: PathBuf,
    #[command(flatten)]
    config: ConfigArguments,
    #[command(flatten)]
    compiler: CompilerArguments,
}

pub fn execute(arguments: &Arguments) -> Result<(), Failure> {
    let module = if is_source(&arguments.file) {
        let compiled = Source::file(&arguments.file).compile(&arguments.compiler.options(false));
        let (module, warnings) = compiled.map_err(|error| Failure::Error(super::bundle::describe(error)))?;
        warnings.iter().for_each(report::note);
        module
    } else {
        read_artifact(&arguments.file).map_err(Failure::Error)?
    };
    report::print(&gbc_bytecode::disassemble(&module))
}
