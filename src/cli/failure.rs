//! Why a command did not succeed, and its exit code.

use std::process::ExitCode;

use gbc_jit::Error;

use super::report;

pub const LIMIT_EXIT_CODE: u8 = 3;

pub enum Failure {
    /// The arguments could not be parsed, or they ask for the help or the version.
    Arguments(clap::Error),
    /// The command cannot be carried out as it was given.
    Usage(String),
    Error(String),
    /// The program ran out of time or memory.
    Limit(String),
    /// The program chose its exit code.
    Exit(i32),
    /// Errors that have been printed already.
    Reported,
}

impl Failure {
    /// Why an engine could not be made.
    pub fn of_setup(error: Error) -> Self {
        match error {
            Error::Module(error) => Self::Usage(error.to_string()),
            other => Self::Error(other.to_string()),
        }
    }

    /// Why a program ended.
    pub fn of_program(error: Error, has_memory_limit: bool) -> Self {
        let located = |prefix: &str| {
            let location = error.exception().and_then(|exception| exception.location.as_ref());
            Self::Error(report::with_source(format!("{prefix}{error}"), location))
        };
        match error {
            Error::Exit(code) => Self::Exit(code),
            Error::Timeout => Self::Limit(format!("{error}\nhelp: raise --timeout")),
            Error::OutOfMemory if has_memory_limit => {
                Self::Limit(format!("{error}\nhelp: raise --max-memory"))
            }
            Error::OutOfMemory => Self::Limit(error.to_string()),
            Error::Exception(_) => located("Uncaught "),
            Error::UnhandledRejection(_) => located("Uncaught (in promise) "),
            _ => located(""),
        }
    }

    pub fn cannot_write(path: &std::path::Path, error: std::io::Error) -> Self {
        Self::Error(format!("cannot write {}: {error}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        if let Self::Usage(message) | Self::Error(message) | Self::Limit(message) = &self {
            report::error(message);
        }
        ExitCode::from(match self {
            Self::Arguments(message) => {
                let _ = message.print();
                if message.use_stderr() { 2 } else { 0 }
            }
            Self::Error(_) | Self::Reported => 1,
            Self::Usage(_) => 2,
            Self::Limit(_) => LIMIT_EXIT_CODE,
            Self::Exit(code) => code as u8,
        })
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        Self::Arguments(error)
    }
}
