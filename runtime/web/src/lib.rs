//! The bindings behind the web APIs, whose classes are JavaScript in `gbc-library`, and the HTTP server.

mod encoding;
mod host;
mod http;
pub mod server;

use gbc_core::Blueprint;

pub static BINDINGS: &[(&str, &Blueprint)] =
    &[("encoding", &encoding::BINDING), ("http", &http::BINDING), ("url", &host::BINDING)];
