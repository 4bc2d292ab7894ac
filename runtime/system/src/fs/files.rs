//! Operations on open files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::{ByteView, bytes_or_utf8};
use gbc_host::descriptor::{patiently, write_all};
use gbc_host::permissions::{Links, Permissions};
use nix::errno::Errno;
use nix::fcntl::OFlag;
use nix::poll::PollFlags;
use nix::sys::stat::{self, Mode};
use nix::sys::uio;
use nix::unistd;

use super::{Access, Descriptor, at, owners, perform, stat_fields, times};
use crate::convert::{During, Failure, Octets, Outcome, Output, path};

pub static MEMBERS: &[Member] = &[
    method("open", 3, |vm, this, args| {
        let target = Target::parse(vm, args)?;
        perform(vm, this, move |access| Ok(access.descriptors.add(target.open(access, "open")?)))
    }),
    method("close", 1, |vm, this, args| {
        let number = args.get(0).to_int32(vm)?;
        perform(vm, this, move |access| {
            access.descriptors.get(number, "close")?;
            access.descriptors.table().remove(&number);
            Ok(())
        })
    }),
    method("read", 3, read),
    method("write", 3, write),
    method("readFile", 4, read_file),
    method("writeFile", 5, write_file),
    method("fstat", 1, |vm, this, args| {
        on_file(vm, this, args, "fstat", |file| stat::fstat(file).map(stat_fields))
    }),
    method("fsync", 1, |vm, this, args| on_file(vm, this, args, "fsync", unistd::fsync)),
    method("fdatasync", 1, |vm, this, args| on_file(vm, this, args, "fdatasync", unistd::fdatasync)),
    method("ftruncate", 2, |vm, this, args| {
        let length = args.get(1).to_number(vm)? as i64;
        on_file(vm, this, args, "ftruncate", move |file| unistd::ftruncate(file, length))
    }),
    method("fchmod", 2, |vm, this, args| {
        let mode = Mode::from_bits_truncate(args.get(1).to_uint32(vm)?);
        change(vm, this, args, "fchmod", move |file| stat::fchmod(file, mode))
    }),
    method("fchown", 3, |vm, this, args| {
        let [user, group] = owners(args);
        change(vm, this, args, "fchown", move |file| {
            unistd::fchown(file, user.map(Into::into), group.map(Into::into))
        })
    }),
    method("futimes", 3, |vm, this, args| {
        let [accessed, modified] = times(vm, args)?;
        change(vm, this, args, "futime", move |file| stat::futimens(file, &accessed, &modified))
    }),
    method("openFlags", 0, |vm, _, _| {
        let flags = OFlag::all().iter_names().map(|(name, flag)| (name, flag.bits()));
        flags
            .chain([("O_WRONLY", 1), ("O_RDWR", 2), ("O_SYNC", OFlag::O_SYNC.bits())])
            .collect::<Vec<_>>()
            .into_value(vm)
    }),
];

/// A descriptor, or a path with flags and a mode.
enum Target {
    Number(i32),
    Path(PathBuf, OFlag, Mode),
}

impl Target {
    fn parse(vm: &Vm, args: Args) -> Completion<Self> {
        if let Some(number) = args.get(0).as_number() {
            return Ok(Self::Number(number as i32));
        }
        let (flags, mode) = (args.get(1).to_int32(vm)?, args.get(2).to_uint32(vm)?);
        Ok(Self::Path(
            path(vm, args.get(0))?,
            OFlag::from_bits_truncate(flags),
            Mode::from_bits_truncate(mode),
        ))
    }

    fn open(&self, access: &Access, syscall: &'static str) -> Outcome<Descriptor> {
        let (path, flags, mode) = match self {
            Self::Number(number) => return Ok(access.descriptors.get(*number, syscall)?),
            Self::Path(path, flags, mode) => (path, *flags, *mode),
        };
        access.using_paths(|permissions| {
            if flags & OFlag::O_ACCMODE != OFlag::O_WRONLY {
                permissions.check_read(path, Links::Follow)?;
            }
            if flags.intersects(OFlag::O_ACCMODE | OFlag::O_CREAT | OFlag::O_TRUNC) {
                permissions.check_write(path, Links::Follow)?;
            }
            refuse_process_memory(permissions, path)?;
            let file = at(nix::fcntl::open(path, flags | OFlag::O_CLOEXEC, mode), "open", path)?;
            Ok(Descriptor::Opened(Arc::new(file)))
        })
    }
}

/// These files would give a script what it has not been granted.
pub fn refuse_process_memory(permissions: &Permissions, path: &Path) -> Outcome<()> {
    let is_memory =
        |real: PathBuf| real.starts_with("/proc") && (real.ends_with("environ") || real.ends_with("mem"));
    if *permissions != Permissions::all() && path.canonicalize().is_ok_and(is_memory) {
        let message = format!("access to \"{}\" is denied; add --allow-all to grant it", path.display());
        return Err(Failure::Coded("ERR_ACCESS_DENIED", message));
    }
    Ok(())
}

fn on_file<T: Output + Send + 'static>(
    vm: &Vm,
    this: Value,
    args: Args,
    syscall: &'static str,
    work: impl FnOnce(Descriptor) -> nix::Result<T> + Send + 'static,
) -> Completion {
    let number = args.get(0).to_int32(vm)?;
    perform(vm, this, move |access| Ok(work(access.descriptors.get(number, syscall)?).during(syscall)?))
}

/// The system allows these changes through a descriptor that is open only for reading.
fn change(
    vm: &Vm,
    this: Value,
    args: Args,
    syscall: &'static str,
    work: impl FnOnce(Descriptor) -> nix::Result<()> + Send + 'static,
) -> Completion {
    let number = args.get(0).to_int32(vm)?;
    perform(vm, this, move |access| {
        let file = access.descriptors.get(number, syscall)?;
        // The link leads to the open file, whatever has become of the path.
        access.permissions.check_write(Path::new(&format!("/proc/self/fd/{number}")), Links::Follow)?;
        Ok(work(file).during(syscall)?)
    })
}

/// Whether another process may have made it non-blocking.
fn is_shared(file: &Descriptor) -> bool {
    matches!(file, Descriptor::Standard(_))
}

fn position(value: Value) -> Option<i64> {
    value.as_number().filter(|&position| position >= 0.0).map(|position| position as i64)
}

fn read_some(file: &Descriptor, buffer: &mut [u8], position: Option<i64>) -> nix::Result<usize> {
    patiently(file, is_shared(file), PollFlags::POLLIN, || match position {
        Some(position) => uio::pread(file, buffer, position),
        None => unistd::read(file, buffer),
    })
}

/// `(descriptor, view, position)`. It gives at most as many bytes as the view has, and leaves that unchanged.
fn read(vm: &Vm, this: Value, args: Args) -> Completion {
    let (length, position) = (ByteView::of(vm, args.get(1))?.len(), position(args.get(2)));
    on_file(vm, this, args, "read", move |file| {
        let mut bytes = vec![0; length];
        let count = read_some(&file, &mut bytes, position)?;
        bytes.truncate(count);
        Ok(Octets(bytes))
    })
}

fn write(vm: &Vm, this: Value, args: Args) -> Completion {
    let (bytes, position) = (bytes_or_utf8(vm, args.get(1))?, position(args.get(2)));
    on_file(vm, this, args, "write", move |file| write_all(&file, is_shared(&file), &bytes, position))
}

impl io::Read for Descriptor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(read_some(self, buffer, None)?)
    }
}

/// With a fourth argument that is true, it gives text.
fn read_file(vm: &Vm, this: Value, args: Args) -> Completion {
    let target = Target::parse(vm, args)?;
    let read = move |access: &Access| {
        let file = target.open(access, "fstat")?;
        let size = stat::fstat(&file).during("fstat")?.st_size as usize;
        let mut bytes = Vec::new();
        if size <= access.room {
            bytes.reserve_exact(size);
            io::Read::read_to_end(&mut io::Read::take(file, access.room as u64 + 1), &mut bytes)
                .during("read")?;
        }
        if size.max(bytes.len()) > access.room {
            let message =
                format!("The file is larger than the {} bytes that can be read at once", access.room);
            return Err(Failure::Coded("ERR_FS_FILE_TOO_LARGE", message));
        }
        Ok(bytes)
    };
    if !args.get(3).to_boolean() {
        return perform(vm, this, move |access| read(access).map(Octets));
    }
    let decode =
        |bytes| String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
    perform(vm, this, move |access| read(access).map(decode))
}

/// The fourth argument is the data, and the fifth says whether to flush it.
fn write_file(vm: &Vm, this: Value, args: Args) -> Completion {
    let (target, bytes, flushes) =
        (Target::parse(vm, args)?, bytes_or_utf8(vm, args.get(3))?, args.get(4).to_boolean());
    perform(vm, this, move |access| {
        let file = target.open(access, "write")?;
        let written = write_all(&file, is_shared(&file), &bytes, None);
        written
            .and_then(|count| if count < bytes.len() { Err(Errno::EAGAIN) } else { Ok(()) })
            .during("write")?;
        flushes.then(|| unistd::fsync(&file)).transpose().during("fsync")?;
        Ok(())
    })
}
