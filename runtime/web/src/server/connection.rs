//! The life of one connection.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::io::Write;
use std::net::SocketAddr;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::Duration;

use hyper::header::HOST;
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Version};
use hyper_util::rt::TokioIo;
use percent_encoding::{CONTROLS, utf8_percent_encode};
use tokio::net::TcpStream;

use super::exchange::answer;
use super::socket::Socket;
use super::{DRAIN_IDLE_TIME, Site, TICK};
use crate::http::headers;

/// The least that hyper accepts.
const MIN_HEADER_SIZE: usize = 8192;
/// Closing a socket that has unread bytes resets it, which can destroy a response that the client has yet to
/// read.
const LINGER_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// For the head of a request.
    Waiting,
    /// For a small body.
    Receiving,
    /// A handler has the request, or the response is being sent.
    Answering,
}

pub struct Connection {
    pub site: Rc<Site>,
    local: Option<SocketAddr>,
    /// The client's address and port, as a line of a request's head.
    peer: String,
    /// The latest `Host`, and the origin that it stands for.
    origin: RefCell<(Vec<u8>, String)>,
    phase: Cell<Phase>,
    is_write_blocked: Cell<bool>,
    /// HTTP/1.0 marks the end of a stream only by closing.
    is_close_delimited: Cell<bool>,
    idle_ticks: Cell<u32>,
    has_expired: Cell<bool>,
    task: Cell<Option<Waker>>,
}

impl Connection {
    pub fn new(site: Rc<Site>, stream: &std::net::TcpStream) -> Self {
        let peer = stream.peer_addr().map(|peer| format!("\n{} {}", peer.ip().to_canonical(), peer.port()));
        Self {
            site,
            local: stream.local_addr().ok(),
            peer: peer.unwrap_or_else(|_| "\n".into()),
            origin: RefCell::default(),
            phase: Cell::new(Phase::Waiting),
            is_write_blocked: Cell::new(false),
            is_close_delimited: Cell::new(false),
            idle_ticks: Cell::new(0),
            has_expired: Cell::new(false),
            task: Cell::new(None),
        }
    }

    /// A connection that fails is the client's affair, so nothing is reported.
    pub async fn serve(self: &Rc<Self>, stream: std::net::TcpStream) {
        let stream = stream.set_nodelay(true).and_then(|()| TcpStream::from_std(stream));
        let Ok(mut stream) = stream else { return };
        self.task.set(Some(poll_fn(|context| Poll::Ready(context.waker().clone())).await));
        let is_cut_short = {
            let socket = TokioIo::new(Socket::new(&mut stream, self));
            let service = service_fn(|request| answer(self, request));
            let mut builder = http1::Builder::new();
            builder.header_read_timeout(None).max_buf_size(self.site.limits.header_size.max(MIN_HEADER_SIZE));
            let mut serving = pin!(builder.serve_connection(socket, service));
            poll_fn(|context| match self.has_expired.get() {
                true => Poll::Ready(self.is_write_blocked.get()),
                false => serving.as_mut().poll(context).map(|end| end.is_err_and(|error| error.is_user())),
            })
            .await
        };
        if is_cut_short && self.is_close_delimited.get() {
            // Only a reset tells this client that the body is incomplete.
            let _ = stream.set_zero_linger();
        } else if !self.has_expired.get() {
            let (mut reader, mut writer) = stream.split();
            let linger = async {
                tokio::io::AsyncWriteExt::shutdown(&mut writer).await?;
                tokio::io::copy(&mut reader, &mut tokio::io::sink()).await
            };
            let _ = tokio::time::timeout(LINGER_TIME, linger).await;
        }
    }

    pub fn begin_exchange(&self, version: Version) {
        self.is_close_delimited.set(version == Version::HTTP_10);
        self.enter(Phase::Receiving);
    }

    pub fn owes_response(&self) -> bool {
        self.phase.get() != Phase::Waiting || self.is_write_blocked.get()
    }

    pub fn enter(&self, phase: Phase) {
        self.phase.set(phase);
        self.idle_ticks.set(0);
    }

    pub fn note_write(&self, has_progressed: bool) {
        self.is_write_blocked.set(!has_progressed);
        if has_progressed {
            self.idle_ticks.set(0);
        }
    }

    pub fn tick(&self) {
        let limit = match (self.phase.get(), self.is_write_blocked.get()) {
            (Phase::Answering, false) => return,
            (Phase::Waiting, false) if self.site.is_draining.get() => DRAIN_IDLE_TIME,
            _ => self.site.limits.idle_time,
        };
        if TICK * self.idle_ticks.replace(self.idle_ticks.get().saturating_add(1)) >= limit {
            self.has_expired.set(true);
            self.task.take().into_iter().for_each(Waker::wake);
        }
    }

    /// Writes what a script needs to know of a request: its URL, the peer and the headers. It fails if there
    /// is no such URL.
    pub fn write_head(&self, request: &Parts, text: &mut Vec<u8>) -> Option<()> {
        let mut hosts = request.headers.get_all(HOST).iter();
        let (host, None) = (hosts.next(), hosts.next()) else { return None };
        match (request.uri.authority(), host) {
            _ if request.method == Method::CONNECT => return None,
            (Some(authority), _) => self.write_origin(authority.as_str().as_bytes(), text)?,
            (None, Some(host)) => self.write_origin(host.as_bytes(), text)?,
            (None, None) if request.version == Version::HTTP_10 => {
                write!(text, "http://{}", self.local?).ok()?
            }
            (None, None) => return None,
        }
        let target = request.uri.path_and_query().map_or("", |target| target.as_str());
        if !target.starts_with('/') {
            text.push(b'/');
        }
        utf8_percent_encode(target, CONTROLS).for_each(|part| text.extend_from_slice(part.as_bytes()));
        text.extend_from_slice(self.peer.as_bytes());
        headers::write_lines(&request.headers, text);
        Some(())
    }

    fn write_origin(&self, host: &[u8], text: &mut Vec<u8>) -> Option<()> {
        let mut known = self.origin.borrow_mut();
        if known.0 != host || host.is_empty() {
            // Anything that could end the host would let a client choose the path that a handler sees.
            let name = str::from_utf8(host).ok().filter(|name| !name.contains(['/', '\\', '?', '#', '@']))?;
            let url = url::Url::parse(&format!("http://{name}")).ok()?;
            *known = (host.into(), url.origin().ascii_serialization());
        }
        text.extend_from_slice(known.1.as_bytes());
        Some(())
    }
}
