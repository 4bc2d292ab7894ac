//! `native:child`

mod sync;

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::pin::pin;
use std::process::{Command, ExitStatus, Stdio};

use gbc_builtins::support::to_text;
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::event_loop::EventLoop;
use gbc_host::permissions::{Grant, Permissions, find_program};
use nix::errno::Errno;

use crate::convert::{During, Failure, Outcome, Output, field, list, optional, path};
use crate::fs::Descriptors;
use crate::handle::{Handle, Opened, Stream};
use crate::process::send_signal;

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("spawn", 1, spawn),
    method("wait", 2, wait),
    method("kill", 2, kill),
    method("spawnSync", 1, sync::spawn_sync),
]]);

/// Our ends of the child's three standard streams, where those are pipes.
type Pipes = Vec<Option<UnixStream>>;

struct Request {
    file: PathBuf,
    /// The first is the name that the program sees for itself.
    arguments: Vec<PathBuf>,
    directory: Option<PathBuf>,
    inherits_environment: bool,
    /// With no value, a variable is removed.
    variables: Vec<(String, Option<String>)>,
    streams: Vec<Connection>,
    is_detached: bool,
    user: Option<u32>,
    group: Option<u32>,
}

enum Connection {
    Pipe,
    Nothing,
    Descriptor(i32),
}

impl Request {
    fn parse(vm: &Vm, options: Value) -> Completion<Self> {
        let get = |name| field(vm, options, name);
        let variable = |vm: &Vm, pair| {
            Ok((to_text(vm, field(vm, pair, "0")?)?, optional(vm, field(vm, pair, "1")?, to_text)?))
        };
        let connection = |vm: &Vm, value: Value| {
            Ok(match value.as_number() {
                Some(descriptor) => Connection::Descriptor(descriptor as i32),
                None if to_text(vm, value)? == "pipe" => Connection::Pipe,
                None => Connection::Nothing,
            })
        };
        Ok(Self {
            file: path(vm, get("file")?)?,
            arguments: list(vm, get("args")?, path)?,
            directory: optional(vm, get("cwd")?, path)?,
            inherits_environment: get("inheritsEnvironment")?.to_boolean(),
            variables: list(vm, get("variables")?, variable)?,
            streams: list(vm, get("stdio")?, connection)?,
            is_detached: get("detached")?.to_boolean(),
            user: get("uid")?.as_number().map(|id| id as u32),
            group: get("gid")?.as_number().map(|id| id as u32),
        })
    }

    /// The executable, if it may be run.
    fn permitted(&self, permissions: &Permissions) -> Outcome<PathBuf> {
        let given =
            self.variables.iter().find(|(name, _)| name == "PATH").and_then(|(_, value)| value.clone());
        let search = given.map(OsString::from).or_else(|| std::env::var_os("PATH"));
        let found =
            find_program(&self.file, search.as_deref(), &self.directory.clone().unwrap_or(".".into()));
        permissions.check_run(&self.file, found.as_deref())?;
        let loads_code = |(name, value): &&(String, Option<String>)| {
            name.starts_with("LD_") && value.is_some() && *value != std::env::var(name).ok()
        };
        if let Some((name, _)) =
            self.variables.iter().find(loads_code).filter(|_| permissions.run != Grant::All)
        {
            let message = format!("setting {name} lets a child run any code; add --allow-run to grant that");
            return Err(Failure::Coded("ERR_ACCESS_DENIED", message));
        }
        Ok(found.ok_or(Errno::ENOENT).during("spawn")?)
    }

    fn command(self, vm: &Vm) -> Outcome<(Command, Pipes)> {
        let mut command = Command::new(self.permitted(&Permissions::of(vm))?);
        let mut arguments = self.arguments.into_iter();
        command.arg0(arguments.next().unwrap_or(self.file)).args(arguments);
        self.directory.map(|directory| command.current_dir(directory));
        self.user.map(|user| command.uid(user));
        self.group.map(|group| command.gid(group));
        self.is_detached.then(|| command.process_group(0));
        (!self.inherits_environment).then(|| command.env_clear());
        for (name, value) in self.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let mut pipes = Vec::new();
        let setters = [Command::stdin::<Stdio>, Command::stdout, Command::stderr];
        for (connection, set) in self.streams.into_iter().zip(setters) {
            let (ours, theirs) = match connection {
                Connection::Nothing => (None, Stdio::null()),
                Connection::Descriptor(number) => {
                    let file = Descriptors::of(vm).get(number, "spawn")?;
                    (None, file.as_fd().try_clone_to_owned().during("spawn")?.into())
                }
                Connection::Pipe => {
                    let (ours, theirs) = UnixStream::pair().during("spawn")?;
                    ours.set_nonblocking(true).during("spawn")?;
                    (Some(ours), OwnedFd::from(theirs).into())
                }
            };
            set(&mut command, theirs);
            pipes.push(ours);
        }
        Ok((command, pipes))
    }
}

fn code_and_signal(status: ExitStatus) -> (Option<i32>, Option<i32>) {
    (status.code(), status.signal())
}

/// Gives the child's handle, its id, and the handles of its pipes.
fn spawn(vm: &Vm, _: Value, args: Args) -> Completion {
    let (request, event_loop) = (Request::parse(vm, args.get(0))?, EventLoop::of(vm));
    let _entered = event_loop.runtime(vm)?.enter();
    let open = |pipe| tokio::net::UnixStream::from_std(pipe).map(|pipe| Opened::<Stream>(Box::new(pipe)));
    let started = request.command(vm).and_then(|(command, pipes)| {
        let pipes: io::Result<Vec<_>> = pipes.into_iter().map(|pipe| pipe.map(open).transpose()).collect();
        let pipes = pipes.during("spawn")?;
        let child = tokio::process::Command::from(command).spawn().during("spawn")?;
        Ok((child.id(), Opened(child), pipes))
    });
    started.into_value(vm)
}

fn wait(vm: &Vm, _: Value, args: Args) -> Completion {
    let handle = Handle::of(vm, args)?;
    handle.input.clone().start(vm, args.get(1), async move {
        let status =
            handle.wait(|child: &mut tokio::process::Child, context| pin!(child.wait()).poll(context));
        status.await.map(code_and_signal).during("waitpid")
    })
}

/// False if the child has ended, and its id may be another's.
fn kill(vm: &Vm, _: Value, args: Args) -> Completion {
    let signal = args.get(1).to_int32(vm)?;
    let id = Handle::of(vm, args)?.with(|child: &mut tokio::process::Child| child.id()).unwrap_or(None);
    id.map_or(Ok(false), |id| send_signal(id as i32, signal).map(|()| true)).into_value(vm)
}
