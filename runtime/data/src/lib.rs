//! The native side of the modules that work on data and touch nothing outside the process.

mod buffer;
mod clone;
mod crypto;
mod util;
mod zlib;

use gbc_core::Blueprint;

pub static BINDINGS: &[(&str, &Blueprint)] = &[
    ("buffer", &buffer::BINDING),
    ("crypto", &crypto::BINDING),
    ("util", &util::BINDING),
    ("zlib", &zlib::BINDING),
];
