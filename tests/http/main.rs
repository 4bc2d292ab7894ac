//! `gbc-jit serve` and `fetch`, on the loopback interface.

mod fetch;
mod lifecycle;
mod serve;
mod support;
