//! The web and Node.js APIs of gbc-jit.
//!
//! Each file under `js/` is strict CommonJS, embedded as bytecode and run on first use. `js/node/NAME.js` is
//! `node:NAME`. The rest, and the bindings (`native:NAME`), can be reached only from those files.

mod globals;
mod loader;

use gbc_core::Blueprint;
use gbc_modules::BuiltIns;

pub use globals::EXTENSIONS;
pub use loader::require;

pub static BUILT_INS: BuiltIns = BuiltIns { exists: loader::exists, load: require };

static BINDINGS: &[&[(&str, &Blueprint)]] = &[
    &[
        ("console", &gbc_host::CONSOLE_BINDING),
        ("loop", &gbc_host::event_loop::BINDING),
        ("modules", &gbc_modules::BINDING),
        ("library", &loader::BINDING),
    ],
    gbc_data::BINDINGS,
    gbc_system::BINDINGS,
    gbc_web::BINDINGS,
];
