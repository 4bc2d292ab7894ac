//! A JavaScript engine with verified bytecode and a Cranelift JIT.
//!
//! An [`Engine`] runs scripts and modules. It has no access to the host until its [`Builder`] grants some.
//! Values cross the boundary through serde, or stay in the engine behind a [`Value`].
//!
//! ```
//! use gbc_jit::{CompileOptions, Engine, Module};
//!
//! // At build time: source to bytes.
//! let source = "export const greet = (name) => `${shout(name)}!`;";
//! let bytes = Module::compile(source, "greet.mjs", &CompileOptions::default())?.as_bytes().to_vec();
//!
//! // At run time: verify the bytes, give them an address, and import it.
//! let engine = Engine::new()?;
//! engine.register_module("app:greet", &Module::from_bytes(&bytes)?)?;
//! engine.global()?.set("shout", engine.function("shout", |(text,): (String,)| Ok(text.to_uppercase()))?)?;
//! let greeting: String = engine.import("app:greet")?.invoke("greet", ("hello",))?.to()?;
//! assert_eq!(greeting, "HELLO!");
//! # Ok::<(), gbc_jit::Error>(())
//! ```

#![warn(missing_docs)]

mod convert;
mod engine;
mod error;
mod location;
mod module;
mod serve;
mod value;

pub use engine::{Builder, Engine, InterruptHandle, Service, SharedCode};
pub use error::{Error, Exception, Result};
pub use gbc_bytecode::{Compat, Goal, LoadError, Preprocessors, Profile};
pub use gbc_core::Tier;
pub use gbc_frontend::{CompileOptions, Diagnostic, Excerpt};
pub use gbc_host::Level;
pub use gbc_host::permissions::{Denied, Grant, Links, Permissions};
pub use gbc_modules::{FileAccess, ImportMap, ModuleError};
pub use location::Location;
pub use module::Module;
pub use serve::{RequestLimits, ServeEvent, ServeOptions, serve};
pub use value::Value;

#[cfg(doctest)]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/embedding.md"))]
struct ExamplesOfTheManual;
