//! Changes to files, from inotify.

use std::ffi::OsString;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::task::{Poll, ready};

use gbc_core::members::*;
use gbc_core::*;
use gbc_host::event_loop::EventLoop;
use gbc_host::permissions::{Links, Permissions};
use nix::sys::inotify::{AddWatchFlags, InitFlags, Inotify, InotifyEvent, WatchDescriptor};
use rustc_hash::FxHashMap;
use tokio::net::unix::pipe::Receiver;

use super::at;
use crate::convert::{During, Outcome, Output, path};
use crate::handle::{Handle, Opened};

pub static MEMBERS: &[Member] = &[
    method("newWatcher", 0, |vm, _, _| {
        let event_loop = EventLoop::of(vm);
        let _entered = event_loop.runtime(vm)?.enter();
        Watcher::new().map(Opened).during("watch").into_value(vm)
    }),
    method("addWatch", 2, |vm, _, args| {
        add(&Handle::of(vm, args)?, &Permissions::of(vm), &path(vm, args.get(1))?).into_value(vm)
    }),
    method("nextChanges", 2, next_changes),
];

const CHANGES: AddWatchFlags = AddWatchFlags::IN_MODIFY.union(AddWatchFlags::IN_ATTRIB);
const RENAMES: AddWatchFlags = AddWatchFlags::IN_CREATE
    .union(AddWatchFlags::IN_DELETE)
    .union(AddWatchFlags::IN_DELETE_SELF)
    .union(AddWatchFlags::IN_MOVE)
    .union(AddWatchFlags::IN_MOVE_SELF);

struct Watcher {
    events: Inotify,
    /// The same descriptor, as the runtime watches it.
    readiness: Receiver,
    numbers: FxHashMap<WatchDescriptor, usize>,
}

impl Watcher {
    fn new() -> io::Result<Self> {
        let events = Inotify::init(InitFlags::IN_NONBLOCK | InitFlags::IN_CLOEXEC)?;
        let readiness = Receiver::from_owned_fd_unchecked(events.as_fd().try_clone_to_owned()?)?;
        Ok(Self { events, readiness, numbers: FxHashMap::default() })
    }

    fn add(&mut self, path: &Path) -> nix::Result<usize> {
        let (watch, next) = (self.events.add_watch(path, CHANGES | RENAMES)?, self.numbers.len());
        Ok(*self.numbers.entry(watch).or_insert(next))
    }

    /// The number of the watch, the kind of change, the name within a directory, and whether that is a
    /// directory.
    fn describe(&self, event: InotifyEvent) -> Option<(usize, &'static str, Option<OsString>, bool)> {
        let number = *self.numbers.get(&event.wd).filter(|_| event.mask.intersects(CHANGES | RENAMES))?;
        let kind = if event.mask.intersects(RENAMES) { "rename" } else { "change" };
        Some((number, kind, event.name, event.mask.contains(AddWatchFlags::IN_ISDIR)))
    }

    fn read(&self) -> io::Result<Vec<impl Output + use<>>> {
        Ok(self.events.read_events()?.into_iter().filter_map(|event| self.describe(event)).collect())
    }
}

/// Gives the number that the path's changes will have.
fn add(handle: &Handle, permissions: &Permissions, path: &Path) -> Outcome<usize> {
    permissions.check_read(path, Links::Follow)?;
    at(handle.with(|watcher: &mut Watcher| watcher.add(path)).during("watch")?, "watch", path)
}

fn next_changes(vm: &Vm, _: Value, args: Args) -> Completion {
    let handle = Handle::of(vm, args)?;
    handle.input.clone().start(vm, args.get(1), async move {
        let events = handle.wait(|watcher: &mut Watcher, context| {
            loop {
                ready!(watcher.readiness.poll_read_ready(context))?;
                match watcher.readiness.try_io(|| watcher.read()) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    result => return Poll::Ready(result),
                }
            }
        });
        events.await.during("watch")
    })
}
