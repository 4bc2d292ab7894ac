//! The `--allow-*` options.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use gbc_jit::{Grant, Permissions};

#[derive(clap::Args, Default, serde::Serialize, serde::Deserialize)]
#[command(next_help_heading = "Permissions")]
pub struct PermissionArguments {
    /// Allow everything
    #[arg(short = 'A', long)]
    allow_all: bool,
    /// Allow reading files, or only those below PATHS
    #[arg(long, value_name = "PATHS", num_args = 0.., require_equals = true, value_delimiter = ',')]
    allow_read: Option<Vec<PathBuf>>,
    /// Allow writing files, or only those below PATHS
    #[arg(long, value_name = "PATHS", num_args = 0.., require_equals = true, value_delimiter = ',')]
    allow_write: Option<Vec<PathBuf>>,
    /// Allow the network, or only HOSTS, each with or without a port
    #[arg(long, value_name = "HOSTS", num_args = 0.., require_equals = true, value_delimiter = ',')]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    allow_net: Option<Vec<String>>,
    /// Allow reading environment variables, or only NAMES
    #[arg(long, value_name = "NAMES", num_args = 0.., require_equals = true, value_delimiter = ',')]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    allow_env: Option<Vec<String>>,
    /// Allow starting programs, or only PROGRAMS
    #[arg(long, value_name = "PROGRAMS", num_args = 0.., require_equals = true, value_delimiter = ',')]
    allow_run: Option<Vec<PathBuf>>,
}

impl PermissionArguments {
    pub fn permissions(&self) -> Permissions {
        Permissions {
            read: self.grant(&self.allow_read),
            write: self.grant(&self.allow_write),
            net: self.grant(&self.allow_net),
            env: self.grant(&self.allow_env),
            run: self.grant(&self.allow_run),
        }
    }

    fn grant<T: Clone>(&self, option: &Option<Vec<T>>) -> Grant<T> {
        let is_for_all = self.allow_all || option.as_ref().is_some_and(Vec::is_empty);
        if is_for_all { Grant::All } else { Grant::Only(option.clone().unwrap_or_default()) }
    }
}
