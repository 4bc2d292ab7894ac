//! Compiled code that belongs to no engine.

use std::path::Path;
use std::sync::Arc;

use gbc_bytecode::{MAX_ARTIFACT_BYTES, VerifiedModule};

use crate::{CompileOptions, Diagnostic, Goal, LoadError, Profile, Result};

/// Verified bytecode: the content of a `.gbc` file.
///
/// It is immutable and cheap to clone, and engines on any number of threads can share it.
#[derive(Clone, Debug)]
pub struct Module {
    pub(crate) code: Arc<VerifiedModule>,
    warnings: Arc<[Diagnostic]>,
}

impl Module {
    /// Compiles source text. `path` is recorded in the bytes; its extension selects TypeScript, JSX and the
    /// default goal.
    pub fn compile(source: &str, path: &str, options: &CompileOptions) -> Result<Self> {
        let compiled = gbc_frontend::compile(source, path, options)?;
        Ok(Self {
            code: VerifiedModule::from_module(&compiled.module)?.into(),
            warnings: compiled.warnings.into(),
        })
    }

    /// Copies and verifies an artifact, which need not be trusted.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_ARTIFACT_BYTES {
            return Err(LoadError::TooLarge.into());
        }
        Ok(Self::loaded(VerifiedModule::load(bytes.to_vec())?))
    }

    /// Reads and verifies a `.gbc` file.
    pub fn read_file(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::loaded(VerifiedModule::read_file(path)?))
    }

    fn loaded(code: VerifiedModule) -> Self {
        Self { code: code.into(), warnings: Arc::default() }
    }

    /// The artifact, as `gbc-jit bundle` writes it.
    pub fn as_bytes(&self) -> &[u8] {
        self.code.bytes()
    }

    /// Whether it is a script, a module or CommonJS.
    pub fn goal(&self) -> Goal {
        self.code.goal()
    }

    /// It runs only in an engine with an equal profile.
    pub fn profile(&self) -> Profile {
        self.code.profile()
    }

    /// What the compiler warned about. An artifact keeps no warnings.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
