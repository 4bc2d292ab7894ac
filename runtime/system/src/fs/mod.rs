//! `native:fs`. Each function blocks, unless its receiver is `true`: then it works on the pool and gives a
//! promise.

mod files;
mod paths;
mod watch;

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError, RwLock};

use gbc_core::*;
use gbc_host::errors::SystemError;
use gbc_host::permissions::{Grant, Permissions};
use gbc_host::task::spawn_blocking;
use nix::errno::Errno;
use nix::sys::stat::FileStat;
use nix::sys::time::TimeSpec;
use rustc_hash::FxHashMap;

use crate::convert::{During, Outcome, Output};

pub static BINDING: Blueprint = Blueprint::object(&[files::MEMBERS, paths::MEMBERS, watch::MEMBERS]);

#[derive(Clone)]
pub enum Descriptor {
    Standard(&'static (dyn AsFd + Sync)),
    Opened(Arc<OwnedFd>),
}

impl AsFd for Descriptor {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match self {
            Self::Standard(stream) => stream.as_fd(),
            Self::Opened(file) => file.as_fd(),
        }
    }
}

/// The descriptors that a script may use: the standard three, and those that it has opened.
#[derive(Clone, Default)]
pub struct Descriptors(Arc<Mutex<FxHashMap<i32, Descriptor>>>);
untraced!(Descriptors);

impl Descriptors {
    pub fn of(vm: &Vm) -> Self {
        Self::clone(&vm.extension::<Self>())
    }

    fn table(&self) -> MutexGuard<'_, FxHashMap<i32, Descriptor>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self, number: i32, syscall: &'static str) -> Result<Descriptor, SystemError> {
        static STANDARD: LazyLock<[Box<dyn AsFd + Send + Sync>; 3]> = LazyLock::new(|| {
            [Box::new(std::io::stdin()), Box::new(std::io::stdout()), Box::new(std::io::stderr())]
        });
        let standard = STANDARD.get(number as usize).map(|stream| Descriptor::Standard(&**stream));
        standard.or_else(|| self.table().get(&number).cloned()).ok_or(Errno::EBADF).during(syscall)
    }

    fn add(&self, file: Descriptor) -> i32 {
        let number = file.as_fd().as_raw_fd();
        self.table().insert(number, file);
        number
    }
}

/// What an operation needs of its engine, on any thread.
struct Access {
    permissions: Arc<Permissions>,
    descriptors: Descriptors,
    /// The most bytes that one read may gather.
    room: usize,
}

/// Keeps one operation of a script from changing where a path leads while another has checked it but not used
/// it.
static PATHS: RwLock<()> = RwLock::new(());

impl Access {
    fn is_confined(&self) -> bool {
        self.permissions.read != Grant::All || self.permissions.write != Grant::All
    }

    fn using_paths<T>(&self, body: impl FnOnce(&Permissions) -> Outcome<T>) -> Outcome<T> {
        let _shared = self.is_confined().then(|| PATHS.read());
        body(&self.permissions)
    }

    fn moving_paths<T>(&self, body: impl FnOnce(&Permissions) -> Outcome<T>) -> Outcome<T> {
        let _exclusive = self.is_confined().then(|| PATHS.write());
        body(&self.permissions)
    }
}

fn perform<T: Output + Send + 'static>(
    vm: &Vm,
    this: Value,
    work: impl FnOnce(&Access) -> Outcome<T> + Send + 'static,
) -> Completion {
    let room = vm.limit().min(i32::MAX as usize);
    let access = Access { permissions: Permissions::of(vm), descriptors: Descriptors::of(vm), room };
    if this == Value::TRUE {
        spawn_blocking(vm, move || work(&access), |vm, outcome| outcome.into_value(vm))
    } else {
        work(&access).into_value(vm)
    }
}

fn at<T>(result: Result<T, impl Into<std::io::Error>>, syscall: &'static str, path: &Path) -> Outcome<T> {
    Ok(result.during(syscall).map_err(|error| error.path(path))?)
}

/// The fields of `fs.Stats` in their order, and then each time as seconds and nanoseconds.
fn stat_fields(it: FileStat) -> Vec<f64> {
    let (identity, size) = ([it.st_dev as f64, it.st_mode.into(), it.st_nlink as f64], it.st_size as f64);
    let rest =
        [it.st_uid.into(), it.st_gid.into(), it.st_rdev as f64, it.st_blksize as f64, it.st_ino as f64, size];
    let times = [it.st_atime, it.st_atime_nsec, it.st_mtime, it.st_mtime_nsec, it.st_ctime, it.st_ctime_nsec];
    identity.into_iter().chain(rest).chain([it.st_blocks as f64]).chain(times.map(|it| it as f64)).collect()
}

/// The arguments at 1 and 2, in seconds.
fn times(vm: &Vm, args: Args) -> Completion<[TimeSpec; 2]> {
    let time = |seconds: f64| {
        let microseconds = ((seconds - seconds.floor()) * 1e6).round().min(999_999.0);
        TimeSpec::new(seconds.floor() as i64, microseconds as i64 * 1000)
    };
    Ok([time(args.get(1).to_number(vm)?), time(args.get(2).to_number(vm)?)])
}

/// The arguments at 1 and 2. A negative id is left as it is.
fn owners(args: Args) -> [Option<u32>; 2] {
    [1, 2].map(|index| args.get(index).as_number().filter(|&id| id >= 0.0).map(|id| id as u32))
}
