//! A body that is being sent. A script's write waits while the peer is behind.

use std::cell::{Cell, RefCell};
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use gbc_core::*;
use gbc_host::bytes::ByteView;
use gbc_host::task;
use hyper::body::{Body, Frame, SizeHint};
use tokio::sync::mpsc::error::TrySendError;
use tokio::sync::{mpsc, oneshot};

use crate::encoding::utf8;

/// A connection copies each frame to its buffer, which this keeps small.
const MAX_FRAME: usize = 128 << 10;
const QUEUED_CHUNKS: usize = 4;

/// A channel that closes before its last chunk is a failure.
struct Chunk {
    bytes: Bytes,
    is_last: bool,
}

struct Stream {
    chunks: mpsc::Receiver<Chunk>,
    completion: oneshot::Sender<()>,
}

#[derive(Default)]
pub struct Outgoing {
    ready: Bytes,
    stream: Option<Box<Stream>>,
}

impl From<Bytes> for Outgoing {
    fn from(ready: Bytes) -> Self {
        Self { ready, stream: None }
    }
}

impl Outgoing {
    /// From undefined, a string, bytes or an outbox.
    pub fn of(vm: &Vm, value: Value) -> Completion<Self> {
        match value.data::<Outbox>() {
            Some(outbox) => Ok(Self { ready: Bytes::new(), stream: outbox.stream.take() }),
            None => Ok(bytes_of(vm, value)?.unwrap_or_default().into()),
        }
    }

    pub fn is_streamed(&self) -> bool {
        self.stream.is_some()
    }

    /// Holds `source`, the outbox that this came from, to a `Content-Length`. hyper would cut a longer body
    /// short in silence, and drops one of the right length without waiting for its end.
    pub fn promise_length(&mut self, source: Value, length: u64) {
        source.data::<Outbox>().inspect(|outbox| outbox.owed.set(Some(length)));
        if length == 0 {
            self.complete();
        }
    }

    fn complete(&mut self) {
        if let Some(stream) = self.stream.take() {
            let _ = stream.completion.send(());
        }
    }
}

impl Body for Outgoing {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        while self.ready.is_empty() {
            let Some(stream) = &mut self.stream else { return Poll::Ready(None) };
            let Some(Chunk { bytes, is_last }) = ready!(stream.chunks.poll_recv(context)) else {
                return Poll::Ready(Some(Err(io::Error::other("the body's stream failed"))));
            };
            self.ready = bytes;
            if is_last {
                self.complete();
            }
        }
        let length = self.ready.len().min(MAX_FRAME);
        Poll::Ready(Some(Ok(Frame::data(self.ready.split_to(length)))))
    }

    fn is_end_stream(&self) -> bool {
        self.ready.is_empty() && !self.is_streamed()
    }

    fn size_hint(&self) -> SizeHint {
        if self.is_streamed() { SizeHint::new() } else { SizeHint::with_exact(self.ready.len() as u64) }
    }
}

struct Outbox {
    sender: RefCell<Option<mpsc::Sender<Chunk>>>,
    /// Until a message takes it.
    stream: Cell<Option<Box<Stream>>>,
    completion: Cell<Option<oneshot::Receiver<()>>>,
    /// What is left of the length that was promised, if one was.
    owed: Cell<Option<u64>>,
}
untraced!(Outbox);
impl ObjectData for Outbox {}

impl Outbox {
    /// Counts bytes, or the end. There is nothing to send once the promised length has been reached.
    fn chunk(&self, bytes: Option<Bytes>) -> Result<Option<Chunk>, &'static str> {
        let (is_end, bytes) = (bytes.is_none(), bytes.unwrap_or_default());
        let Some(owed) = self.owed.get() else { return Ok(Some(Chunk { bytes, is_last: is_end })) };
        let left =
            owed.checked_sub(bytes.len() as u64).ok_or("The body is longer than its Content-Length")?;
        if is_end && left > 0 {
            return Err("The body is shorter than its Content-Length");
        }
        self.owed.set(Some(left));
        Ok((owed > 0).then_some(Chunk { bytes, is_last: left == 0 }))
    }
}

fn bytes_of(vm: &Vm, value: Value) -> Completion<Option<Bytes>> {
    Ok(match value.as_string() {
        Some(text) => Some(utf8(text).into()),
        None if value.is_undefined() => None,
        None => Some(ByteView::of(vm, value)?.to_vec().into()),
    })
}

fn outbox(vm: &Vm, args: Args) -> Completion<Data<Outbox>> {
    args.get(0).data().ok_or_else(|| vm.not_a("body", args.get(0)))
}

pub fn create(vm: &Vm, _: Value, _: Args) -> Completion {
    let ((sender, chunks), (completion, completed)) = (mpsc::channel(QUEUED_CHUNKS), oneshot::channel());
    let stream = Some(Box::new(Stream { chunks, completion })).into();
    let outbox =
        Outbox { sender: Some(sender).into(), stream, completion: Some(completed).into(), owed: None.into() };
    Ok(vm.new_exotic(None, Kind::Data, outbox).into())
}

/// `(outbox, chunk)`, with no chunk for the end. It gives or promises whether the peer is still there.
pub fn write(vm: &Vm, _: Value, args: Args) -> Completion {
    let (outbox, bytes) = (outbox(vm, args)?, bytes_of(vm, args.get(1))?);
    let Some(sender) = outbox.sender.borrow().clone() else { return Ok(false.into()) };
    let Some(chunk) = outbox.chunk(bytes).map_err(|problem| vm.type_error(problem))? else {
        return Ok(true.into());
    };
    match sender.try_send(chunk) {
        Err(TrySendError::Full(chunk)) => {
            task::spawn(vm, async move { sender.send(chunk).await.is_ok() }, |_, is_sent| Ok(is_sent.into()))
        }
        result => Ok(result.is_ok().into()),
    }
}

pub fn close(vm: &Vm, _: Value, args: Args) -> Completion {
    outbox(vm, args)?.sender.take();
    Ok(Value::UNDEFINED)
}

/// A promise of whether the body had been sent to its end when the connection let go of it.
pub fn when_dropped(vm: &Vm, _: Value, args: Args) -> Completion {
    let completion = outbox(vm, args)?.completion.take().ok_or_else(|| vm.not_a("new body", args.get(0)))?;
    task::spawn(vm, completion, |_, result| Ok(result.is_ok().into()))
}
