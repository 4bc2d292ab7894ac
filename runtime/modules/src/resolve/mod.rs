//! From a specifier to an address and its content: the import map, aliases, the registry, then files.

pub(crate) mod address;
mod disk;
mod import_map;
mod integrity;
mod links;
mod text;

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gbc_bytecode::VerifiedModule;
use oxc_resolver::{ResolveError, ResolverGeneric};
use rustc_hash::FxHashMap;

pub use self::disk::Artifacts;
pub use self::disk::{ARTIFACT_EXTENSION, is_artifact};
use self::disk::{Artifact, Disk, WithCompanions};
pub use self::import_map::ImportMap;
pub use self::text::{
    MAX_SOURCE_BYTES, SOURCE_EXTENSIONS, decode as decode_text, is_source, read_limited, read_text,
};
use crate::snapshot::Stored;
use crate::{BuiltIns, ModuleError, Mounted};

/// The addresses that are kept for built-in modules.
const BUILT_IN_SCHEMES: [&str; 2] = ["node:", "gbc:"];

/// Which files modules may come from.
#[derive(Clone, Debug, Default)]
pub enum FileAccess {
    /// None: there is only the registry.
    #[default]
    Denied,
    /// Those whose real path is below this directory.
    Below(PathBuf),
    Anywhere,
}

#[derive(Clone, Debug, Default)]
pub struct ResolveOptions {
    pub files: FileAccess,
    pub prefer_bytecode: bool,
    pub import_map: ImportMap,
    /// A key stands for its target, alone or before a slash. The longest key wins.
    pub aliases: Vec<(String, String)>,
    pub artifacts: Artifacts,
    /// Files that come before those on disk, whatever `files` allows.
    pub snapshot: Option<Arc<Mounted>>,
}

/// What the registry holds at an address.
#[derive(Clone)]
pub enum Content {
    Source(Arc<str>),
    Bytecode(Arc<VerifiedModule>),
}

#[derive(Clone)]
pub(crate) enum Origin {
    Memory(Content),
    Embedded(Stored<'static>),
    /// The exports were given by the host, so there is nothing to read.
    Host,
    BuiltIn(&'static BuiltIns),
    /// A source or JSON file: the path that was found, and where its links lead.
    File {
        path: PathBuf,
        real_path: PathBuf,
    },
}

pub(crate) struct Resolved {
    pub address: String,
    /// What tells this instance from others at its address.
    pub suffix: String,
    /// Whether it is an artifact that was asked for by name while imports of its address get the source.
    pub is_apart: bool,
    pub origin: Origin,
}

impl Resolved {
    pub fn new(address: String, origin: Origin) -> Self {
        Self { address, suffix: String::new(), is_apart: false, origin }
    }

    pub fn url(&self) -> String {
        address::to_url(&self.address) + &self.suffix
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Import,
    /// A source-phase import, which no companion can serve.
    Source,
    Require,
}

type Packages = ResolverGeneric<WithCompanions>;

pub(crate) struct Resolver {
    allows_files: bool,
    built_ins: Option<&'static BuiltIns>,
    disk: Arc<Disk>,
    import_map: ImportMap,
    aliases: Vec<(String, String)>,
    registry: RefCell<FxHashMap<String, Origin>>,
    snapshot: Option<Arc<Mounted>>,
    base: OnceCell<String>,
    for_import: OnceCell<Packages>,
    for_require: OnceCell<Packages>,
}

impl Resolver {
    pub fn new(options: ResolveOptions, built_ins: Option<&'static BuiltIns>) -> Result<Self, ModuleError> {
        let ResolveOptions { files, prefer_bytecode, mut import_map, aliases, artifacts, snapshot } = options;
        let root = match &files {
            FileAccess::Below(root) => {
                Some(root.canonicalize().map_err(|it| ModuleError::Read(root.clone(), it))?)
            }
            _ => None,
        };
        let pins = std::mem::take(&mut import_map.pins);
        Ok(Self {
            allows_files: !matches!(files, FileAccess::Denied),
            disk: Arc::new(Disk { prefer_bytecode, root, pins, artifacts }),
            built_ins,
            import_map,
            aliases,
            registry: RefCell::default(),
            snapshot,
            base: OnceCell::new(),
            for_import: OnceCell::new(),
            for_require: OnceCell::new(),
        })
    }

    /// Where the host's own relative specifiers start. An engine without files never learns the working directory.
    pub fn base(&self) -> &str {
        self.base.get_or_init(|| {
            let working = self.allows_files.then(std::env::current_dir).and_then(Result::ok);
            working.map_or("/".into(), |directory| address::from_directory(&directory))
        })
    }

    /// The normal form of an address that the host may register.
    pub fn free_address(&self, given: &str) -> Result<String, ModuleError> {
        let address = address::join(self.base(), given);
        if address.is_empty() || address.ends_with(['/', ':']) {
            return Err(ModuleError::BadAddress(given.into()));
        }
        if is_built_in(&address) || matches!(self.registry.borrow().get(&address), Some(Origin::Host)) {
            return Err(ModuleError::ShadowsBuiltIn(address));
        }
        Ok(address)
    }

    pub fn register(&self, address: String, origin: Origin) {
        self.registry.borrow_mut().insert(address, origin);
    }

    pub fn resolve(
        &self,
        specifier: &str,
        referrer: &str,
        purpose: Purpose,
    ) -> Result<Resolved, ModuleError> {
        let unresolvable = |reason: String| ModuleError::Unresolvable {
            specifier: specifier.into(),
            referrer: referrer.into(),
            reason,
        };
        let not_found =
            |help| ModuleError::NotFound { specifier: specifier.into(), referrer: referrer.into(), help };
        let (name, suffix) = match (purpose, address::split_suffix(specifier)) {
            (Purpose::Require, _) => (specifier.into(), ""),
            (_, (name, suffix)) => (address::unescape(name), suffix),
        };
        if let Some(resolved) = self.snapshot.as_ref().and_then(|it| it.follow(specifier, referrer, purpose))
        {
            return Ok(Resolved { suffix: suffix.into(), ..resolved });
        }
        let directory = address::directory(referrer);
        let name =
            if address::is_location(&name) { address::join(directory, &name) } else { name.into_owned() };
        let mapped = self.import_map.apply(&name, referrer).map_err(|reason| unresolvable(reason.into()))?;
        let target = mapped.or_else(|| self.alias(&name)).unwrap_or(name);

        let resolved = match self.registered(&target).or_else(|| self.built_in(&target)) {
            Some(resolved) => resolved,
            None if is_built_in(&target) => return Err(not_found(": there is no such built-in module")),
            None if !self.allows_files => {
                return Err(not_found(": it is not registered, and files are not allowed"));
            }
            None => {
                let directory = if address::is_path(directory) { directory } else { self.base() };
                let path = self.find_file(&target, directory, purpose).map_err(|error| match error {
                    ResolveError::NotFound(_) if disk::companion(Path::new(&target)).is_some() => {
                        not_found(if self.disk.prefer_bytecode {
                            ": the .gbc file there was compiled from a source with another extension"
                        } else {
                            "\nhelp: there is a .gbc file in its place, which --prefer-bytecode would take"
                        })
                    }
                    ResolveError::NotFound(_) => not_found(""),
                    other @ ResolveError::PackagePathNotExported { .. } => {
                        ModuleError::NotExported(unresolvable(other.to_string()).into())
                    }
                    other => unresolvable(other.to_string()),
                })?;
                self.choose_content(&path, purpose)?
            }
        };
        Ok(Resolved { suffix: suffix.into(), ..resolved })
    }

    /// The file that the host names runs as it is. A companion is taken only if it is absent.
    pub fn resolve_entry(&self, path: &Path) -> Result<Resolved, ModuleError> {
        if let Some(resolved) = self.registered_at(address::from_path(path)) {
            return Ok(resolved);
        }
        if !self.allows_files {
            return Err(ModuleError::Read(path.into(), std::io::Error::other("files are not allowed")));
        }
        let is_source = !disk::is_artifact(path) && (path.exists() || !self.disk.has_stand_in(path));
        let resolved =
            self.choose_content(path, if is_source { Purpose::Source } else { Purpose::Import })?;
        Ok(Resolved { is_apart: false, ..resolved })
    }

    fn alias(&self, name: &str) -> Option<String> {
        let matches = self.aliases.iter().filter_map(|(key, target)| {
            let rest = name.strip_prefix(key.trim_end_matches('/'))?;
            (rest.is_empty() || rest.starts_with('/')).then_some((target, rest))
        });
        let (target, rest) = matches.min_by_key(|(_, rest)| rest.len())?;
        Some(address::join(self.base(), &format!("{target}{rest}")))
    }

    fn built_in(&self, target: &str) -> Option<Resolved> {
        /// Packages have these names, so the modules need their prefix.
        const ONLY_PREFIXED: [&str; 4] = ["sea", "sqlite", "test", "test/reporters"];
        let built_ins =
            self.built_ins.filter(|_| !address::is_path(target) && !ONLY_PREFIXED.contains(&target))?;
        let address = format!("node:{}", target.strip_prefix("node:").unwrap_or(target));
        (built_ins.exists)(&address).then(|| Resolved::new(address, Origin::BuiltIn(built_ins)))
    }

    /// Tries the same extensions and index files as on disk.
    fn registered(&self, target: &str) -> Option<Resolved> {
        if self.registry.borrow().is_empty() && self.snapshot.is_none() {
            return None;
        }
        let target = address::join("", target);
        let stems = [target.clone(), format!("{}/index", target.trim_end_matches('/'))];
        let extended =
            stems.iter().flat_map(|stem| extensions().map(move |extension| format!("{stem}{extension}")));
        std::iter::once(target).chain(extended).find_map(|address| self.registered_at(address))
    }

    fn registered_at(&self, address: String) -> Option<Resolved> {
        let registered = self.registry.borrow().get(&address).cloned();
        let origin = registered.or_else(|| self.snapshot.as_ref()?.origin(&address))?;
        Some(Resolved::new(address, origin))
    }

    fn find_file(&self, target: &str, directory: &str, purpose: Purpose) -> Result<PathBuf, ResolveError> {
        let path = Path::new(target);
        if address::is_path(target) && (path.is_file() || self.disk.has_stand_in(path)) {
            return Ok(path.into());
        }
        let packages = match purpose {
            Purpose::Require => self.for_require.get_or_init(|| self.packages("require")),
            _ => self.for_import.get_or_init(|| self.packages("import")),
        };
        // The resolver remembers misses, and the file may have been written since.
        let found = packages.resolve(directory, target).or_else(|_| {
            packages.clear_cache();
            packages.resolve(directory, target)
        });
        Ok(found?.into_path_buf())
    }

    fn packages(&self, condition: &str) -> Packages {
        let options = oxc_resolver::ResolveOptions {
            condition_names: ["gbc-jit", "node", "module-sync", condition].map(String::from).into(),
            extensions: extensions().collect(),
            // TypeScript sources name each other by the files that they would compile to.
            extension_alias: [(".js", &[".js", ".ts", ".tsx"][..]), (".mjs", &[".mjs", ".mts"])]
                .map(|(given, tried)| (given.into(), tried.iter().copied().map(String::from).collect()))
                .into(),
            symlinks: false,
            node_path: false,
            ..Default::default()
        };
        Packages::new_with_file_system(WithCompanions(self.disk.clone()), options)
    }

    fn choose_content(&self, path: &Path, purpose: Purpose) -> Result<Resolved, ModuleError> {
        if let Some(resolved) = self.registered_at(address::from_path(path)) {
            return Ok(resolved);
        }
        let is_artifact = disk::is_artifact(path);
        let artifact = match purpose {
            Purpose::Source if is_artifact => {
                return self.choose_source(&self.disk.read_artifact(path)?.address());
            }
            Purpose::Source => None,
            _ if is_artifact => Some(self.disk.read_artifact(path)?),
            _ => self.disk.read_companion(path)?,
        };
        artifact.map_or_else(|| self.choose_source(path), |artifact| Ok(self.choose_artifact(artifact)))
    }

    fn choose_artifact(&self, artifact: Artifact) -> Resolved {
        let address = address::from_path(&artifact.address());
        let is_apart = !self.disk.prefer_bytecode;
        self.registered_at(address.clone()).filter(|_| !is_apart).unwrap_or(Resolved {
            is_apart,
            ..Resolved::new(address, Origin::Memory(Content::Bytecode(artifact.module)))
        })
    }

    fn choose_source(&self, path: &Path) -> Result<Resolved, ModuleError> {
        let real_path = self.disk.real_path(path).map_err(|error| match disk::companion(path) {
            Some(_) if !path.exists() && self.disk.prefer_bytecode => {
                ModuleError::NoSource(address::from_path(path))
            }
            _ => error,
        })?;
        let address = address::from_path(&real_path);
        let file = Origin::File { path: path.into(), real_path };
        Ok(self.registered_at(address.clone()).unwrap_or(Resolved::new(address, file)))
    }

    /// The content at an origin that is not the host.
    pub fn read(&self, resolved: &Resolved) -> Result<Content, ModuleError> {
        match &resolved.origin {
            Origin::Memory(content) => Ok(content.clone()),
            Origin::Embedded(stored) => stored.read(&resolved.address),
            Origin::File { path, real_path } => {
                Ok(Content::Source(self.disk.read_source(path, real_path)?.into()))
            }
            Origin::Host | Origin::BuiltIn(_) => Err(ModuleError::NoSource(resolved.address.clone())),
        }
    }
}

fn is_built_in(address: &str) -> bool {
    BUILT_IN_SCHEMES.iter().any(|scheme| address.starts_with(scheme))
}

fn extensions() -> impl Iterator<Item = String> {
    SOURCE_EXTENSIONS.into_iter().chain(["json"]).map(|extension| format!(".{extension}"))
}
