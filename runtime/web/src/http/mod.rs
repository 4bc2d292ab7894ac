//! `native:http`: what the client and the server share, and the client.

mod client;
mod head;
pub mod headers;
pub mod inbox;
pub mod outbox;

use gbc_core::members::*;
use gbc_core::*;

pub static BINDING: Blueprint = Blueprint::object(&[&[
    text("userAgent", concat!("gbc-jit/", env!("CARGO_PKG_VERSION"))),
    computed("hardwareConcurrency", |_| {
        Value::number(std::thread::available_parallelism().map_or(1, usize::from) as f64)
    }),
    method("headerName", 1, headers::check_name),
    method("headerValue", 1, headers::check_value),
    method("inbox", 0, |vm, _, _| Ok(inbox::wrap(vm, Default::default()))),
    method("read", 1, inbox::read),
    method("cancel", 1, inbox::cancel),
    method("outbox", 0, outbox::create),
    method("write", 2, outbox::write),
    method("close", 1, outbox::close),
    method("whenDropped", 1, outbox::when_dropped),
    method("parseHead", 2, head::parse),
    method("reasons", 0, head::reasons),
    method("send", 5, client::send),
    method("respond", 6, crate::server::respond),
]]);
