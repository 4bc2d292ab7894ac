//! The module system of gbc-jit.
//!
//! [`resolve`] turns a specifier into an address and the content to read there. [`graph`] links and evaluates
//! the records made from that content, in one way for source and for bytecode.

mod built_in;
mod commonjs;
mod computed;
mod error;
mod graph;
mod import;
mod load;
mod meta;
mod program;
mod resolve;
mod snapshot;
mod source_object;

use std::sync::Arc;

use gbc_bytecode::{Goal, VerifiedModule};
use gbc_core::{Completion, JsString, Loader, Vm};

pub use built_in::BuiltIns;
pub use commonjs::BINDING;
pub use computed::ReadCheck;
pub use error::ModuleError;
pub use graph::{is_namespace, namespace_keys};
pub use load::{configure, define_host_module, register};
pub use program::{Entry, Program, evaluate_script};
pub use resolve::{
    ARTIFACT_EXTENSION, Artifacts, Content, FileAccess, ImportMap, MAX_SOURCE_BYTES, ResolveOptions,
    SOURCE_EXTENSIONS, decode_text, is_artifact, is_source, read_limited, read_text,
};
pub use snapshot::{Captured, Mounted, Snapshot, capture};
pub use source_object::ABSTRACT_MODULE_SOURCE;

pub static LOADER: Loader = Loader { import: import::dynamic_import, import_meta: meta::import_meta };

/// Compiles the text of an address, detecting the goal unless one is given. An error is the message of a
/// SyntaxError.
pub type Compile = dyn Fn(&str, &str, Option<Goal>) -> Result<Arc<VerifiedModule>, String>;

/// What the module system needs from the crates above it.
pub struct ModuleOptions {
    pub compile: Box<Compile>,
    pub parse_json: fn(&Vm, JsString) -> Completion,
    pub resolution: ResolveOptions,
    pub built_ins: Option<&'static BuiltIns>,
    /// Asked about the files that computed specifiers lead to.
    pub check_read: Option<ReadCheck>,
}
