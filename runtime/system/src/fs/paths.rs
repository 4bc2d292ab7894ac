//! Operations on paths.

use std::fs;
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, PermissionsExt};
use std::path::{Path, PathBuf};

use gbc_core::members::*;
use gbc_core::*;
use gbc_host::permissions::Links::{self, Follow, KeepLast};
use gbc_host::permissions::{Denied, Permissions};
use nix::fcntl::AT_FDCWD;
use nix::sys::stat::{self, UtimensatFlags};
use nix::unistd::{self, AccessFlags};

use super::files::refuse_process_memory;
use super::{at, owners, perform, stat_fields, times};
use crate::convert::{During, Outcome, Output, path};

pub static MEMBERS: &[Member] = &[
    method("stat", 1, |vm, this, args| {
        checked(vm, this, args, READ, Follow, "stat", |it| stat::stat(it).map(stat_fields))
    }),
    method("lstat", 1, |vm, this, args| {
        checked(vm, this, args, READ, KeepLast, "lstat", |it| stat::lstat(it).map(stat_fields))
    }),
    method("statfs", 1, |vm, this, args| checked(vm, this, args, READ, Follow, "statfs", file_system_fields)),
    method("readdir", 1, |vm, this, args| checked(vm, this, args, READ, Follow, "scandir", entries)),
    method("readlink", 1, |vm, this, args| {
        checked(vm, this, args, READ, KeepLast, "readlink", |it| fs::read_link(it))
    }),
    method("realpath", 1, |vm, this, args| {
        checked(vm, this, args, READ, Follow, "realpath", |it| fs::canonicalize(it))
    }),
    method("access", 2, |vm, this, args| {
        let mode = AccessFlags::from_bits_truncate(args.get(1).to_int32(vm)?);
        checked(vm, this, args, READ, Follow, "access", move |it| unistd::access(it, mode))
    }),
    method("unlink", 1, |vm, this, args| {
        checked(vm, this, args, WRITE, KeepLast, "unlink", |it| fs::remove_file(it))
    }),
    method("rmdir", 1, |vm, this, args| {
        checked(vm, this, args, WRITE, KeepLast, "rmdir", |it| fs::remove_dir(it))
    }),
    method("removeTree", 1, |vm, this, args| {
        checked(vm, this, args, WRITE, KeepLast, "rm", |it| fs::remove_dir_all(it))
    }),
    method("mkdtemp", 1, |vm, this, args| {
        checked(vm, this, args, WRITE, KeepLast, "mkdtemp", unistd::mkdtemp)
    }),
    method("mkdir", 3, make_directory),
    method("chmod", 2, |vm, this, args| {
        let mode = fs::Permissions::from_mode(args.get(1).to_uint32(vm)?);
        checked(vm, this, args, WRITE, Follow, "chmod", |it| fs::set_permissions(it, mode))
    }),
    method("chown", 3, |vm, this, args| {
        let [user, group] = owners(args);
        checked(vm, this, args, WRITE, Follow, "chown", move |it| std::os::unix::fs::chown(it, user, group))
    }),
    method("lchown", 3, |vm, this, args| {
        let [user, group] = owners(args);
        checked(vm, this, args, WRITE, KeepLast, "lchown", move |it| {
            std::os::unix::fs::lchown(it, user, group)
        })
    }),
    method("utimes", 3, |vm, this, args| set_times(vm, this, args, Follow)),
    method("lutimes", 3, |vm, this, args| set_times(vm, this, args, KeepLast)),
    method("rename", 2, |vm, this, args| relink(vm, this, args, "rename", |from, to| fs::rename(from, to))),
    method("link", 2, |vm, this, args| relink(vm, this, args, "link", |from, to| fs::hard_link(from, to))),
    method("symlink", 2, symlink),
    method("copyFile", 3, copy_file),
    method("chdir", 1, |vm, this, args| {
        let to = path(vm, args.get(0))?;
        perform(vm, this, move |access| {
            access.moving_paths(|permissions| {
                permissions.check_read(&to, Follow)?;
                between(
                    std::env::set_current_dir(&to),
                    "chdir",
                    &std::env::current_dir().unwrap_or_default(),
                    &to,
                )
            })
        })
    }),
];

type Check = fn(&Permissions, &Path, Links) -> Result<(), Denied>;
const READ: Check = Permissions::check_read;
const WRITE: Check = Permissions::check_write;

fn checked<T: Output + Send + 'static, E: Into<io::Error>>(
    vm: &Vm,
    this: Value,
    args: Args,
    check: Check,
    links: Links,
    syscall: &'static str,
    work: impl FnOnce(&Path) -> Result<T, E> + Send + 'static,
) -> Completion {
    let path = path(vm, args.get(0))?;
    perform(vm, this, move |access| {
        access.using_paths(|permissions| {
            check(permissions, &path, links)?;
            at(work(&path), syscall, &path)
        })
    })
}

fn between<T>(result: io::Result<T>, syscall: &'static str, from: &Path, to: &Path) -> Outcome<T> {
    Ok(result.during(syscall).map_err(|error| error.path(from).path(to))?)
}

fn file_system_fields(path: &Path) -> nix::Result<Vec<f64>> {
    let it = nix::sys::statfs::statfs(path)?;
    let counts = [it.blocks(), it.blocks_free(), it.blocks_available(), it.files(), it.files_free()];
    Ok([it.filesystem_type().0 as f64, it.block_size() as f64]
        .into_iter()
        .chain(counts.map(|it| it as f64))
        .collect())
}

/// Each name, with the bits of a mode that tell its type.
fn entries(path: &Path) -> io::Result<Vec<(std::ffi::OsString, u32)>> {
    let describe = |entry: io::Result<fs::DirEntry>| {
        let entry = entry?;
        let bits = entry.file_type().map_or(0, |it| {
            let types = [
                it.is_fifo(),
                it.is_char_device(),
                it.is_dir(),
                it.is_block_device(),
                it.is_file(),
                it.is_symlink(),
                it.is_socket(),
            ];
            types
                .into_iter()
                .zip([1, 2, 4, 6, 8, 10, 12])
                .find(|&(is, _)| is)
                .map_or(0, |(_, bits)| bits << 12)
        });
        Ok((entry.file_name(), bits))
    };
    let mut entries = fs::read_dir(path)?.map(describe).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    Ok(entries)
}

/// `(path, mode, recursive)`. The recursive form gives the first directory that it made.
fn make_directory(vm: &Vm, this: Value, args: Args) -> Completion {
    let (path, mode, is_recursive) =
        (path(vm, args.get(0))?, args.get(1).to_uint32(vm)?, args.get(2).to_boolean());
    perform(vm, this, move |access| {
        access.using_paths(|permissions| {
            let is_missing =
                |folder: &&Path| is_recursive && !folder.as_os_str().is_empty() && !folder.exists();
            let missing: Vec<_> = path.ancestors().take_while(is_missing).collect();
            permissions.check_write(&path, KeepLast)?;
            missing.iter().try_for_each(|folder| permissions.check_write(folder, KeepLast))?;
            at(fs::DirBuilder::new().mode(mode).recursive(is_recursive).create(&path), "mkdir", &path)?;
            Ok(missing.last().map(PathBuf::from))
        })
    })
}

fn set_times(vm: &Vm, this: Value, args: Args, links: Links) -> Completion {
    let [accessed, modified] = times(vm, args)?;
    let (syscall, flag) = match links {
        Follow => ("utime", UtimensatFlags::FollowSymlink),
        KeepLast => ("lutime", UtimensatFlags::NoFollowSymlink),
    };
    checked(vm, this, args, WRITE, links, syscall, move |it| {
        stat::utimensat(AT_FDCWD, it, &accessed, &modified, flag)
    })
}

/// A file's new name may be readable and writable where its old one was not, so that needs both.
fn relink(
    vm: &Vm,
    this: Value,
    args: Args,
    syscall: &'static str,
    work: fn(&Path, &Path) -> io::Result<()>,
) -> Completion {
    let (from, to) = (path(vm, args.get(0))?, path(vm, args.get(1))?);
    perform(vm, this, move |access| {
        access.moving_paths(|permissions| {
            permissions.check_read(&from, KeepLast)?;
            permissions.check_write(&from, KeepLast)?;
            permissions.check_write(&to, KeepLast)?;
            between(work(&from, &to), syscall, &from, &to)
        })
    })
}

/// The target needs no permission, since every use of the link is checked where it leads.
fn symlink(vm: &Vm, this: Value, args: Args) -> Completion {
    let (target, link) = (path(vm, args.get(0))?, path(vm, args.get(1))?);
    perform(vm, this, move |access| {
        access.moving_paths(|permissions| {
            permissions.check_write(&link, KeepLast)?;
            between(std::os::unix::fs::symlink(&target, &link), "symlink", &target, &link)
        })
    })
}

/// `(from, to, exclusive)`
fn copy_file(vm: &Vm, this: Value, args: Args) -> Completion {
    let (from, to, is_exclusive) = (path(vm, args.get(0))?, path(vm, args.get(1))?, args.get(2).to_boolean());
    let copy = move |from: &Path, to: &Path| {
        let identity = |path| stat::stat(path).map(|it| (it.st_dev, it.st_ino));
        let source = identity(from)?;
        if is_exclusive {
            fs::File::create_new(to)?;
        }
        // Copying a file onto itself would empty it.
        if identity(to) == Ok(source) { Ok(()) } else { fs::copy(from, to).map(drop) }
    };
    perform(vm, this, move |access| {
        access.using_paths(|permissions| {
            permissions.check_read(&from, Follow)?;
            permissions.check_write(&to, Follow)?;
            [&from, &to].into_iter().try_for_each(|path| refuse_process_memory(permissions, path))?;
            between(copy(&from, &to), "copyfile", &from, &to)
        })
    })
}
