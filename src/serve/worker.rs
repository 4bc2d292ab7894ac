//! A thread that serves its connections with one engine after another.

use std::cell::RefCell;
use std::io;
use std::net::TcpStream;
use std::pin::pin;
use std::rc::Rc;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::future::{Either, select};
use gbc_web::server::{Site, TICK, Vitals};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::{LocalSet, spawn_local};
use tokio::time::Instant;

use super::{ServeEvent, ServeOptions};
use crate::{Error, InterruptHandle, Result, Service};

/// Keeps a program that fails as soon as it starts from taking a whole core.
const MIN_LIFE: Duration = Duration::from_millis(250);
/// After this many ticks with no pulse, new connections go to other workers.
const STALLED_TICKS: u32 = 2;

pub struct Application {
    pub options: ServeOptions,
    pub load: Box<dyn Fn() -> Result<Service> + Send + Sync>,
    pub on_event: Box<dyn Fn(ServeEvent) + Send + Sync>,
}

pub enum Report {
    Ready,
    Failed(Error),
}

/// The means to stop the engine that is answering requests, if there is one.
#[derive(Clone, Default)]
struct Brake(Arc<Mutex<Option<InterruptHandle>>>);

impl Brake {
    fn handle(&self) -> MutexGuard<'_, Option<InterruptHandle>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A worker as the accepting thread sees it.
pub struct Worker {
    /// Dropping it starts the drain.
    connections: Option<UnboundedSender<TcpStream>>,
    vitals: Arc<Vitals>,
    brake: Brake,
    last_pulse: u64,
    still_ticks: u32,
}

impl Worker {
    /// The thread drops `reporter` when it is done.
    pub fn spawn(application: Arc<Application>, reporter: UnboundedSender<Report>) -> io::Result<Self> {
        let (sender, connections) = mpsc::unbounded_channel();
        let (vitals, brake) = <(Arc<Vitals>, Brake)>::default();
        let (runtime, own_vitals, own_brake) = (super::runtime()?, vitals.clone(), brake.clone());
        std::thread::Builder::new().name("gbc-worker".into()).spawn(move || {
            let site = Site::new(application.options.limits, own_vitals);
            let service = RefCell::default();
            let thread = Rc::new(Thread { application, site, brake: own_brake, reporter, service });
            if let Err(error) = LocalSet::new().block_on(&runtime, thread.run(connections)) {
                let _ = thread.reporter.send(Report::Failed(error));
            }
            runtime.shutdown_background();
        })?;
        Ok(Self { connections: Some(sender), vitals, brake, last_pulse: 0, still_ticks: 0 })
    }

    pub fn load(&self) -> (bool, usize) {
        let is_stalled = self.still_ticks >= STALLED_TICKS || self.brake.handle().is_none();
        (is_stalled, self.vitals.connections.load(Ordering::Relaxed))
    }

    pub fn adopt(&self, stream: TcpStream) {
        self.vitals.connections.fetch_add(1, Ordering::Relaxed);
        self.connections.as_ref().map(|connections| connections.send(stream));
    }

    /// Call it at each tick. Counting ticks leaves out any time for which the whole process was stopped.
    pub fn watch(&mut self, stall_time: Duration) {
        let pulse = self.vitals.pulse.load(Ordering::Relaxed);
        let has_moved = std::mem::replace(&mut self.last_pulse, pulse) != pulse;
        let mut handle = self.brake.handle();
        self.still_ticks = if has_moved || handle.is_none() { 0 } else { self.still_ticks + 1 };
        // A worker with nothing to do has a pulse only once a tick.
        if TICK * self.still_ticks > stall_time.max(TICK) {
            handle.take().inspect(InterruptHandle::interrupt);
        }
    }

    pub fn drain(&mut self) {
        self.connections = None;
    }
}

struct Thread {
    application: Arc<Application>,
    site: Rc<Site>,
    brake: Brake,
    reporter: UnboundedSender<Report>,
    service: RefCell<Option<Rc<Service>>>,
}

impl Thread {
    async fn run(self: &Rc<Self>, mut connections: UnboundedReceiver<TcpStream>) -> Result<()> {
        let (thread, site) = (self.clone(), self.site.clone());
        // Each is a task of its own, so that a request wakes none of them.
        let engines = spawn_local(async move { thread.run_engines().await });
        spawn_local(async move { site.keep_time().await });
        let serving = pin!(async {
            while let Some(stream) = connections.recv().await {
                self.site.adopt(stream);
            }
            self.site.drain().await;
        });
        match select(engines, serving).await {
            Either::Left((error, _)) => Err(error.unwrap_or_else(|panic| Error::host(panic.to_string()))),
            Either::Right(_) => self.service.take().map_or(Ok(()), |service| service.finish()),
        }
    }

    /// It ends only with an error that a new engine would not cure.
    async fn run_engines(&self) -> Error {
        let mut has_started = false;
        loop {
            let birth = Instant::now();
            let error = match self.run_engine(&mut has_started).await {
                Err(error) if !has_started || matches!(error, Error::Exit(_)) => return error,
                Err(Error::Interrupted) => Error::Timeout,
                result => result.err().unwrap_or(Error::Stalled),
            };
            self.brake.handle().take();
            self.site.set_handler(None);
            self.service.take();
            (self.application.on_event)(ServeEvent::Replacing(&error));
            tokio::time::sleep_until(birth + MIN_LIFE).await;
        }
    }

    async fn run_engine(&self, has_started: &mut bool) -> Result<()> {
        let service = Rc::new((self.application.load)()?);
        self.site.set_handler(Some(service.start().await?));
        gbc_core::trim_allocator();
        *self.brake.handle() = Some(service.engine.interrupt_handle());
        self.service.replace(Some(service.clone()));
        if !std::mem::replace(has_started, true) {
            let _ = self.reporter.send(Report::Ready);
        }
        service.engine.idle().await
    }
}
