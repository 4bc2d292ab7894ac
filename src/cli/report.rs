//! Output, messages and exit codes. Nothing here panics when a pipe is closed.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

/// Why a command did not succeed.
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
    pub fn report(self) -> ExitCode {
        let code = match self {
            Self::Arguments(message) => {
                let _ = message.print();
                if message.use_stderr() { 2 } else { 0 }
            }
            Self::Usage(message) => {
                error(message);
                2
            }
            Self::Error(message) => {
                error(message);
                1
            }
            Self::Limit(message) => {
                error(message);
                3
            }
            Self::Exit(code) => code as u8,
            Self::Reported => 1,
        };
        ExitCode::from(code)
    }
}

impl From<clap::Error> for Failure {
    fn from(error: clap::Error) -> Self {
        Self::Arguments(error)
    }
}

pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

pub fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}

/// Prints a line on standard error. If that fails, there is nowhere left to say so.
pub fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Prints on standard output. A reader that has seen enough, such as `head`, is not an error.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Error(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
