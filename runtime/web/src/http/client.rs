//! One hop of a `fetch`, over the engine's pool of connections.

use std::error::Error;
use std::io;
use std::time::Duration;

use gbc_core::*;
use gbc_host::errors::{SystemError, coded};
use gbc_host::permissions::Permissions;
use gbc_host::task;
use hyper::body::Body;
use hyper::ext::ReasonPhrase;
use hyper::header::CONTENT_LENGTH;
use hyper::http::response::Parts;
use hyper::{Method, Request, Uri};
use hyper_rustls::HttpsConnector;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::{self, Client};
use hyper_util::rt::{TokioExecutor, TokioTimer};

use super::head::MAX_HEADERS;
use super::headers;
use super::inbox::{self, Failure};
use super::outbox::Outgoing;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Below the five seconds after which many servers close a connection, so that none is used as it closes.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

struct Pool(Client<HttpsConnector<HttpConnector>, Outgoing>);
untraced!(Pool);

impl Default for Pool {
    fn default() -> Self {
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        let mut builder = Client::builder(TokioExecutor::new());
        builder.pool_timer(TokioTimer::new()).pool_idle_timeout(IDLE_TIMEOUT).http1_max_headers(MAX_HEADERS);
        Self(builder.build((tcp, gbc_host::tls::client_config()).into()))
    }
}

/// `(inbox, method, url, headers, body)`, which promises `[status, statusText, headerLines]`.
pub fn send(vm: &Vm, _: Value, args: Args) -> Completion {
    let inbox = inbox::unwrap(vm, args.get(0))?;
    let text = |index| args.get(index).to_string(vm).map(|text| text.to_string());
    let method: Method = text(1)?.parse().map_err(|error| vm.type_error(error))?;
    let uri: Uri = text(2)?.parse().map_err(|error| vm.type_error(error))?;
    // These are what the connector will use, so no other reading of the URL can get around the check.
    let host = uri.host().unwrap_or_default().to_owned();
    let port = uri.port_u16().unwrap_or(if uri.scheme_str() == Some("https") { 443 } else { 80 });
    Permissions::of(vm).check_net(&host, Some(port)).map_err(|denied| denied.throw(vm))?;

    let mut request = Request::new(Outgoing::of(vm, args.get(4))?);
    let claimed_length = headers::read_list(vm, args.get(3), request.headers_mut())?;
    let expects_body = matches!(method, Method::POST | Method::PUT | Method::PATCH);
    let length = match request.body().size_hint().exact() {
        Some(length) => (length > 0 || expects_body).then_some(length),
        None => claimed_length.inspect(|&length| request.body_mut().promise_length(args.get(4), length)),
    };
    request.headers_mut().extend(length.map(|length| (CONTENT_LENGTH, length.into())));
    (*request.method_mut(), *request.uri_mut()) = (method, uri);

    let client = vm.extension::<Pool>().0.clone();
    let exchange = async move {
        let response = inbox.unless_cancelled(async { Ok(client.request(request).await?) }).await?;
        let (head, body) = response.into_parts();
        inbox.body.set(Some(body));
        Ok(head)
    };
    task::spawn(vm, exchange, move |vm, head: Result<Parts, Failure>| {
        head.map(|head| describe(vm, &head)).map_err(|failure| throw(vm, &*failure, &host, port))
    })
}

fn describe(vm: &Vm, head: &Parts) -> Value {
    let usual = head.status.canonical_reason().unwrap_or_default().as_bytes();
    let reason = head.extensions.get::<ReasonPhrase>().map_or(usual, ReasonPhrase::as_bytes);
    let mut lines = Vec::new();
    headers::write_lines(&head.headers, &mut lines);
    let text = |bytes| vm.string_from(Chars::Latin1(bytes)).into();
    vm.new_array(&[Value::int(head.status.as_u16().into()), text(reason), text(&lines)]).into()
}

/// Reports the innermost cause, with the code that Node.js has for it.
fn throw(vm: &Vm, failure: &(dyn Error + 'static), host: &str, port: u16) -> Thrown {
    let causes: Vec<_> = std::iter::successors(Some(failure), |&error| error.source()).collect();
    let root = causes[causes.len() - 1];
    let is_connecting = failure.downcast_ref().is_some_and(legacy::Error::is_connect);
    if causes.iter().any(|cause| cause.to_string() == "dns error") {
        coded(vm, ErrorKind::Error, "ENOTFOUND", format_args!("getaddrinfo ENOTFOUND {host}"))
    } else if let Some(errno) = root.downcast_ref().and_then(io::Error::raw_os_error) {
        let syscall = if is_connecting { "connect" } else { "read" };
        SystemError::new(io::Error::from_raw_os_error(errno), syscall).address(host, Some(port)).throw(vm)
    } else {
        vm.error(ErrorKind::Error, &root)
    }
}
