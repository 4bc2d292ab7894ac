//! The HTTP server. The calling thread accepts connections and watches the workers, each of which has an
//! engine.

mod worker;

use std::future::poll_fn;
use std::io;
use std::net::{TcpListener, TcpStream};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

pub use gbc_web::server::RequestLimits;
use gbc_web::server::TICK;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::time::{Interval, MissedTickBehavior};

use self::worker::{Application, Report, Worker};
use crate::{Error, Result, Service};

/// How a server shares its work, and what it puts up with.
#[derive(Clone, Copy, Debug)]
pub struct ServeOptions {
    /// How many threads, each with an engine of its own, answer requests.
    pub workers: NonZeroUsize,
    /// What a client may send.
    pub limits: RequestLimits,
    /// An engine whose script runs for this long without a pause is replaced.
    pub stall_time: Duration,
    /// How long requests may go on after SIGTERM or SIGINT.
    pub drain_time: Duration,
}

impl Default for ServeOptions {
    fn default() -> Self {
        Self {
            workers: NonZeroUsize::MIN,
            limits: RequestLimits {
                header_size: 64 << 10,
                body_size: 64 << 20,
                idle_time: Duration::from_secs(75),
            },
            stall_time: Duration::from_secs(10),
            drain_time: Duration::from_secs(25),
        }
    }
}

/// What a server tells its operator.
#[derive(Debug)]
pub enum ServeEvent<'a> {
    /// Every worker has evaluated the module.
    Ready,
    /// An engine has failed, and is being replaced.
    Replacing(&'a Error),
    /// A connection could not be accepted, usually for want of file descriptors.
    CannotAccept(&'a io::Error),
    /// The drain has ended with requests unanswered.
    Abandoning,
}

/// Answers the connections of `listener` until SIGTERM or SIGINT, and then until the open requests are done.
///
/// Each worker calls `load` on its own thread, and again when its engine has to be replaced. It fails if a
/// first engine does not start, or a script calls `process.exit`.
pub fn serve(
    listener: TcpListener,
    options: ServeOptions,
    load: impl Fn() -> Result<Service> + Send + Sync + 'static,
    on_event: impl Fn(ServeEvent) + Send + Sync + 'static,
) -> Result<()> {
    let application = Arc::new(Application { options, load: Box::new(load), on_event: Box::new(on_event) });
    runtime().map_err(Error::System)?.block_on(async {
        let mut server = Server::start(listener, application).map_err(Error::System)?;
        poll_fn(|context| server.poll(context)).await
    })
}

fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().thread_name("gbc-pool").build()
}

struct Server {
    application: Arc<Application>,
    /// Absent during the drain.
    listener: Option<tokio::net::TcpListener>,
    workers: Vec<Worker>,
    reports: UnboundedReceiver<Report>,
    /// How many workers have yet to become ready.
    starting: usize,
    signals: [Signal; 2],
    clock: Interval,
    /// Set by a failure to accept, until the next tick.
    is_paused: bool,
    drain_start: Option<Instant>,
}

impl Server {
    fn start(listener: TcpListener, application: Arc<Application>) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        let signals = [signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?];
        let ((reporter, reports), count) = (mpsc::unbounded_channel(), application.options.workers.get());
        let workers = (0..count).map(|_| Worker::spawn(application.clone(), reporter.clone()));
        let mut clock = tokio::time::interval(TICK);
        clock.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self {
            listener: Some(tokio::net::TcpListener::from_std(listener)?),
            workers: workers.collect::<io::Result<_>>()?,
            application,
            reports,
            starting: count,
            signals,
            clock,
            is_paused: false,
            drain_start: None,
        })
    }

    fn poll(&mut self, context: &mut Context) -> Poll<Result<()>> {
        while let Poll::Ready(report) = self.reports.poll_recv(context) {
            match report {
                Some(Report::Ready) => self.note_ready(),
                Some(Report::Failed(error)) => return Poll::Ready(Err(error)),
                None => return Poll::Ready(Ok(())),
            }
        }
        while self.clock.poll_tick(context).is_ready() {
            self.is_paused = false;
            self.workers.iter_mut().for_each(|worker| worker.watch(self.application.options.stall_time));
        }
        let mut is_over =
            self.drain_start.is_some_and(|it| it.elapsed() >= self.application.options.drain_time);
        while self.signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready()) {
            if self.starting > 0 {
                return Poll::Ready(Ok(()));
            }
            is_over |= self.drain_start.is_some();
            self.drain();
        }
        if is_over {
            (self.application.on_event)(ServeEvent::Abandoning);
            return Poll::Ready(Ok(()));
        }
        self.accept(context);
        Poll::Pending
    }

    fn note_ready(&mut self) {
        self.starting -= 1;
        if self.starting == 0 {
            (self.application.on_event)(ServeEvent::Ready);
        }
    }

    fn accept(&mut self, context: &mut Context) {
        let Some(listener) = self.listener.as_ref().filter(|_| self.starting == 0) else { return };
        while !self.is_paused
            && let Poll::Ready(accepted) = listener.poll_accept(context)
        {
            // A client that left while it was in the queue is no reason to keep the others waiting.
            if let Err(error) = accepted.and_then(|(stream, _)| self.hand_over(stream.into_std()?))
                && error.kind() != io::ErrorKind::ConnectionAborted
            {
                self.is_paused = true;
                (self.application.on_event)(ServeEvent::CannotAccept(&error));
            }
        }
    }

    fn drain(&mut self) {
        self.drain_start.get_or_insert_with(Instant::now);
        // Closing the listener would reset the connections that the system has already accepted.
        if let Some(Ok(listener)) = self.listener.take().map(tokio::net::TcpListener::into_std) {
            while listener.accept().and_then(|(stream, _)| self.hand_over(stream)).is_ok() {}
        }
        self.workers.iter_mut().for_each(Worker::drain);
    }

    /// Gives a connection to the worker that has the least to do.
    fn hand_over(&self, stream: TcpStream) -> io::Result<()> {
        stream.set_nonblocking(true)?;
        self.workers.iter().min_by_key(|worker| worker.load()).expect("there is a worker").adopt(stream);
        Ok(())
    }
}
