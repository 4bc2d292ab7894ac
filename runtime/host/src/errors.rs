//! Errors as Node.js reports them: with a `code`, and for a system call also `errno` and `syscall`.

use std::fmt::Display;
use std::io;
use std::path::Path;

use gbc_core::*;
use nix::errno::Errno;

/// Throws an error that has a `code`.
pub fn coded(vm: &Vm, kind: ErrorKind, code: &str, message: impl Display) -> Thrown {
    with_fields(vm, kind, &message.to_string(), &[("code", vm.string(code).into())])
}

pub(crate) fn with_fields(vm: &Vm, kind: ErrorKind, message: &str, fields: &[(&str, Value)]) -> Thrown {
    let error = (vm.hooks.library.new_error)(vm, kind, vm.string(message));
    let defined = fields.iter().try_for_each(|&(name, value)| error.define_field(vm, vm.key(name), value));
    defined.err().unwrap_or_else(|| vm.throw(error.into()))
}

/// A failed system call. It holds no cell, so it can cross threads.
#[derive(Debug)]
pub struct SystemError {
    error: io::Error,
    syscall: &'static str,
    /// The path, and then the destination.
    paths: Vec<String>,
    address: Option<(String, Option<u16>)>,
}

impl SystemError {
    pub fn new(error: impl Into<io::Error>, syscall: &'static str) -> Self {
        Self { error: error.into(), syscall, paths: Vec::new(), address: None }
    }

    /// Names the file, or the destination when it is called again.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.paths.push(path.as_ref().to_string_lossy().into_owned());
        self
    }

    /// Names the peer, and words the message as for a socket.
    pub fn address(self, host: impl Display, port: Option<u16>) -> Self {
        Self { address: Some((host.to_string(), port)), ..self }
    }

    pub fn throw(self, vm: &Vm) -> Thrown {
        let (errno, syscall) = (errno_of(&self.error), self.syscall);
        let code = format!("{errno:?}");
        let reason = match self.error.raw_os_error() {
            Some(_) => describe(errno),
            None => self.error.to_string(),
        };
        let message = match &self.address {
            Some((host, port)) => {
                let place = port.map_or(host.clone(), |port| format!("{host}:{port}"));
                let reason = if syscall == "listen" { format!(": {reason}") } else { String::new() };
                format!("{syscall} {code}{reason} {place}").trim_end().into()
            }
            None => {
                let paths: Vec<_> = self.paths.iter().map(|path| format!(" '{path}'")).collect();
                format!("{code}: {reason}, {syscall}{}", paths.join(" ->"))
            }
        };
        let text = |text: &str| Value::from(vm.string(text));
        let (host, port) = self.address.filter(|(host, _)| !host.is_empty()).unzip();
        let optional = |name, value: Option<Value>| (name, value.unwrap_or_default());
        let fields = [
            ("errno", Value::int(-(errno as i32))),
            ("code", text(&code)),
            ("syscall", text(syscall)),
            optional("path", self.paths.first().map(|path| text(path))),
            optional("dest", self.paths.get(1).map(|path| text(path))),
            optional("address", host.map(|host| text(&host))),
            optional("port", port.flatten().map(|port| Value::int(port.into()))),
        ];
        let present: Vec<_> = fields.iter().copied().filter(|(_, value)| !value.is_undefined()).collect();
        let thrown = with_fields(vm, ErrorKind::Error, &message, &present);
        // The array on the stack is what keeps the values alive.
        std::hint::black_box(&fields);
        thrown
    }
}

fn errno_of(error: &io::Error) -> Errno {
    error.raw_os_error().map(Errno::from_raw).unwrap_or(match error.kind() {
        io::ErrorKind::NotFound => Errno::ENOENT,
        io::ErrorKind::PermissionDenied => Errno::EACCES,
        io::ErrorKind::AlreadyExists => Errno::EEXIST,
        io::ErrorKind::InvalidInput => Errno::EINVAL,
        io::ErrorKind::InvalidData => Errno::EPROTO,
        io::ErrorKind::TimedOut => Errno::ETIMEDOUT,
        io::ErrorKind::FileTooLarge => Errno::EFBIG,
        io::ErrorKind::UnexpectedEof | io::ErrorKind::ConnectionReset => Errno::ECONNRESET,
        io::ErrorKind::BrokenPipe | io::ErrorKind::WriteZero => Errno::EPIPE,
        _ => Errno::EIO,
    })
}

/// Programs match on these messages, and a few differ from the system's own.
pub fn describe(errno: Errno) -> String {
    match errno {
        Errno::EEXIST => "file already exists".into(),
        Errno::EISDIR => "illegal operation on a directory".into(),
        Errno::EBADF => "bad file descriptor".into(),
        _ => errno.desc().to_lowercase(),
    }
}
