//! Where a path leads.

use std::io;
use std::path::{Path, PathBuf};

/// What [`Path::canonicalize`] gives. That asks about each component in turn, though most paths have no link.
///
/// Nothing is remembered: a directory that was inside the module root may since have become a link out of it.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    if is_direct(path) { Ok(path.components().collect()) } else { path.canonicalize() }
}

/// Whether the path starts at the root and reaches a file with no link or `..`. An old kernel always says no.
#[cfg(target_os = "linux")]
fn is_direct(path: &Path) -> bool {
    use nix::fcntl::{AT_FDCWD, OFlag, OpenHow, ResolveFlag, openat2};

    let how =
        OpenHow::new().flags(OFlag::O_PATH | OFlag::O_CLOEXEC).resolve(ResolveFlag::RESOLVE_NO_SYMLINKS);
    path.is_absolute()
        && !path.components().any(|part| part == std::path::Component::ParentDir)
        && openat2(AT_FDCWD, path, how).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn is_direct(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn it_agrees_with_the_system_even_after_a_directory_becomes_a_link() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir(root.join("a")).unwrap();
        fs::write(root.join("a/m.js"), "").unwrap();
        symlink("m.js", root.join("a/link.js")).unwrap();
        symlink("gone.js", root.join("a/broken.js")).unwrap();
        let compare = || {
            for name in
                ["a/m.js", "a/.//m.js", "a/../a/m.js", "a/m.js/", "a/link.js", "a/broken.js", "a/", "x"]
            {
                let (path, text) = (root.join(name), PathBuf::into_os_string);
                assert_eq!(real_path(&path).map(text).ok(), path.canonicalize().map(text).ok(), "{name}");
            }
        };
        compare();
        fs::rename(root.join("a"), root.join("b")).unwrap();
        symlink("b", root.join("a")).unwrap();
        compare();
    }
}
