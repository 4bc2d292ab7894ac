//! Finds planned writes that conflict, however their paths are spelled.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::destination::Authority;
use super::plan::{Job, PlanError};

pub(super) fn check(jobs: &[Job], authority: &Authority) -> Result<(), PlanError> {
    let mut resolver = Resolver::default();
    let destinations: Vec<_> = jobs.iter().map(|job| authority.locate(&job.destination)).collect();
    let input = |index: usize| jobs[index].source.path.clone();

    let mut writers = HashMap::with_capacity(jobs.len());
    for (index, destination) in destinations.iter().enumerate() {
        if let Some(first) = writers.insert(resolver.entry(destination), index) {
            let destination = destination.clone();
            return Err(PlanError::Collision { first: input(first), second: input(index), destination });
        }
    }
    for (index, destination) in destinations.iter().enumerate() {
        for directory in destination.ancestors().skip(1) {
            if let Some(&file) = writers.get(&resolver.entry(directory)) {
                let destination = destinations[file].clone();
                return Err(PlanError::DirectoryCollision {
                    file: input(file),
                    nested: input(index),
                    destination,
                });
            }
        }
        let source = &jobs[index].source.path;
        if [resolver.entry(source), comparable(resolver.target(source))]
            .iter()
            .any(|key| writers.contains_key(key))
        {
            return Err(PlanError::OverwritesSource(input(index)));
        }
    }
    Ok(())
}

#[derive(Default)]
struct Resolver {
    targets: HashMap<PathBuf, PathBuf>,
}

impl Resolver {
    /// Identifies a directory entry. A final link is not followed, because a write replaces it.
    fn entry(&mut self, path: &Path) -> PathBuf {
        comparable(match path.file_name() {
            Some(name) => self.target(super::parent(path)).join(name),
            None => self.target(path),
        })
    }

    /// Where `path` leads, or will lead once its missing directories have been made.
    fn target(&mut self, path: &Path) -> PathBuf {
        if let Some(known) = self.targets.get(path) {
            return known.clone();
        }
        let existing = path.ancestors().find_map(|ancestor| Some((ancestor, ancestor.canonicalize().ok()?)));
        let (prefix, mut target) =
            existing.unwrap_or_else(|| (Path::new(""), Path::new(".").canonicalize().unwrap_or_default()));
        for component in path.components().skip(prefix.components().count()) {
            match component {
                Component::ParentDir => drop(target.pop()),
                other => target.push(other),
            }
        }
        self.targets.insert(path.into(), target.clone());
        target
    }
}

/// The usual file systems of macOS and Windows ignore case.
fn comparable(path: PathBuf) -> PathBuf {
    if cfg!(any(target_os = "macos", windows)) { path.to_string_lossy().to_lowercase().into() } else { path }
}
