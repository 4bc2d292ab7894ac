//! Where the bundler may write, and how it does.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata};
use cap_tempfile::TempFile;

use super::parent;
use super::plan::PlanError;

pub(super) enum Authority {
    /// Paths are relative to the working directory, and may lead anywhere.
    Ambient,
    /// Paths are resolved inside an open directory, which no `..` or link can leave, even one made later.
    Confined { root: Dir, root_path: PathBuf },
}

#[derive(PartialEq, Eq)]
pub(super) enum Entry {
    Absent,
    File,
    Directory,
    /// A device, pipe or socket.
    Special,
}

impl Authority {
    pub fn pin(root_path: PathBuf) -> Result<Self, PlanError> {
        match Dir::open_ambient_dir(&root_path, ambient_authority()) {
            Ok(root) => Ok(Self::Confined { root, root_path }),
            Err(error) => Err(PlanError::Unusable(root_path, error)),
        }
    }

    /// Respells an absolute path that starts with the root. Any other is left to be refused.
    pub fn relative(&self, path: PathBuf) -> PathBuf {
        let Self::Confined { root_path, .. } = self else { return path };
        let spellings = [std::path::absolute(root_path), root_path.canonicalize()];
        match spellings.iter().flatten().find_map(|root| path.strip_prefix(root).ok()) {
            Some(inside) => Path::new(".").join(inside),
            None => path,
        }
    }

    /// The path as seen from the working directory. It serves messages and comparisons, never a write.
    pub fn locate(&self, path: &Path) -> PathBuf {
        match self {
            Self::Ambient => path.into(),
            Self::Confined { root_path, .. } => root_path.join(path),
        }
    }

    /// What `path` leads to, through any links.
    pub fn entry(&self, path: &Path) -> Result<Entry, PlanError> {
        let metadata = match self {
            Self::Ambient => path.metadata().map(Metadata::from_just_metadata),
            Self::Confined { root, .. } => root.metadata(path),
        };
        match (metadata, self) {
            (Ok(metadata), _) if metadata.is_dir() => Ok(Entry::Directory),
            (Ok(metadata), _) => Ok(if metadata.is_file() { Entry::File } else { Entry::Special }),
            (Err(error), _) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Ok(Entry::Absent)
            }
            (Err(error), Self::Ambient) => Err(PlanError::Unusable(path.into(), error)),
            (Err(error), Self::Confined { root_path, .. }) => {
                Err(PlanError::Escape { root: root_path.clone(), path: self.locate(path), error })
            }
        }
    }

    /// Refuses, before anything is written, a destination that is out of reach or must not be replaced.
    pub fn check(&self, destination: &Path) -> Result<(), PlanError> {
        match self.entry(destination)? {
            Entry::Absent | Entry::File => Ok(()),
            Entry::Directory | Entry::Special => Err(PlanError::NotAFile(self.locate(destination))),
        }
    }

    /// Makes the missing parents, then replaces the destination in one step: a reader sees the old file
    /// or the new one, and nothing is written through a link.
    pub fn write(
        &self,
        destination: &Path,
        fill: impl FnOnce(&mut TempFile) -> io::Result<()>,
    ) -> io::Result<()> {
        let name = destination.file_name().ok_or(ErrorKind::InvalidFilename)?;
        let parent = parent(destination);
        let directory = match self {
            Self::Ambient => {
                std::fs::create_dir_all(parent)?;
                Dir::open_ambient_dir(parent, ambient_authority())?
            }
            Self::Confined { root, .. } => {
                root.create_dir_all(parent)?;
                root.open_dir(parent)?
            }
        };
        let mut file = TempFile::new(&directory)?;
        fill(&mut file)?;
        file.replace(name)
    }
}
