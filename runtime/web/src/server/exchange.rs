//! From one request to its response.

use std::io;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use bytes::Bytes;
use hyper::body::{Body, Frame, Incoming, SizeHint};
use hyper::header::{CONNECTION, CONTENT_TYPE, HeaderValue};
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

pub async fn answer(connection: &Rc<Connection>, request: Request<Incoming>) -> Response<Reply> {
    let mut inbox = None;
    let result = handle(connection, request, &mut inbox).await;
    let is_last = result.is_err() || connection.site.is_draining.get();
    let mut response = result.unwrap_or_else(refusal);
    if is_last {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
    }
    response.map(|body| Reply { body, connection: connection.clone(), inbox })
}

async fn handle(
    connection: &Connection,
    request: Request<Incoming>,
    inbox: &mut Option<Rc<Inbox>>,
) -> Result<Response<Outgoing>, StatusCode> {
    let ((mut head, body), site) = (request.into_parts(), &connection.site);
    let content = match body.size_hint().exact() {
        Some(0) => Content::Absent,
        Some(length) if length > site.limits.body_size => return Err(StatusCode::PAYLOAD_TOO_LARGE),
        Some(..=SMALL_BODY) => {
            connection.enter(Phase::Receiving);
            Content::Whole(read_all(body).await.map_err(|_| StatusCode::BAD_REQUEST)?)
        }
        _ => {
            let limited = Inbox::limited(body, site.limits.body_size, site.limits.idle_time);
            Content::Arriving(inbox.insert(limited.into()).clone())
        }
    };
    connection.enter(Phase::Answering);
    site.beat();
    let response = loop {
        if let Some(pending) = site.handler().await.dispatch(connection, &mut head, &content)? {
            break pending.await;
        }
    };
    if inbox.as_ref().is_some_and(|inbox| inbox.is_too_large()) {
        return Err(StatusCode::PAYLOAD_TOO_LARGE);
    }
    response.ok_or(StatusCode::INTERNAL_SERVER_ERROR)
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
