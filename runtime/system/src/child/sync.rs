//! Running a child while the script waits.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::AsFd;
use std::process::Child;
use std::time::{Duration, Instant};

use gbc_core::*;
use gbc_host::bytes::bytes_or_utf8;
use gbc_host::errors::SystemError;
use nix::poll::{PollFd, PollFlags};

use super::{Pipes, Request, code_and_signal};
use crate::convert::{During, Octets, Output, field, optional};
use crate::process::send_signal;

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
pub fn spawn_sync(vm: &Vm, _: Value, args: Args) -> Completion {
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
