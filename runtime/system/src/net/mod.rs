//! `native:net`: TCP and Unix sockets, and name lookup.

mod tls;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use gbc_builtins::support::to_text;
use gbc_core::members::*;
use gbc_core::*;
use gbc_host::errors::SystemError;
use gbc_host::event_loop::EventLoop;
use gbc_host::permissions::{Links, Permissions};
use gbc_host::task;
use socket2::{Domain, SockRef, Socket, TcpKeepalive, Type};
use tokio::net::{TcpListener, TcpSocket, TcpStream, UnixListener, UnixStream};

use crate::convert::{During, Failure, Outcome, Output, field, optional, path};
use crate::handle::{Handle, Opened, Stream, Transport};

/// How long one address may take while there are others to try.
const ATTEMPT_TIME: Duration = Duration::from_secs(2);

pub static BINDING: Blueprint = Blueprint::object(&[&[
    method("lookup", 1, |vm, _, args| {
        let (host, permissions) = (to_text(vm, args.get(0))?, Permissions::of(vm));
        let found = async move {
            permissions.check_net(&host, None)?;
            Outcome::Ok(lookup(&host, 0).await?.iter().map(|it| it.ip().to_string()).collect::<Vec<_>>())
        };
        task::spawn(vm, found, |vm, found| found.into_value(vm))
    }),
    method("connect", 2, connect),
    method("listen", 1, listen),
    method("accept", 2, accept),
    method("address", 2, address),
    method("setNoDelay", 2, |vm, _, args| {
        configure(vm, args, |it| it.set_tcp_nodelay(args.get(1).to_boolean()))
    }),
    method("setKeepAlive", 3, |vm, _, args| {
        let delay = Duration::from_secs(args.get(2).to_uint32(vm)?.into());
        configure(vm, args, |socket| match args.get(1).to_boolean() {
            true if !delay.is_zero() => socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(delay)),
            is_on => socket.set_keepalive(is_on),
        })
    }),
    method("resetOnClose", 1, |vm, _, args| configure(vm, args, |it| it.set_linger(Some(Duration::ZERO)))),
    method("isCertificateFor", 2, tls::is_certificate_for),
    method("secureClient", 3, tls::secure_client),
    method("serverContext", 1, tls::server_context),
    method("secureServer", 3, tls::secure_server),
]]);

impl Transport for TcpStream {
    fn socket(&self) -> Option<BorrowedFd<'_>> {
        Some(self.as_fd())
    }
}

impl Transport for UnixStream {
    fn socket(&self) -> Option<BorrowedFd<'_>> {
        Some(self.as_fd())
    }
}

enum Listener {
    Tcp(TcpListener),
    Unix(UnixListener, PathBuf),
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Self::Unix(_, path) = self {
            let _ = std::fs::remove_file(path);
        }
    }
}

async fn lookup(host: &str, port: u16) -> Outcome<Vec<SocketAddr>> {
    let found = tokio::net::lookup_host((host, port)).await.map(Iterator::collect::<Vec<_>>);
    let missing = || Failure::Coded("ENOTFOUND", format!("getaddrinfo ENOTFOUND {host}"));
    found.ok().filter(|found| !found.is_empty()).ok_or_else(missing)
}

/// A Unix socket is a file that is both read and written.
fn check_socket_file(permissions: &Permissions, path: &Path) -> Outcome<()> {
    permissions.check_read(path, Links::Follow)?;
    Ok(permissions.check_write(path, Links::Follow)?)
}

/// `({ path } or { host, port, family, localAddress, localPort }, callback)`. It gives the handle at once.
fn connect(vm: &Vm, _: Value, args: Args) -> Completion {
    let (get, permissions) = (|name| field(vm, args.get(0), name), Permissions::of(vm));
    let (file, host, port) =
        (optional(vm, get("path")?, path)?, to_text(vm, get("host")?)?, get("port")?.to_uint32(vm)? as u16);
    let (family, local_port) = (get("family")?.to_int32(vm)?, get("localPort")?.to_uint32(vm)? as u16);
    let local = optional(vm, get("localAddress")?, to_text)?.and_then(|address| address.parse().ok());
    let connected = async move {
        if let Some(file) = file {
            check_socket_file(&permissions, &file)?;
            let stream = UnixStream::connect(&file).await.during("connect");
            return Outcome::<Stream>::Ok(Box::new(
                stream.map_err(|error| error.address(file.display(), None))?,
            ));
        }
        permissions.check_net(&host, Some(port))?;
        let mut addresses = lookup(&host, port).await?;
        addresses.retain(|address| family != if address.is_ipv4() { 6 } else { 4 });
        Ok(Box::new(connect_to_any(&addresses, local, local_port).await?))
    };
    let value = Opened(()).into_value(vm)?;
    let handle = Handle::clone(&value.data::<Handle>().expect("it has just been made"));
    handle
        .output
        .clone()
        .start(vm, args.get(1), async move { connected.await.map(|stream| handle.put(stream)) })?;
    Ok(value)
}

async fn connect_to_any(
    addresses: &[SocketAddr],
    local: Option<IpAddr>,
    local_port: u16,
) -> Result<TcpStream, SystemError> {
    let attempt = async |address: SocketAddr| {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        if local.is_some() || local_port != 0 {
            let any =
                if address.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
            socket.bind(SocketAddr::new(local.unwrap_or(any), local_port))?;
        }
        socket.connect(address).await
    };
    let (&last, earlier) = addresses.split_last().ok_or(nix::errno::Errno::EAFNOSUPPORT).during("connect")?;
    for &address in earlier {
        if let Ok(Ok(stream)) = tokio::time::timeout(ATTEMPT_TIME, attempt(address)).await {
            return Ok(stream);
        }
    }
    attempt(last).await.during("connect").map_err(|error| error.address(last.ip(), Some(last.port())))
}

/// `({ path } or { host, port, backlog, ipv6Only, reusePort })`. The host is an address, or absent for all.
fn listen(vm: &Vm, _: Value, args: Args) -> Completion {
    let (get, permissions, event_loop) =
        (|name| field(vm, args.get(0), name), Permissions::of(vm), EventLoop::of(vm));
    let _entered = event_loop.runtime(vm)?.enter();
    if let Some(file) = optional(vm, get("path")?, path)? {
        let listener = check_socket_file(&permissions, &file).and_then(|()| {
            let bound =
                UnixListener::bind(&file).and_then(|it| Ok(Listener::Unix(it, std::path::absolute(&file)?)));
            Ok(Opened(bound.during("listen").map_err(|error| error.address(file.display(), None))?))
        });
        return listener.into_value(vm);
    }
    let (host, port) = (optional(vm, get("host")?, to_text)?, get("port")?.to_uint32(vm)? as u16);
    let (backlog, is_v6_only, shares_port) =
        (get("backlog")?.to_int32(vm)?, get("ipv6Only")?.to_boolean(), get("reusePort")?.to_boolean());
    let bind = |host: &str| {
        let address =
            std::net::ToSocketAddrs::to_socket_addrs(&(host, port))?.next().ok_or(io::ErrorKind::NotFound)?;
        let socket = Socket::new(Domain::for_address(address), Type::STREAM.nonblocking(), None)?;
        socket.set_reuse_address(true)?;
        socket.set_reuse_port(shares_port)?;
        address.is_ipv6().then(|| socket.set_only_v6(is_v6_only)).transpose()?;
        socket.bind(&address.into())?;
        socket.listen(backlog)?;
        TcpListener::from_std(socket.into())
    };
    let name = host.as_deref().unwrap_or("0.0.0.0");
    permissions.check_net(name, Some(port)).map_err(|denied| denied.throw(vm))?;
    let bound = if host.is_some() { bind(name) } else { bind("::").or_else(|_| bind(name)) };
    let listener = bound.during("listen").map_err(|error| error.address(name, Some(port)));
    listener.map(|listener| Opened(Listener::Tcp(listener))).into_value(vm)
}

fn accept(vm: &Vm, _: Value, args: Args) -> Completion {
    let handle = Handle::of(vm, args)?;
    handle.input.clone().start(vm, args.get(1), async move {
        let accepted = handle.wait(|listener: &mut Listener, context| match listener {
            Listener::Tcp(it) => it.poll_accept(context).map_ok(|(stream, _)| Box::new(stream) as Stream),
            Listener::Unix(it, _) => it.poll_accept(context).map_ok(|(stream, _)| Box::new(stream) as Stream),
        });
        accepted.await.map(Opened).during("accept")
    })
}

fn with_socket<T>(handle: &Handle, body: impl Fn(SockRef) -> io::Result<T>) -> Option<T> {
    let of_stream = handle.with(|stream: &mut Stream| body((&stream.socket()?).into()).ok());
    let of_listener = || {
        handle.with(|listener: &mut Listener| match listener {
            Listener::Tcp(it) => body((&*it).into()).ok(),
            Listener::Unix(..) => None,
        })
    };
    of_stream.or_else(|_| of_listener()).ok()?
}

/// An option that the socket does not have is ignored.
fn configure(vm: &Vm, args: Args, set: impl Fn(SockRef) -> io::Result<()>) -> Completion {
    with_socket(&Handle::of(vm, args)?, set).into_value(vm)
}

/// `(handle, ofPeer)`, which gives an address and a port if there are such.
fn address(vm: &Vm, _: Value, args: Args) -> Completion {
    let get =
        |socket: SockRef| if args.get(1).to_boolean() { socket.peer_addr() } else { socket.local_addr() };
    let address = with_socket(&Handle::of(vm, args)?, get).and_then(|address| address.as_socket());
    address.map(|address| (address.ip().to_string(), u32::from(address.port()))).into_value(vm)
}
