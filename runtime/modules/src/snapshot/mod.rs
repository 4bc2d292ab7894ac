//! A program's whole module graph, for an executable to carry.

mod capture;
mod requests;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

pub use capture::{Captured, capture};
use gbc_bytecode::VerifiedModule;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::resolve::{Origin, Purpose, Resolved, address};
use crate::{Content, ModuleError};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Stored<'a> {
    Bytecode(#[serde(borrow)] Cow<'a, [u8]>),
    /// JSON, the target of a source-phase import, or what does not compile and may never be imported.
    Text(#[serde(borrow)] Cow<'a, str>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct File<'a> {
    /// From the deepest directory that holds every file.
    #[serde(borrow)]
    path: Cow<'a, str>,
    #[serde(borrow)]
    content: Stored<'a>,
    #[serde(borrow)]
    edges: Vec<Edge<'a>>,
}

/// Where a specifier led.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Edge<'a> {
    #[serde(borrow)]
    specifier: Cow<'a, str>,
    is_required: bool,
    target: u32,
}

/// The first file is the entry.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot<'a>(#[serde(borrow)] Vec<File<'a>>);

/// A snapshot whose files seem to lie below a directory.
#[derive(Debug)]
pub struct Mounted {
    root: String,
    files: Vec<File<'static>>,
    places: FxHashMap<Cow<'static, str>, usize>,
}

impl Snapshot<'static> {
    pub fn mount(self, directory: &Path) -> Mounted {
        let places = self.0.iter().map(|file| file.path.clone()).zip(0..).collect();
        Mounted { root: address::from_directory(directory), files: self.0, places }
    }
}

impl Mounted {
    pub fn entry(&self) -> String {
        self.address(0)
    }

    fn address(&self, place: usize) -> String {
        [&self.root, &*self.files[place].path].concat()
    }

    fn file(&self, address: &str) -> Option<&File<'static>> {
        Some(&self.files[*self.places.get(address.strip_prefix(&self.root)?)?])
    }

    pub(crate) fn origin(&self, address: &str) -> Option<Origin> {
        Some(Origin::Embedded(self.file(address)?.content.clone()))
    }

    pub(crate) fn follow(&self, specifier: &str, referrer: &str, purpose: Purpose) -> Option<Resolved> {
        let wanted = (specifier, purpose == Purpose::Require);
        let edges = &self.file(referrer)?.edges;
        let place = edges.binary_search_by_key(&wanted, |edge| (&edge.specifier, edge.is_required)).ok()?;
        let target = edges[place].target as usize;
        Some(Resolved::new(self.address(target), Origin::Embedded(self.files[target].content.clone())))
    }
}

impl Stored<'static> {
    pub(crate) fn read(&self, address: &str) -> Result<Content, ModuleError> {
        let module = match self {
            Self::Text(text) => return Ok(Content::Source((**text).into())),
            Self::Bytecode(Cow::Borrowed(bytes)) => VerifiedModule::load_embedded(bytes),
            Self::Bytecode(Cow::Owned(bytes)) => VerifiedModule::load(bytes.clone()),
        };
        let module = module.map_err(|error| ModuleError::Artifact(address.into(), error.to_string()))?;
        Ok(Content::Bytecode(Arc::new(module)))
    }
}
