//! What can go wrong in an engine.

use std::fmt;

use gbc_core::{ErrorKind, Termination};

use crate::{Diagnostic, LoadError, Location, ModuleError};

/// The result of most operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. An engine can still be used after any of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A script threw, or a promise that was waited for was rejected.
    #[error("{0}")]
    Exception(Box<Exception>),
    /// A module could not be found, read, compiled or linked, so nothing has run. It holds what `import()` would
    /// have been rejected with.
    #[error("{}{}", if .0.name == "Error" { String::new() } else { format!("{}: ", .0.name) }, .0.message)]
    Link(Box<Exception>),
    /// A promise was rejected, and had no handler when the job queue ran empty.
    #[error("{0}")]
    UnhandledRejection(Box<Exception>),
    /// A promise is pending, and nothing is left that could settle it.
    #[error("a top-level await or an awaited promise never settled")]
    Stalled,
    /// The call ran for longer than [`Builder::timeout`](crate::Builder::timeout) allows.
    #[error("the time limit was exceeded")]
    Timeout,
    /// The heap grew beyond [`Builder::max_memory`](crate::Builder::max_memory).
    #[error("the memory limit was exceeded")]
    OutOfMemory,
    /// An [`InterruptHandle`](crate::InterruptHandle) stopped the call.
    #[error("the script was interrupted")]
    Interrupted,
    /// The program called `process.exit`, or ended with a `process.exitCode` other than zero.
    #[error("the program exited with code {0}")]
    Exit(i32),
    /// The source given to [`Module::compile`](crate::Module::compile) is not valid.
    #[error(transparent)]
    Syntax(#[from] Diagnostic),
    /// An artifact was refused.
    #[error(transparent)]
    Artifact(#[from] LoadError),
    /// A module cannot be registered, or an entry cannot be read.
    #[error(transparent)]
    Module(#[from] ModuleError),
    /// A value does not fit the type that it is converted to. A script sees it as a `TypeError`.
    #[error("{0}")]
    Conversion(String),
    /// An error of the host's own. A script sees it as an `Error` with its message.
    #[error(transparent)]
    Host(Box<dyn std::error::Error + Send + Sync>),
    /// A [`Value`](crate::Value) has outlived its engine.
    #[error("the engine of this value has been dropped")]
    EngineDropped,
    /// A blocking wait was started from inside a host function, where no job may run.
    #[error("cannot wait for a promise inside a host function\nhelp: await it in an async function")]
    NestedWait,
    /// The operating system refused the memory or the thread that an engine needs.
    #[error("cannot start the engine: {0}")]
    System(#[source] std::io::Error),
}

impl Error {
    /// An error for a host function to return, from a message or another error.
    pub fn host(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::Host(error.into())
    }

    /// What the script threw, if that is what happened.
    pub fn exception(&self) -> Option<&Exception> {
        match self {
            Self::Exception(exception) | Self::Link(exception) | Self::UnhandledRejection(exception) => {
                Some(exception)
            }
            _ => None,
        }
    }

    pub(crate) fn is_termination(&self) -> bool {
        matches!(self, Self::Timeout | Self::Interrupted | Self::OutOfMemory | Self::Exit(_))
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        match self {
            Self::Conversion(_) => ErrorKind::Type,
            Self::Syntax(_) => ErrorKind::Syntax,
            _ => ErrorKind::Error,
        }
    }
}

impl From<Termination> for Error {
    fn from(reason: Termination) -> Self {
        match reason {
            Termination::Timeout => Self::Timeout,
            Termination::Stopped => Self::Interrupted,
            Termination::OutOfMemory => Self::OutOfMemory,
        }
    }
}

/// A copy of what a script threw, which can leave the engine's thread. It displays as `console.log` prints it.
#[derive(Clone, Debug)]
pub struct Exception {
    /// The `name` of the error, or else that of its constructor. It is empty for a primitive.
    pub name: String,
    /// The `message` of the error, or the text of a primitive.
    pub message: String,
    /// The `stack` of the error, with the file, line and column of each call.
    pub stack: Option<String>,
    /// Where the error was made, or the value thrown, if that code has its source.
    pub location: Option<Location>,
    pub(crate) report: String,
    /// The handle that the thrown value had, so that a host function can pass on that very value.
    pub(crate) token: crate::engine::Token,
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl std::error::Error for Exception {}
