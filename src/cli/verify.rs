//! `gbc-jit verify`

use std::path::{Path, PathBuf};

use gbc_bytecode::{FORMAT_VERSION, VerifiedModule};

use super::failure::Failure;
use super::report;

#[derive(clap::Args)]
pub struct Arguments {
    /// The .gbc files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn execute(arguments: &Arguments) -> Result<(), Failure> {
    let mut outcome = Ok(());
    for path in &arguments.files {
        match read_artifact(path) {
            Ok(module) => {
                let (path, goal, profile) = (path.display(), module.goal(), module.profile());
                report::print(&format!(
                    "{path}: ok, version {FORMAT_VERSION}, goal {goal}, profile {profile}\n"
                ))?;
            }
            Err(message) => {
                report::error(message);
                outcome = Err(Failure::Reported);
            }
        }
    }
    outcome
}

/// The error is a message that names the file.
pub fn read_artifact(path: &Path) -> Result<VerifiedModule, String> {
    VerifiedModule::read_file(path).map_err(|error| format!("{}: {error}", path.display()))
}
