//! Throwing, catching, and describing values in messages.

use std::fmt::Display;
use std::sync::atomic::Ordering;

use crate::{Completion, Kind, Thrown, Unpacked, Value, Vm};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Error,
    Eval,
    Range,
    Reference,
    Syntax,
    Type,
    Uri,
}

/// Why a script was ended. It unwinds like an exception that nothing catches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Termination {
    Timeout,
    Stopped,
    OutOfMemory,
}

impl Vm {
    #[inline]
    pub fn throw(&self, exception: Value) -> Thrown {
        self.exception.set(exception);
        Thrown
    }

    #[cold]
    #[inline(never)]
    pub fn error(&self, kind: ErrorKind, message: &dyn Display) -> Thrown {
        let mut message = message.to_string();
        message.truncate(message.floor_char_boundary(1 << 20));
        self.throw((self.hooks.library.new_error)(self, kind, self.string(&message)).into())
    }

    #[cold]
    pub fn type_error(&self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Type, &message)
    }

    #[cold]
    pub fn range_error(&self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Range, &message)
    }

    #[cold]
    pub fn reference_error(&self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Reference, &message)
    }

    #[cold]
    pub fn syntax_error(&self, message: impl Display) -> Thrown {
        self.error(ErrorKind::Syntax, &message)
    }

    #[cold]
    pub fn stack_overflow(&self) -> Thrown {
        self.range_error("Maximum call stack size exceeded")
    }

    /// Takes the pending exception. It fails while the script is being terminated, which nothing may catch.
    #[inline]
    pub fn catch(&self, thrown: Thrown) -> Completion {
        if self.termination().is_some() { Err(thrown) } else { Ok(self.exception.take()) }
    }

    #[cold]
    pub fn terminate(&self, reason: Termination) -> Thrown {
        self.termination.set(Some(reason));
        self.signals.stack_limit.store(usize::MAX, Ordering::SeqCst);
        Thrown
    }

    #[inline]
    pub fn termination(&self) -> Option<Termination> {
        self.termination.get()
    }

    /// Makes the VM usable again once a termination has unwound to the host. Pending jobs are dropped.
    pub fn take_termination(&self) -> Option<Termination> {
        self.termination.take().inspect(|_| drop(self.jobs.take()))
    }
}

impl Value {
    /// A short description for an error message. It runs no script.
    pub fn describe(self) -> String {
        const LONGEST: usize = 100;
        match self.unpack() {
            Unpacked::Undefined => "undefined".into(),
            Unpacked::Null => "null".into(),
            Unpacked::Boolean(boolean) => boolean.to_string(),
            Unpacked::Number(number) => ryu_js::Buffer::new().format(number).into(),
            Unpacked::String(string) if string.len() > LONGEST => {
                format!("\"{}…\"", string.chars().slice(0..LONGEST))
            }
            Unpacked::String(string) => format!("\"{string}\""),
            Unpacked::Symbol(symbol) => crate::Key::from(symbol).to_string(),
            Unpacked::BigInt(bigint) if bigint.limbs().len() > 8 => "a BigInt".into(),
            Unpacked::BigInt(bigint) => format!("{}n", bigint.to_big()),
            Unpacked::Object(object) if object.is_callable() => "#<Function>".into(),
            Unpacked::Object(object) if object.kind() == Kind::Array => "#<Array>".into(),
            Unpacked::Object(_) => "#<Object>".into(),
        }
    }
}
