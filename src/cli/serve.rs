//! `gbc-jit serve`

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::num::NonZeroUsize;
use std::time::Duration;

use gbc_jit::{Builder, Error, RequestLimits, ServeEvent, ServeOptions, Service, SharedCode};
use socket2::{Domain, Socket, Type};

use super::engine::EngineArguments;
use super::failure::Failure;
use super::options::parse_size;
use super::report;

/// So that a runaway handler meets the engine's limit before the system's.
const DEFAULT_MAX_MEMORY: usize = 1 << 30;
const BACKLOG: i32 = 4096;
const TIMEOUT_HELP: &str = "Replace a worker that runs this long without a pause [default: 10000]";
const MEMORY_HELP: &str = "Replace a worker that keeps more memory than this [default: 1G]";

#[derive(clap::Args)]
#[command(mut_arg("timeout", |it| it.help(TIMEOUT_HELP)), mut_arg("max_memory", |it| it.help(MEMORY_HELP)))]
pub struct Arguments {
    /// A source file or a .gbc artifact whose default export has a fetch method
    file: String,
    #[command(flatten)]
    server: ServerArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

/// Answers HTTP requests.
#[derive(clap::Parser)]
pub struct ServerArguments {
    /// The program's own arguments, after --
    #[arg(last = true)]
    args: Vec<String>,
    /// The address to listen on. A config cannot set it
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on, or 0 for any that is free
    #[arg(long, default_value = "8000", value_name = "N")]
    port: u16,
    /// How many threads answer requests, each with its own copy of the program's state
    #[arg(long, default_value = "1", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    workers: u16,
    /// Refuse a request whose line and headers are larger, at least 8K [default: 64K]
    #[arg(long, value_name = "SIZE", value_parser = parse_header_size)]
    max_header_size: Option<usize>,
    /// Refuse a request whose body is larger [default: 64M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_body_size: Option<usize>,
    /// Close a connection whose client keeps the server waiting this long [default: 75000]
    #[arg(long, value_name = "MS")]
    idle_timeout: Option<u64>,
    /// Wait this long for open requests after SIGTERM or SIGINT [default: 25000]
    #[arg(long, value_name = "MS")]
    drain_timeout: Option<u64>,
}

fn parse_header_size(text: &str) -> Result<usize, &'static str> {
    Some(parse_size(text)?).filter(|&size| size >= 8 << 10).ok_or("expected at least 8K")
}

pub fn execute(arguments: Arguments) -> Result<(), Failure> {
    serve(arguments.file, arguments.server, arguments.engine, |builder| builder)
}

/// `adjust` has the last word on each worker's engine.
pub fn serve(
    file: String,
    arguments: ServerArguments,
    mut engine: EngineArguments,
    adjust: impl Fn(Builder) -> Builder + Send + Sync + 'static,
) -> Result<(), Failure> {
    let (listener, address) = listen(&arguments.host, arguments.port).map_err(|error| {
        Failure::Error(format!("cannot listen on {}, port {}: {error}", arguments.host, arguments.port))
    })?;
    let (options, code) = (arguments.options(engine.timeout), SharedCode::default());
    engine.max_memory.get_or_insert(DEFAULT_MAX_MEMORY);
    // A mistake in the options is a usage error, and not a failure of each worker.
    engine.builder().map(drop).map_err(Failure::of_setup)?;
    let load = move || {
        let builder = adjust(engine.builder()?).timeout(None).arguments(&arguments.args);
        Service::from_file(builder.share_code(&code).build()?, &file)
    };
    gbc_jit::serve(listener, options, load, move |event| log(event, address))
        .map_err(|error| Failure::of_program(error, true))
}

impl ServerArguments {
    fn options(&self, timeout: Option<u64>) -> ServeOptions {
        let usual = ServeOptions::default();
        let time = |given: Option<u64>, usual| given.map_or(usual, Duration::from_millis);
        ServeOptions {
            workers: NonZeroUsize::new(self.workers.into()).unwrap_or(usual.workers),
            limits: RequestLimits {
                header_size: self.max_header_size.unwrap_or(usual.limits.header_size),
                body_size: self.max_body_size.map_or(usual.limits.body_size, |size| size as u64),
                idle_time: time(self.idle_timeout, usual.limits.idle_time),
            },
            stall_time: time(timeout, usual.stall_time),
            drain_time: time(self.drain_timeout, usual.drain_time),
        }
    }
}

/// The standard library's backlog is too short for a burst of connections.
fn listen(host: &str, port: u16) -> std::io::Result<(TcpListener, SocketAddr)> {
    let address = (host.trim_matches(['[', ']']), port).to_socket_addrs()?.next();
    let address = address.ok_or(std::io::ErrorKind::AddrNotAvailable)?;
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    socket.set_reuse_address(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    let listener = TcpListener::from(socket);
    listener.local_addr().map(|address| (listener, address))
}

fn log(event: ServeEvent, address: SocketAddr) {
    match event {
        ServeEvent::Ready => report::note(format_args!("Listening on http://{address}/")),
        ServeEvent::Replacing(error @ (Error::Exception(_) | Error::UnhandledRejection(_))) => {
            report::error(format_args!("replacing a worker after an uncaught {error}"))
        }
        ServeEvent::Replacing(error) => report::error(format_args!("replacing a worker: {error}")),
        ServeEvent::CannotAccept(error) => {
            report::warning(format_args!("cannot accept a connection: {error}"))
        }
        ServeEvent::Abandoning => report::warning("stopping with requests unanswered"),
    }
}
