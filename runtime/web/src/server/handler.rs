//! The crossing between a connection and the VM.
//!
//! A request is one call of a script's function, `(id, method, head, content)`. The script answers through
//! [`respond`], at once or later.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use gbc_core::*;
use gbc_host::Root;
use gbc_host::event_loop::{EventLoop, Hold};
use hyper::body::Body;
use hyper::ext::ReasonPhrase;
use hyper::header::{CONTENT_LENGTH, CONTENT_TYPE};
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, Response, StatusCode};
use rustc_hash::FxHashMap;

use super::connection::{Connection, Phase};
use crate::encoding::new_bytes;
use crate::http::headers;
use crate::http::inbox::{self, Inbox};
use crate::http::outbox::Outgoing;

pub enum Content {
    Absent,
    Whole(Vec<u8>),
    Arriving(Rc<Inbox>),
}

/// A request that has been dispatched, and whose response has not been collected.
struct Slot {
    /// It is made with the request's emptied header map, which saves allocating one.
    response: Response<Outgoing>,
    is_head: bool,
    is_answered: bool,
    waker: Option<Waker>,
}

#[derive(Default)]
struct Slots(Rc<RefCell<FxHashMap<i32, Slot>>>);
untraced!(Slots);

/// A VM's function for requests. It keeps the VM's program alive.
pub struct Handler {
    event_loop: Rc<EventLoop>,
    function: Root,
    slots: Rc<RefCell<FxHashMap<i32, Slot>>>,
    last_id: Cell<i32>,
    head: RefCell<Vec<u8>>,
    is_working: Cell<bool>,
    _hold: Hold,
}

impl Handler {
    pub fn new(vm: &Vm, function: Value) -> Self {
        let event_loop = EventLoop::of(vm);
        Self {
            _hold: event_loop.hold(),
            event_loop,
            function: Root::new(vm, function),
            slots: vm.extension::<Slots>().0.clone(),
            last_id: Cell::new(0),
            head: RefCell::default(),
            is_working: Cell::new(true),
        }
    }

    pub(super) fn is_working(&self) -> bool {
        self.is_working.get()
    }

    pub(super) fn retire(&self) {
        self.is_working.set(false);
        self.slots.borrow_mut().values_mut().filter_map(|slot| slot.waker.take()).for_each(Waker::wake);
    }

    /// It gives `None`, and leaves the request as it was, if the VM turns out to have failed already.
    pub(super) fn dispatch(
        self: Rc<Self>,
        connection: &Connection,
        request: &mut Parts,
        content: &Content,
    ) -> Result<Option<Pending>, StatusCode> {
        connection.enter(Phase::Answering);
        connection.site.beat();
        let mut head = self.head.borrow_mut();
        head.clear();
        connection.write_head(request, &mut head).ok_or(StatusCode::BAD_REQUEST)?;
        let (id, mut has_run) = (self.last_id.get().wrapping_add(1), false);
        self.last_id.set(id);
        let exchange = self.event_loop.call(|vm| {
            has_run = true;
            // One request's `enterWith` must not reach the next.
            vm.async_context.set(Value::UNDEFINED);
            self.slots.borrow_mut().insert(id, Slot::new(request));
            let content = match content {
                _ if matches!(request.method, Method::GET | Method::HEAD) => Value::UNDEFINED,
                Content::Absent => Value::UNDEFINED,
                Content::Whole(bytes) => new_bytes(vm, bytes)?,
                Content::Arriving(inbox) => inbox::wrap(vm, inbox.clone()),
            };
            let method = vm.intern(Chars::Latin1(request.method.as_str().as_bytes()));
            let arguments =
                [Value::int(id), method.into(), vm.string_from(Chars::Latin1(&head)).into(), content];
            let exchange = vm.call(self.function.get(vm), Value::UNDEFINED, &arguments)?;
            Ok(exchange.is_object().then(|| Root::new(vm, exchange)))
        });
        drop(head);
        self.is_working.set(has_run);
        Ok(has_run.then(|| Pending { handler: self, id, exchange: exchange.flatten(), is_collected: false }))
    }
}

impl Slot {
    fn new(request: &mut Parts) -> Self {
        let mut response = Response::new(Outgoing::default());
        request.headers.clear();
        std::mem::swap(response.headers_mut(), &mut request.headers);
        Self { response, is_head: request.method == Method::HEAD, is_answered: false, waker: None }
    }
}

/// The response, which fails if the VM does. Dropping it early tells the script that the client has gone.
pub(super) struct Pending {
    handler: Rc<Handler>,
    id: i32,
    exchange: Option<Root>,
    is_collected: bool,
}

impl Future for Pending {
    type Output = Result<Response<Outgoing>, StatusCode>;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        let Self { handler, id, is_collected, .. } = self.get_mut();
        let mut slots = handler.slots.borrow_mut();
        if let Some(slot) = slots.get_mut(id).filter(|slot| !slot.is_answered && handler.is_working()) {
            slot.waker = Some(context.waker().clone());
            return Poll::Pending;
        }
        *is_collected = true;
        Poll::Ready(match slots.remove(id) {
            Some(Slot { response, is_answered: true, .. }) => Ok(response),
            _ => Err(StatusCode::INTERNAL_SERVER_ERROR),
        })
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        if self.is_collected {
            return;
        }
        self.handler.slots.borrow_mut().remove(&self.id);
        if let Some(exchange) = &self.exchange {
            self.handler.event_loop.call(|vm| vm.invoke(exchange.get(vm), vm.key("abort"), &[]).map(drop));
        }
    }
}

/// `(id, status, statusText, headers, type, body)`. The type counts only when there is no list of headers.
pub fn respond(vm: &Vm, _: Value, args: Args) -> Completion {
    let mut body = Outgoing::of(vm, args.get(5))?;
    let (slots, id) = (vm.extension::<Slots>(), args.get(0).as_int().unwrap_or_default());
    let mut slots = slots.0.borrow_mut();
    let Some(slot) = slots.get_mut(&id).filter(|slot| !slot.is_answered) else { return Ok(Value::UNDEFINED) };
    let may_claim_length = body.is_streamed() || (slot.is_head && body.is_end_stream());
    let claimed_length = write_headers(vm, args.get(3), args.get(4), slot.response.headers_mut())?;
    if let Some(length) = claimed_length.filter(|_| may_claim_length) {
        slot.response.headers_mut().insert(CONTENT_LENGTH, length.into());
        if !slot.is_head {
            body.promise_length(args.get(5), length);
        }
    }
    let status = StatusCode::from_u16(args.get(1).as_number().unwrap_or_default() as u16);
    *slot.response.status_mut() = status.map_err(|error| vm.range_error(error))?;
    let reason = args.get(2).as_string().filter(|reason| !reason.is_empty());
    if let Some(reason) = reason.and_then(|it| ReasonPhrase::try_from(&*headers::latin1(&it)?).ok()) {
        slot.response.extensions_mut().insert(reason);
    } else if slot.response.status().canonical_reason().is_none() {
        // hyper would write `<none>`.
        slot.response.extensions_mut().insert(ReasonPhrase::from_static(b""));
    }
    (*slot.response.body_mut(), slot.is_answered) = (body, true);
    slot.waker.take().into_iter().for_each(Waker::wake);
    Ok(Value::UNDEFINED)
}

/// Gives the length that the list claims.
fn write_headers(vm: &Vm, list: Value, kind: Value, map: &mut HeaderMap) -> Completion<Option<u64>> {
    // An earlier attempt may have failed halfway.
    if !map.is_empty() {
        map.clear();
    }
    if list.is_object() {
        return headers::read_list(vm, list, map);
    }
    if kind.is_string() {
        map.insert(CONTENT_TYPE, headers::value(vm, kind)?);
    }
    Ok(None)
}
