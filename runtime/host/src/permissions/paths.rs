//! The file that a path or the name of a program stands for.

use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Whether an operation acts on a final symbolic link, or on what that leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    Follow,
    KeepLast,
}

/// Where a path leads, even if its end, or the target of a link in it, does not exist yet.
pub(super) fn real_path(path: &Path, links: Links) -> io::Result<PathBuf> {
    // A trailing `/` or `/.` makes the system follow the last link, and `components` drops both.
    let text = path.as_os_str().as_encoded_bytes();
    let follows_last = links == Links::Follow || text.ends_with(b"/") || text.ends_with(b"/.");
    let (mut real, mut rest, mut followed) =
        (PathBuf::new(), std::path::absolute(Path::new(".").join(path))?, 0);
    'restart: loop {
        let mut components = rest.components();
        while let Some(component) = components.next() {
            match component {
                Component::CurDir => continue,
                Component::ParentDir => drop(real.pop()),
                _ => real.push(component),
            }
            let is_last = components.as_path().as_os_str().is_empty();
            if let Some(target) = (follows_last || !is_last).then(|| real.read_link().ok()).flatten() {
                followed += 1;
                if followed > MAX_LINKS {
                    return Err(nix::errno::Errno::ELOOP.into());
                }
                real.pop();
                rest = target.join(components.as_path());
                continue 'restart;
            }
        }
        return Ok(real);
    }
}

/// The executable that `name` stands for in the search path. Links in its last part are kept, since one
/// file may be many programs.
pub fn find_program(name: &Path, search: Option<&OsStr>, directory: &Path) -> Option<PathBuf> {
    let is_executable =
        |path: &PathBuf| path.is_file() && nix::unistd::access(path, nix::unistd::AccessFlags::X_OK).is_ok();
    let found = if name.as_os_str().as_encoded_bytes().contains(&b'/') {
        directory.join(name)
    } else {
        let folders = std::env::split_paths(search.unwrap_or("/usr/bin:/bin".as_ref()));
        folders.map(|folder| directory.join(folder).join(name)).find(is_executable)?
    };
    real_path(&found, Links::KeepLast).ok()
}
