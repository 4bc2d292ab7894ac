//! `native:terminal`: standard input, and what is known of a terminal.

use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, BorrowedFd};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use gbc_core::members::*;
use gbc_core::*;
use gbc_host::event_loop::EventLoop;
use nix::poll::{PollFd, PollFlags, PollTimeout};
use nix::sys::termios::{self, OutputFlags, SetArg, Termios};
use tokio::io::{AsyncRead, Join, ReadBuf, Sink};
use tokio::net::unix::pipe::Receiver;

use crate::convert::{During, Output};
use crate::fs::Descriptors;
use crate::handle::{Opened, Stream, Transport};

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("isTerminal", 1, |vm, _, args| {
        let file = Descriptors::of(vm).get(args.get(0).to_int32(vm)?, "ioctl");
        Ok(file.is_ok_and(|file| file.as_fd().is_terminal()).into())
    }),
    method("size", 1, |vm, _, args| {
        let file = Descriptors::of(vm).get(args.get(0).to_int32(vm)?, "ioctl").ok();
        let size = file.and_then(terminal_size::terminal_size_of);
        size.map(|(columns, rows)| (u32::from(columns.0), u32::from(rows.0))).into_value(vm)
    }),
    method("setRawMode", 1, |vm, _, args| {
        set_raw_mode(vm, args.get(0).to_boolean()).during("setRawMode").into_value(vm)
    }),
    method("openInput", 0, open_input),
]]);

/// The terminal's settings from before raw mode.
#[derive(Default)]
struct Cooked(std::cell::RefCell<Option<Termios>>);
untraced!(Cooked);

fn set_raw_mode(vm: &Vm, is_raw: bool) -> nix::Result<()> {
    let cooked = vm.extension::<Cooked>();
    if !is_raw && cooked.0.borrow().is_none() {
        return Ok(());
    }
    let mut settings = cooked.0.take().map_or_else(|| termios::tcgetattr(io::stdin()), Ok)?;
    cooked.0.replace(Some(settings.clone()));
    if is_raw {
        termios::cfmakeraw(&mut settings);
        settings.output_flags |= OutputFlags::OPOST | OutputFlags::ONLCR;
    }
    termios::tcsetattr(io::stdin(), SetArg::TCSADRAIN, &settings)
}

/// It stays in blocking mode, since other processes share it. A regular file cannot be watched, and need not
/// be.
struct Input(Option<Receiver>);

impl AsyncRead for Input {
    fn poll_read(self: Pin<&mut Self>, context: &mut Context, buffer: &mut ReadBuf) -> Poll<io::Result<()>> {
        let input = io::stdin();
        while let Some(watched) = &self.0 {
            ready!(watched.poll_read_ready(context))?;
            if nix::poll::poll(&mut [PollFd::new(input.as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO)? > 0 {
                break;
            }
            // This is how the runtime is told that the readiness is stale.
            let _ = watched.try_io(|| Err::<(), _>(io::ErrorKind::WouldBlock.into()));
        }
        let count = nix::unistd::read(input, buffer.initialize_unfilled())?;
        buffer.advance(count);
        Poll::Ready(Ok(()))
    }
}

impl Transport for Join<Input, Sink> {
    fn socket(&self) -> Option<BorrowedFd<'_>> {
        None
    }
}

fn open_input(vm: &Vm, _: Value, _: Args) -> Completion {
    let event_loop = EventLoop::of(vm);
    let _entered = event_loop.runtime(vm)?.enter();
    let input =
        Input(io::stdin().as_fd().try_clone_to_owned().and_then(Receiver::from_owned_fd_unchecked).ok());
    Opened::<Stream>(Box::new(tokio::io::join(input, tokio::io::sink()))).into_value(vm)
}
