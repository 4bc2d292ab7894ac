//! Finding, reading and compiling source files.

use std::path::{Path, PathBuf};

use gbc_bytecode::VerifiedModule;
use gbc_frontend::{CompileOptions, Diagnostic};
use gbc_modules::{MAX_SOURCE_BYTES, is_source, read_text};
use walkdir::WalkDir;

use super::InputError;

pub struct Source {
    pub path: PathBuf,
    /// The path below its input root. It is all that an artifact records of where it came from.
    pub relative: PathBuf,
}

impl Source {
    /// A file that was named by itself.
    pub fn file(path: &Path) -> Self {
        Self { path: path.into(), relative: path.file_name().unwrap_or_default().into() }
    }

    /// The sources in a tree, sorted by name. A link to a file counts; a link to a directory is not entered.
    pub fn below(root: &Path) -> impl Iterator<Item = Result<Self, InputError>> {
        WalkDir::new(root).sort_by_file_name().into_iter().filter_map(move |entry| match entry {
            Ok(entry) => {
                let path = entry.into_path();
                let relative = path.strip_prefix(root).ok()?.into();
                // A dangling link is kept, so that it is reported. Reading a pipe could block for ever.
                let wanted = is_source(&path)
                    && !is_type_declaration(&path)
                    && path.metadata().map_or(true, |metadata| metadata.is_file());
                wanted.then_some(Ok(Self { path, relative }))
            }
            Err(error) => Some(Err(InputError::Read(error.path().unwrap_or(root).into(), error.into()))),
        })
    }

    /// Also returns the compiler's warnings.
    pub fn compile(&self, options: &CompileOptions) -> Result<(VerifiedModule, Vec<Diagnostic>), InputError> {
        let path = || self.path.clone();
        let text =
            read_text(&self.path, MAX_SOURCE_BYTES).map_err(|error| InputError::Read(path(), error))?;
        let recorded_path =
            self.relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        // The compiler knows only the recorded path, which the user could not open.
        let on_disk = |diagnostic| Diagnostic { path: self.path.display().to_string(), ..diagnostic };
        let compiled = gbc_frontend::compile(&text, &recorded_path, options)
            .map_err(|error| InputError::Compile(on_disk(error)))?;
        let module = VerifiedModule::from_module(&compiled.module)
            .map_err(|error| InputError::Verify(path(), error))?;
        Ok((module, compiled.warnings.into_iter().map(on_disk).collect()))
    }
}

fn is_type_declaration(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    name.ends_with(b".d.ts") || name.ends_with(b".d.mts")
}
