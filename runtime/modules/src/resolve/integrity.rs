//! Content pins, in the syntax of Subresource Integrity.

use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256, Sha384, Sha512};

use super::SOURCE_EXTENSIONS;
use super::links::real_path;
use crate::ModuleError;

type Hasher = fn(&[u8]) -> String;

/// The weakest first.
const ALGORITHMS: [(&str, Hasher); 3] =
    [("sha256-", digest::<Sha256>), ("sha384-", digest::<Sha384>), ("sha512-", digest::<Sha512>)];

fn digest<D: Digest>(bytes: &[u8]) -> String {
    STANDARD.encode(D::digest(bytes))
}

/// The digests, under the strongest algorithm that was given, of which a file must have one.
#[derive(Clone, Debug)]
struct Pin {
    algorithm: usize,
    digests: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Pins(FxHashMap<PathBuf, Pin>);

impl Pins {
    /// Fails if `metadata` has no digest that could be checked, since the file would then be unprotected.
    pub fn add(&mut self, file: &Path, metadata: &str) -> Result<(), String> {
        let pin = (0..ALGORITHMS.len()).rev().find_map(|algorithm| {
            let given =
                metadata.split_whitespace().filter_map(|word| word.strip_prefix(ALGORITHMS[algorithm].0));
            let digests: Vec<_> =
                given.filter_map(|word| word.split('?').next()).map(str::to_owned).collect();
            (!digests.is_empty()).then_some(Pin { algorithm, digests })
        });
        let pin =
            pin.ok_or_else(|| format!("the pin of {} has no sha256, sha384 or sha512", file.display()))?;
        self.0.extend(spellings(file).map(|path| (path, pin.clone())));
        Ok(())
    }

    /// Checks what was read from `file`. An artifact without a pin of its own answers to those of the sources
    /// that it could stand for, so that adding a companion cannot get round a pin.
    pub fn check(&self, file: &Path, content: &[u8], is_artifact: bool) -> Result<(), ModuleError> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut pins: Vec<_> = spellings(file).filter_map(|path| self.0.get(&path)).collect();
        if pins.is_empty() && is_artifact {
            let sources =
                spellings(file).flat_map(|path| SOURCE_EXTENSIONS.map(|it| path.with_extension(it)));
            pins.extend(sources.filter_map(|path| self.0.get(&path)));
        }
        pins.dedup_by_key(|pin| &pin.digests);
        for pin in pins {
            let (prefix, digest) = ALGORITHMS[pin.algorithm];
            let actual = digest(content);
            if !pin.digests.contains(&actual) {
                return Err(ModuleError::Integrity {
                    file: file.into(),
                    actual: format!("{prefix}{actual}"),
                });
            }
        }
        Ok(())
    }
}

/// The path as it is, in its real directory, and with every link followed.
fn spellings(file: &Path) -> impl Iterator<Item = PathBuf> {
    let in_real_directory = || Some(real_path(file.parent()?).ok()?.join(file.file_name()?));
    [Some(file.into()), in_real_directory(), real_path(file).ok()].into_iter().flatten()
}
