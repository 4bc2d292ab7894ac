//! What a program may touch. Everything is denied until it is granted.

mod paths;

use std::cell::OnceCell;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gbc_core::*;
use serde::{Deserialize, Serialize};

use self::paths::real_path;
pub use self::paths::{Links, find_program};
use crate::errors::with_fields;

/// They choose how a program behaves, and hold no secrets.
const FREE_VARIABLES: [&str; 7] =
    ["NODE_ENV", "NODE_DEBUG", "DEBUG", "NO_COLOR", "FORCE_COLOR", "TERM", "CI"];
/// How much of one kind of access is allowed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Grant<T> {
    /// Only these, so nothing if there are none.
    Only(Vec<T>),
    /// Everything.
    All,
}

impl<T> Default for Grant<T> {
    fn default() -> Self {
        Self::Only(Vec::new())
    }
}

impl<T> Grant<T> {
    fn allows(&self, covers: impl Fn(&T) -> bool) -> bool {
        match self {
            Self::Only(items) => items.iter().any(covers),
            Self::All => true,
        }
    }
}

/// What a program may touch. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Permissions {
    /// Files, and directories with all that is below them.
    pub read: Grant<PathBuf>,
    /// Files, and directories with all that is below them.
    pub write: Grant<PathBuf>,
    /// `host`, `host:port`, `[::1]:port` or `*.domain`.
    pub net: Grant<String>,
    /// Names of environment variables. A final `*` stands for any rest.
    pub env: Grant<String>,
    /// Programs, by path or by a name in `PATH`.
    pub run: Grant<PathBuf>,
}

/// A refusal, which names the flag that would lift it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{kind} access to \"{resource}\" is denied; add --allow-{kind}={resource} to grant it")]
pub struct Denied {
    kind: &'static str,
    resource: String,
}

impl Denied {
    pub fn throw(self, vm: &Vm) -> Thrown {
        let fields = [("code", "ERR_ACCESS_DENIED"), ("permission", self.kind), ("resource", &self.resource)];
        with_fields(
            vm,
            ErrorKind::Error,
            &self.to_string(),
            &fields.map(|(name, it)| (name, vm.string(it).into())),
        )
    }
}

fn require(is_allowed: bool, kind: &'static str, resource: impl FnOnce() -> String) -> Result<(), Denied> {
    if is_allowed { Ok(()) } else { Err(Denied { kind, resource: resource() }) }
}

#[derive(Default)]
struct Installed(OnceCell<Arc<Permissions>>);
untraced!(Installed);

impl Permissions {
    /// Everything.
    pub fn all() -> Self {
        Self { read: Grant::All, write: Grant::All, net: Grant::All, env: Grant::All, run: Grant::All }
    }

    /// Fixes what the granted paths lead to now, so that no later link or change of directory widens them.
    #[doc(hidden)]
    pub fn install(mut self, vm: &Vm) {
        for grant in [&mut self.read, &mut self.write] {
            if let Grant::Only(paths) = grant {
                *paths = paths.iter().filter_map(|path| real_path(path, Links::Follow).ok()).collect();
            }
        }
        if let Grant::Only(programs) = &mut self.run {
            let find =
                |name: &PathBuf| find_program(name, std::env::var_os("PATH").as_deref(), Path::new("."));
            *programs = programs.iter().filter_map(find).collect();
        }
        vm.extension::<Installed>().0.get_or_init(|| self.into());
    }

    #[doc(hidden)]
    pub fn of(vm: &Vm) -> Arc<Self> {
        vm.extension::<Installed>().0.get_or_init(Arc::default).clone()
    }

    /// Whether the file that `path` leads to may be read.
    pub fn check_read(&self, path: &Path, links: Links) -> Result<(), Denied> {
        check_path(&self.read, "read", path, links)
    }

    /// Whether the file that `path` leads to may be made, changed or removed.
    pub fn check_write(&self, path: &Path, links: Links) -> Result<(), Denied> {
        check_path(&self.write, "write", path, links)
    }

    /// Whether the program may connect to or listen on `host`, or with no port, look it up.
    pub fn check_net(&self, host: &str, port: Option<u16>) -> Result<(), Denied> {
        let host = host.trim_start_matches('[').trim_end_matches(']');
        let covers = |granted: &String| {
            let (name, granted_port) = split_port(granted);
            is_same_host(name, host) && granted_port.zip(port).is_none_or(|(it, port)| it.parse() == Ok(port))
        };
        require(self.net.allows(covers), "net", || match port {
            Some(port) if host.contains(':') => format!("[{host}]:{port}"),
            Some(port) => format!("{host}:{port}"),
            None => host.into(),
        })
    }

    /// Whether the environment variable may be read.
    pub fn check_env(&self, name: &str) -> Result<(), Denied> {
        let covers = |it: &String| it.strip_suffix('*').map_or(it == name, |prefix| name.starts_with(prefix));
        require(FREE_VARIABLES.contains(&name) || self.env.allows(covers), "env", || name.into())
    }

    /// Whether `program`, which was found at `found`, may be started.
    pub fn check_run(&self, program: &Path, found: Option<&Path>) -> Result<(), Denied> {
        require(self.run.allows(|granted| Some(&**granted) == found), "run", || program.display().to_string())
    }
}

fn check_path(grant: &Grant<PathBuf>, kind: &'static str, path: &Path, links: Links) -> Result<(), Denied> {
    if *grant == Grant::All {
        return Ok(());
    }
    let real = real_path(path, links).ok();
    let is_allowed = real.as_ref().is_some_and(|real| grant.allows(|granted| real.starts_with(granted)));
    require(is_allowed, kind, || real.as_deref().unwrap_or(path).display().to_string())
}

fn split_port(granted: &str) -> (&str, Option<&str>) {
    match granted.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((address, rest)) => (address, rest.strip_prefix(':')),
        None if granted.parse::<IpAddr>().is_ok() => (granted, None),
        None => granted.split_once(':').map_or((granted, None), |(name, port)| (name, Some(port))),
    }
}

fn is_same_host(granted: &str, host: &str) -> bool {
    if let Ok(address) = host.parse::<IpAddr>() {
        return granted.parse() == Ok(address);
    }
    let normal = |name: &str| name.trim_end_matches('.').to_ascii_lowercase();
    let (granted, host) = (normal(granted), normal(host));
    let suffix = granted.strip_prefix('*').filter(|suffix| suffix.starts_with('.'));
    suffix.map_or(granted == host, |suffix| host.ends_with(suffix))
}
