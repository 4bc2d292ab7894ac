//! A body that is arriving. Nothing is read from the peer until a script asks.

use std::cell::Cell;
use std::error::Error;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::{Either, select};
use gbc_core::*;
use gbc_host::task;
use hyper::body::{Body, Incoming};
use tokio::sync::Notify;

use crate::encoding::new_bytes;

pub type Failure = Box<dyn Error + Send + Sync>;

#[derive(Default)]
pub struct Inbox {
    /// Absent during a read, and before the head of a response has come.
    pub body: Cell<Option<Incoming>>,
    /// The most bytes, and the longest wait for a chunk.
    limits: Option<(u64, Duration)>,
    received: Cell<u64>,
    is_read: Cell<bool>,
    has_ended: Cell<bool>,
    cancellation: Notify,
}

pub async fn next_chunk(body: &mut Incoming) -> hyper::Result<Option<Bytes>> {
    while let Some(frame) = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await {
        if let Ok(chunk) = frame?.into_data() {
            return Ok(Some(chunk));
        }
    }
    Ok(None)
}

impl Inbox {
    pub fn limited(body: Incoming, size: u64, patience: Duration) -> Self {
        Self { body: Some(body).into(), limits: Some((size, patience)), ..Self::default() }
    }

    pub fn is_too_large(&self) -> bool {
        self.limits.is_some_and(|(size, _)| self.received.get() > size)
    }

    pub fn is_partly_read(&self) -> bool {
        self.is_read.get() && !self.has_ended.get()
    }

    /// Lets the connection go on without waiting for the collector.
    pub fn discard_if_unread(&self) {
        if !self.is_read.get() {
            self.body.take();
        }
    }

    pub async fn unless_cancelled<T>(
        &self,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        match select(pin!(self.cancellation.notified()), pin!(work)).await {
            Either::Left(_) => Err("the transfer was cancelled".into()),
            Either::Right((result, _)) => result,
        }
    }

    async fn next(&self) -> Result<Option<Bytes>, Failure> {
        let mut body = self.body.take().ok_or("the body is no longer available")?;
        let chunk = match self.limits {
            Some((_, patience)) => tokio::time::timeout(patience, next_chunk(&mut body)).await??,
            None => next_chunk(&mut body).await?,
        };
        self.received.update(|count| count + chunk.as_ref().map_or(0, Bytes::len) as u64);
        if self.is_too_large() {
            return Err("the body is larger than the limit".into());
        }
        self.has_ended.set(chunk.is_none());
        self.body.set(chunk.is_some().then_some(body));
        Ok(chunk)
    }
}

struct Handle(Rc<Inbox>);
untraced!(Handle);
impl ObjectData for Handle {}

pub fn wrap(vm: &Vm, inbox: Rc<Inbox>) -> Value {
    vm.new_exotic(None, Kind::Data, Handle(inbox)).into()
}

pub fn unwrap(vm: &Vm, value: Value) -> Completion<Rc<Inbox>> {
    value.data::<Handle>().map(|handle| handle.0.clone()).ok_or_else(|| vm.not_a("body", value))
}

/// A promise of the next chunk, or of undefined at the end.
pub fn read(vm: &Vm, _: Value, args: Args) -> Completion {
    let inbox = unwrap(vm, args.get(0))?;
    inbox.is_read.set(true);
    task::spawn(vm, async move { inbox.unless_cancelled(inbox.next()).await }, |vm, chunk| {
        let chunk = chunk.map_err(|error| vm.error(ErrorKind::Error, &error))?;
        chunk.map_or(Ok(Value::UNDEFINED), |chunk| new_bytes(vm, &chunk))
    })
}

pub fn cancel(vm: &Vm, _: Value, args: Args) -> Completion {
    let inbox = unwrap(vm, args.get(0))?;
    inbox.body.take();
    inbox.cancellation.notify_one();
    Ok(Value::UNDEFINED)
}
