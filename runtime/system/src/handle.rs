//! `native:handle`: something that a program waits on, such as a socket, a listener or a child.
//!
//! Operations take a callback, which gets an error or else `null` and the result. Closing cancels them.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::io;
use std::os::fd::BorrowedFd;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker, ready};

use gbc_core::members::*;
use gbc_core::*;
use gbc_host::Root;
use gbc_host::bytes::bytes_or_utf8;
use gbc_host::event_loop::{EventLoop, Hold};
use nix::errno::Errno;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::task::AbortHandle;

use crate::convert::{During, Octets, Output};

const READ_SIZE: usize = 64 << 10;

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("read", 2, read),
    method("write", 3, write),
    method("shutdown", 2, shutdown),
    method("stopReading", 1, |vm, _, args| change(vm, args, |handle| handle.input.cancel())),
    method("setReferenced", 2, |vm, _, args| {
        change(vm, args, |handle| handle.input.set_referenced(args.get(1).to_boolean()))
    }),
    method("close", 1, |vm, _, args| change(vm, args, Handle::close)),
]]);

pub trait Transport: AsyncRead + AsyncWrite + Unpin {
    fn socket(&self) -> Option<BorrowedFd<'_>>;
}

pub type Stream = Box<dyn Transport>;

/// One wait at a time.
pub struct Operation {
    hold: Hold,
    is_referenced: Cell<bool>,
    task: RefCell<Option<AbortHandle>>,
}

impl Operation {
    fn new(vm: &Vm) -> Rc<Self> {
        let hold = EventLoop::of(vm).hold();
        hold.set(false);
        Rc::new(Self { hold, is_referenced: true.into(), task: RefCell::default() })
    }

    pub fn start(
        self: &Rc<Self>,
        vm: &Vm,
        callback: Value,
        future: impl Future<Output: Output> + 'static,
    ) -> Completion {
        self.cancel();
        let (operation, event_loop, callback) = (self.clone(), EventLoop::of(vm), Root::new(vm, callback));
        let context = Root::new(vm, vm.async_context.get());
        let task = event_loop.clone().spawn(vm, async move {
            let output = future.await;
            event_loop.resumed().await;
            operation.task.take();
            operation.hold.set(false);
            event_loop.call(|vm| {
                vm.async_context.set(context.get(vm));
                let outcome = vm.outcome(output.into_value(vm))?;
                let arguments =
                    outcome.map_or_else(|error| [error, Value::UNDEFINED], |it| [Value::NULL, it]);
                vm.call(callback.get(vm), Value::UNDEFINED, &arguments).map(drop)
            });
        })?;
        self.task.replace(Some(task));
        self.hold.set(self.is_referenced.get());
        Ok(Value::UNDEFINED)
    }

    pub fn cancel(&self) {
        self.task.take().inspect(AbortHandle::abort);
        self.hold.set(false);
    }

    fn set_referenced(&self, is_referenced: bool) {
        self.is_referenced.set(is_referenced);
        self.hold.set(is_referenced && self.task.borrow().is_some());
    }
}

pub struct State {
    /// Absent once it is closed, and while it connects.
    pub resource: RefCell<Option<Box<dyn Any>>>,
    pub input: Rc<Operation>,
    pub output: Rc<Operation>,
}

#[derive(Clone)]
pub struct Handle(Rc<State>);
untraced!(Handle);
impl ObjectData for Handle {}

impl std::ops::Deref for Handle {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

/// Becomes a new handle.
pub struct Opened<T>(pub T);

impl<T: 'static> Output for Opened<T> {
    fn into_value(self, vm: &Vm) -> Completion {
        let resource = RefCell::new(Some(Box::new(self.0) as _));
        let handle =
            Handle(Rc::new(State { resource, input: Operation::new(vm), output: Operation::new(vm) }));
        Ok(vm.new_exotic(None, Kind::Data, handle).into())
    }
}

impl Handle {
    /// The first argument.
    pub fn of(vm: &Vm, args: Args) -> Completion<Self> {
        Ok(Self::clone(&*args.get(0).data::<Self>().ok_or_else(|| vm.not_a("handle", args.get(0)))?))
    }

    /// Fails if it is closed or holds something else.
    pub fn with<R: 'static, T>(&self, body: impl FnOnce(&mut R) -> T) -> io::Result<T> {
        let mut resource = self.resource.borrow_mut();
        resource.as_mut().and_then(|it| it.downcast_mut()).map(body).ok_or(Errno::EBADF.into())
    }

    /// Borrows the resource only while it is polled, so that it can be closed in between.
    pub async fn wait<R: 'static, T>(
        &self,
        mut poll: impl FnMut(&mut R, &mut Context) -> Poll<io::Result<T>>,
    ) -> io::Result<T> {
        poll_fn(|context| self.with(|resource| poll(resource, context))?).await
    }

    pub fn put<R: 'static>(&self, resource: R) {
        self.resource.replace(Some(Box::new(resource)));
    }

    /// Cancels what is under way, and gives up the resource.
    pub fn take<R: 'static>(&self) -> io::Result<R> {
        self.input.cancel();
        self.output.cancel();
        self.resource.take().and_then(|it| it.downcast().ok()).map(|it| *it).ok_or(Errno::EBADF.into())
    }

    fn close(&self) {
        drop(self.take::<()>());
    }
}

fn change(vm: &Vm, args: Args, action: impl FnOnce(&Handle)) -> Completion {
    action(&Handle::of(vm, args)?);
    Ok(Value::UNDEFINED)
}

/// Gives some bytes, or `null` at the end.
fn read(vm: &Vm, _: Value, args: Args) -> Completion {
    let handle = Handle::of(vm, args)?;
    handle.input.clone().start(vm, args.get(1), async move {
        let poll = |stream: &mut Stream, context: &mut Context| {
            let mut space = [std::mem::MaybeUninit::uninit(); READ_SIZE];
            let mut buffer = ReadBuf::uninit(&mut space);
            match ready!(Pin::new(stream).poll_read(context, &mut buffer)) {
                // Many peers close a TLS connection without saying so first.
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Poll::Ready(Err(error)),
                _ => Poll::Ready(Ok(buffer.filled().to_vec())),
            }
        };
        handle.wait(poll).await.map(|bytes| (!bytes.is_empty()).then_some(Octets(bytes))).during("read")
    })
}

/// `(handle, chunks, callback)`. It gives true, and leaves out the callback, if all could be written at once.
fn write(vm: &Vm, _: Value, args: Args) -> Completion {
    let handle = Handle::of(vm, args)?;
    let mut chunks = crate::convert::list(vm, args.get(1), bytes_or_utf8)?;
    let bytes = if chunks.len() == 1 { chunks.remove(0) } else { chunks.concat() };
    let mut written = 0;
    let mut poll = move |stream: &mut Stream, context: &mut Context| {
        while written < bytes.len() {
            match ready!(Pin::new(&mut *stream).poll_write(context, &bytes[written..]))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                count => written += count,
            }
        }
        Pin::new(stream).poll_flush(context)
    };
    match handle.with(|stream| poll(stream, &mut Context::from_waker(Waker::noop()))) {
        Ok(Poll::Pending) => handle
            .output
            .clone()
            .start(vm, args.get(2), async move { handle.wait(poll).await.during("write") }),
        Ok(Poll::Ready(Ok(()))) => Ok(Value::TRUE),
        Ok(Poll::Ready(Err(error))) | Err(error) => Err::<(), _>(error).during("write").into_value(vm),
    }
}

fn shutdown(vm: &Vm, _: Value, args: Args) -> Completion {
    let handle = Handle::of(vm, args)?;
    handle.output.clone().start(vm, args.get(1), async move {
        // If the peer has gone, there is nothing left to end.
        let _ = handle.wait(|stream: &mut Stream, context| Pin::new(stream).poll_shutdown(context)).await;
    })
}
