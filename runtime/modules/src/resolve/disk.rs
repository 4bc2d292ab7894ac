//! Module files and their companions. Every module that comes from a file is checked and read here.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use gbc_bytecode::VerifiedModule;
use oxc_resolver::{FileMetadata, FileSystem, FileSystemOs, ResolveError};
use rustc_hash::FxHashMap;

use super::integrity::Pins;
use super::links;
use super::text::{self, MAX_SOURCE_BYTES, is_source};
use crate::ModuleError;

pub const ARTIFACT_EXTENSION: &str = "gbc";

pub fn is_artifact(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == ARTIFACT_EXTENSION)
}

pub fn companion(source: &Path) -> Option<PathBuf> {
    is_source(source).then(|| source.with_extension(ARTIFACT_EXTENSION)).filter(|path| path.is_file())
}

/// By real path: what resolution, or another engine, had to decode is not read again.
pub type Artifacts = Arc<Mutex<FxHashMap<PathBuf, Arc<VerifiedModule>>>>;

#[derive(Default)]
pub struct Disk {
    pub prefer_bytecode: bool,
    /// Has no links in it.
    pub root: Option<PathBuf>,
    pub pins: Pins,
    pub artifacts: Artifacts,
}

pub struct Artifact {
    pub module: Arc<VerifiedModule>,
    pub real_path: PathBuf,
}

impl Artifact {
    /// The source that it stands for when it is at `path`. Only the extension of the recorded path is trusted.
    fn source_at(&self, path: &Path) -> PathBuf {
        let recorded = Path::new(self.module.source_path());
        path.with_extension(recorded.extension().filter(|_| is_source(recorded)).unwrap_or("js".as_ref()))
    }

    /// Its one address, however it was reached.
    pub fn address(&self) -> PathBuf {
        self.source_at(&self.real_path)
    }
}

impl Disk {
    /// Follows links, and requires that they end inside the root.
    pub fn real_path(&self, path: &Path) -> Result<PathBuf, ModuleError> {
        let file = links::real_path(path).map_err(|error| ModuleError::Read(path.into(), error))?;
        match &self.root {
            Some(root) if !file.starts_with(root) => {
                Err(ModuleError::OutsideRoot { file, root: root.clone() })
            }
            _ => Ok(file),
        }
    }

    /// Reads the file that `path` led to.
    pub fn read_source(&self, path: &Path, real_path: &Path) -> Result<String, ModuleError> {
        let unreadable = |error| ModuleError::Read(path.into(), error);
        let bytes = text::read_bytes(real_path, MAX_SOURCE_BYTES).map_err(unreadable)?;
        self.pins.check(path, &bytes, false)?;
        text::decode(bytes).map_err(unreadable)
    }

    pub fn read_artifact(&self, path: &Path) -> Result<Artifact, ModuleError> {
        let real_path = self.real_path(path)?;
        let mut artifacts = self.artifacts.lock().unwrap_or_else(PoisonError::into_inner);
        let module = match artifacts.get(&real_path) {
            Some(module) => module.clone(),
            None => VerifiedModule::read_file(&real_path)
                .map_err(|error| ModuleError::Artifact(path.into(), error.to_string()))?
                .into(),
        };
        self.pins.check(path, module.bytes(), true)?;
        artifacts.insert(real_path.clone(), module.clone());
        Ok(Artifact { module, real_path })
    }

    /// The artifact to load in place of `source`, which lies beside it or beside the file that it links to.
    pub fn read_companion(&self, source: &Path) -> Result<Option<Artifact>, ModuleError> {
        if !self.prefer_bytecode {
            return Ok(None);
        }
        let linked = || source.is_symlink().then(|| companion(&source.canonicalize().ok()?))?;
        let Some(path) = companion(source).or_else(linked) else { return Ok(None) };
        let artifact = self.read_artifact(&path)?;
        let owner = artifact.source_at(&path);
        let belongs_to_sibling = owner.extension() != source.extension() && owner.is_file();
        Ok((!belongs_to_sibling).then_some(artifact))
    }

    /// Whether a companion takes the place of `source`, which is absent. One that cannot be read takes any
    /// place, so that loading reports it instead of going on to the next candidate.
    pub fn has_stand_in(&self, source: &Path) -> bool {
        let stands_in =
            |path: PathBuf| self.read_artifact(&path).ok().is_none_or(|it| it.source_at(&path) == source);
        self.prefer_bytecode && companion(source).is_some_and(stands_in)
    }
}

/// The file system as package resolution sees it: a companion makes its absent source exist.
#[derive(Clone)]
pub struct WithCompanions(pub Arc<Disk>);

impl WithCompanions {
    fn or_stand_in(&self, path: &Path, error: io::Error) -> io::Result<FileMetadata> {
        if self.0.has_stand_in(path) { Ok(FileMetadata::new(true, false, false)) } else { Err(error) }
    }
}

impl FileSystem for WithCompanions {
    fn new() -> Self {
        Self(Arc::default())
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        text::read_bytes(path, MAX_SOURCE_BYTES)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        text::read_text(path, MAX_SOURCE_BYTES)
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        FileSystemOs::metadata(path).or_else(|error| self.or_stand_in(path, error))
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        FileSystemOs::symlink_metadata(path).or_else(|error| self.or_stand_in(path, error))
    }

    fn read_link(&self, path: &Path) -> Result<PathBuf, ResolveError> {
        FileSystemOs::read_link(path)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }
}
