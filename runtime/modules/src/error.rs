//! Why a module cannot be found, read or registered.

use std::io;
use std::path::PathBuf;

use gbc_bytecode::{Goal, ProfileMismatch};
use gbc_core::{ErrorKind, Thrown, Vm};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModuleError {
    #[error("cannot find the module '{specifier}' from {referrer}{help}")]
    NotFound { specifier: String, referrer: String, help: &'static str },
    #[error("cannot resolve '{specifier}' from {referrer}: {reason}")]
    Unresolvable { specifier: String, referrer: String, reason: String },
    #[error(transparent)]
    NotExported(Box<Self>),
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("cannot load {0}: {1}")]
    Artifact(PathBuf, String),
    #[error("cannot load {0}: {1}")]
    Profile(String, ProfileMismatch),
    #[error("cannot load {file}: it lies outside the module root {root}")]
    OutsideRoot { file: PathBuf, root: PathBuf },
    #[error("cannot load {file}: it does not match its integrity pin; its content is {actual}")]
    Integrity { file: PathBuf, actual: String },
    #[error("cannot use the import map: {0}")]
    ImportMap(String),
    #[error("cannot run {address} with --source-type={asked}: it was compiled with --source-type={recorded}")]
    GoalConflict { address: String, asked: Goal, recorded: Goal },
    #[error(
        "cannot import {0}: it was compiled as a script\nhelp: bundle it again with --source-type=module"
    )]
    Script(String),
    #[error("cannot import the source of {0}: a source-phase import needs the source text")]
    NoSource(String),
    #[error("cannot import {0} without the attribute `with {{ type: \"json\" }}`")]
    JsonWithoutType(String),
    #[error("cannot import {0} with the type \"json\": it is not a .json file")]
    NotJson(String),
    #[error("the import type \"{0}\" is not supported")]
    UnsupportedType(String),
    #[error("'{0}' is not a module address")]
    BadAddress(String),
    #[error("cannot register '{0}': that address belongs to a built-in module")]
    ShadowsBuiltIn(String),
    #[error("cannot register '{0}': a module has been loaded from that address")]
    AlreadyLoaded(String),
}

impl ModuleError {
    /// Throws it at the script that asked for the module.
    pub(crate) fn throw(self, vm: &Vm) -> Thrown {
        let kind = match self {
            Self::JsonWithoutType(_) | Self::NotJson(_) | Self::UnsupportedType(_) => ErrorKind::Type,
            _ => ErrorKind::Error,
        };
        self.throw_as(vm, kind, "ERR_MODULE_NOT_FOUND")
    }

    /// Programs tell a missing optional dependency from a broken one by the `code` of the error.
    pub(crate) fn throw_as(self, vm: &Vm, kind: ErrorKind, not_found_code: &str) -> Thrown {
        let code = match self {
            Self::NotFound { .. } => Some(not_found_code),
            Self::NotExported(_) => Some("ERR_PACKAGE_PATH_NOT_EXPORTED"),
            _ => None,
        };
        throw_coded(vm, kind, code, &self.to_string())
    }
}

pub(crate) fn throw_coded(vm: &Vm, kind: ErrorKind, code: Option<&str>, message: &str) -> Thrown {
    let error = (vm.hooks.library.new_error)(vm, kind, vm.string(message));
    let coded = code.map_or(Ok(()), |code| error.define_field(vm, vm.key("code"), vm.string(code)));
    coded.err().unwrap_or_else(|| vm.throw(error.into()))
}
