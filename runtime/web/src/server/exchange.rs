//! From one request to its response.

use std::convert::Infallible;
use std::io;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::Either;
use hyper::body::{Body, Frame, Incoming, SizeHint};
use hyper::header::{CONNECTION, CONTENT_TYPE, HeaderValue};
use hyper::http::request::Parts;
use hyper::{Request, Response, StatusCode};

use super::connection::{Connection, Phase};
use super::handler::Content;
use crate::http::inbox::{Inbox, next_chunk};
use crate::http::outbox::Outgoing;

/// A body up to this size is read before the handler runs, which spares it a stream.
const SMALL_BODY: u64 = 16 << 10;

/// The body of a response. The exchange is over when it is dropped.
pub struct Reply {
    body: Outgoing,
    connection: Rc<Connection>,
    inbox: Option<Rc<Inbox>>,
}

impl Drop for Reply {
    fn drop(&mut self) {
        self.connection.enter(Phase::Waiting);
        self.inbox.iter().for_each(|inbox| inbox.discard_if_unread());
    }
}

impl Body for Reply {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        Pin::new(&mut self.body).poll_frame(context)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}

type Outcome = Result<Response<Outgoing>, StatusCode>;

/// A request without a body is dispatched at once. Only the others pay for a large future.
pub fn answer(
    connection: &Rc<Connection>,
    request: Request<Incoming>,
) -> impl Future<Output = Result<Response<Reply>, Infallible>> {
    let (mut head, body) = request.into_parts();
    connection.begin_exchange(head.version);
    let handler = connection.site.handler().filter(|_| body.is_end_stream());
    // A refusal leaves the request as it was, and is met again below.
    match handler.map(|handler| handler.dispatch(connection, &mut head, &Content::Absent)) {
        Some(Ok(Some(pending))) => Either::Left(pending.map(|outcome| Ok(reply(connection, outcome, None)))),
        _ => Either::Right(Box::pin(async move {
            let mut inbox = None;
            let outcome = receive_and_dispatch(connection, head, body, &mut inbox).await;
            Ok(reply(connection, outcome, inbox))
        })),
    }
}

fn reply(connection: &Rc<Connection>, outcome: Outcome, inbox: Option<Rc<Inbox>>) -> Response<Reply> {
    let is_last = outcome.is_err() || connection.site.is_draining.get();
    let mut response = outcome.unwrap_or_else(refusal);
    // The next request would wait behind a body that the script may never read to its end.
    let is_held_up = inbox.as_ref().is_some_and(|it| it.is_partly_read()) && !response.body().is_streamed();
    if is_last || is_held_up {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    response.map(|body| Reply { body, connection: connection.clone(), inbox })
}

async fn receive_and_dispatch(
    connection: &Connection,
    mut head: Parts,
    body: Incoming,
    inbox: &mut Option<Rc<Inbox>>,
) -> Outcome {
    let site = &connection.site;
    let content = match body.size_hint().exact() {
        Some(0) => Content::Absent,
        Some(length) if length > site.limits.body_size => return Err(StatusCode::PAYLOAD_TOO_LARGE),
        Some(..=SMALL_BODY) => Content::Whole(read_all(body).await.map_err(|_| StatusCode::BAD_REQUEST)?),
        _ => {
            let limited = Inbox::limited(body, site.limits.body_size, site.limits.idle_time);
            Content::Arriving(inbox.insert(limited.into()).clone())
        }
    };
    let outcome = loop {
        let Some(handler) = site.handler() else {
            connection.enter(Phase::Answering);
            site.handler_changed.notified().await;
            continue;
        };
        if let Some(pending) = handler.dispatch(connection, &mut head, &content)? {
            break pending.await;
        }
    };
    if inbox.as_ref().is_some_and(|it| it.is_too_large()) {
        Err(StatusCode::PAYLOAD_TOO_LARGE)
    } else {
        outcome
    }
}

async fn read_all(mut body: Incoming) -> hyper::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while !body.is_end_stream()
        && let Some(chunk) = next_chunk(&mut body).await?
    {
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

fn refusal(status: StatusCode) -> Response<Outgoing> {
    let text = format!("{}\n", status.canonical_reason().unwrap_or_default());
    let mut response = Response::new(Bytes::from(text).into());
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("text/plain;charset=UTF-8"));
    response
}
