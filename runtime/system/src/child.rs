//! `native:child`

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::pin::pin;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use gbc_core::members::*;
use gbc_core::*;
use gbc_host::bytes::bytes_or_utf8;
use gbc_host::errors::SystemError;
use gbc_host::event_loop::EventLoop;
use gbc_host::permissions::{Grant, Permissions, find_program};
use nix::errno::Errno;
use nix::poll::{PollFd, PollFlags};

use crate::convert::{During, Failure, Octets, Outcome, Output, field, list, optional, path, text};
use crate::fs::Descriptors;
use crate::handle::{Handle, Opened, Stream};
use crate::process::send_signal;

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("spawn", 1, spawn),
    method("wait", 2, wait),
    method("kill", 2, kill),
    method("spawnSync", 1, spawn_sync),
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
            Ok((text(vm, field(vm, pair, "0")?)?, optional(vm, field(vm, pair, "1")?, text)?))
        };
        let connection = |vm: &Vm, value: Value| {
            Ok(match value.as_number() {
                Some(descriptor) => Connection::Descriptor(descriptor as i32),
                None if text(vm, value)? == "pipe" => Connection::Pipe,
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

/// A child that the script waits for. It is killed if the script is terminated meanwhile.
struct Awaited {
    child: Child,
    pipes: Pipes,
    input: io::Cursor<Vec<u8>>,
    outputs: [Vec<u8>; 2],
}

impl Drop for Awaited {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Awaited {
    /// Moves what bytes it can, waiting for them no longer than `pause`.
    fn exchange(&mut self, pause: Duration) {
        let wanted = [PollFlags::POLLOUT, PollFlags::POLLIN, PollFlags::POLLIN];
        let open = self
            .pipes
            .iter()
            .zip(wanted)
            .filter_map(|(pipe, flags)| Some(PollFd::new(pipe.as_ref()?.as_fd(), flags)));
        match &mut open.collect::<Vec<_>>()[..] {
            [] => std::thread::sleep(pause),
            open => drop(nix::poll::poll(open, 10u8)),
        }
        let mut buffer = [0; 64 << 10];
        for (index, slot) in self.pipes.iter_mut().enumerate() {
            let Some(pipe) = slot else { continue };
            let moved = if index == 0 {
                let at = self.input.position();
                pipe.write(&self.input.get_ref()[at as usize..])
                    .inspect(|&count| self.input.set_position(at + count as u64))
            } else {
                pipe.read(&mut buffer).inspect(|&count| self.outputs[index - 1].extend(&buffer[..count]))
            };
            let is_temporary = |error: io::Error| {
                matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
            };
            if !moved.map_or_else(is_temporary, |count| count > 0) {
                slot.take().inspect(|pipe| drop(pipe.shutdown(Shutdown::Both)));
            }
        }
    }
}

/// Gives the id, the code and signal, both outputs, and the name of the limit that was hit.
fn spawn_sync(vm: &Vm, _: Value, args: Args) -> Completion {
    let get = |name| field(vm, args.get(0), name);
    let input = io::Cursor::new(optional(vm, get("input")?, bytes_or_utf8)?.unwrap_or_default());
    let timeout =
        get("timeout")?.as_number().filter(|&it| it > 0.0).map(|it| Duration::from_millis(it as u64));
    let (most, signal) = (get("maxBuffer")?.to_number(vm)? as usize, get("killSignal")?.to_int32(vm)?);
    let started = Request::parse(vm, args.get(0))?.command(vm);
    let started = started.and_then(|(mut command, pipes)| Ok((command.spawn().during("spawn")?, pipes)));
    let (child, pipes) = started.map_err(|failure| failure.throw(vm))?;
    let (mut awaited, start) = (Awaited { child, pipes, input, outputs: Default::default() }, Instant::now());
    let (id, mut limit) = (awaited.child.id(), None);
    let status = loop {
        vm.poll()?;
        let size = awaited.outputs.iter().map(Vec::len).sum();
        vm.reserve_memory(size)?;
        let status =
            awaited.child.try_wait().map_err(|error| SystemError::new(error, "waitpid").throw(vm))?;
        let is_late = timeout.is_some_and(|timeout| start.elapsed() >= timeout);
        if limit.is_none() && (is_late || size > most) {
            limit = Some(if is_late { "ETIMEDOUT" } else { "ENOBUFS" });
            awaited.pipes.clear();
            status.is_none().then(|| send_signal(id as i32, signal));
        }
        match status {
            Some(status) if awaited.pipes.iter().skip(1).all(Option::is_none) => break status,
            _ => awaited.exchange((start.elapsed() / 16).min(Duration::from_millis(10))),
        }
    };
    let [output, errors] = std::mem::take(&mut awaited.outputs).map(Octets);
    (id, code_and_signal(status), output, errors, limit).into_value(vm)
}
