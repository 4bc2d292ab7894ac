//! The bindings behind `process`, `fs`, `os`, `tty`, `net`, `tls` and `child_process`.
//!
//! The library's JavaScript checks arguments and gives the APIs their shape. Permissions are checked here.

mod child;
mod convert;
mod fs;
mod handle;
mod net;
mod os;
mod process;
mod terminal;

use gbc_core::Blueprint;

pub static BINDINGS: &[(&str, &Blueprint)] = &[
    ("child", &child::BINDING),
    ("fs", &fs::BINDING),
    ("handle", &handle::BINDING),
    ("net", &net::BINDING),
    ("os", &os::BINDING),
    ("process", &process::BINDING),
    ("terminal", &terminal::BINDING),
];
