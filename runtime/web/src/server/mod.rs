//! HTTP/1 connections on one thread, answered by a function in a VM.
//!
//! The connections belong to a [`Site`] and not to the VM, so they outlive a VM that has to be replaced.

mod connection;
mod exchange;
mod handler;
mod socket;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::time::Duration;

use rustc_hash::FxHashMap;
use tokio::sync::Notify;

use self::connection::Connection;
pub use self::handler::Handler;
pub(crate) use self::handler::respond;

/// Connections have no timers of their own. They are all looked at this often.
pub const TICK: Duration = Duration::from_millis(250);
/// How long a drain waits for the next request on an open connection. To close it at once could lose a
/// request that is on its way.
const DRAIN_IDLE_TIME: Duration = Duration::from_millis(500);

/// What a client may send.
#[derive(Clone, Copy, Debug)]
pub struct RequestLimits {
    /// The bytes of a request's line and headers, at least 8 KiB. More is answered with 431.
    pub header_size: usize,
    /// The bytes of a request's body. More is answered with 413.
    pub body_size: u64,
    /// How long a client may take to send a request's head or the next part of its body, or to read.
    pub idle_time: Duration,
}

/// What other threads can see of a site.
#[derive(Default)]
pub struct Vitals {
    /// It stands still only while the thread is stuck.
    pub pulse: AtomicU64,
    pub connections: AtomicUsize,
}

pub struct Site {
    limits: RequestLimits,
    vitals: Arc<Vitals>,
    handler: RefCell<Option<Rc<Handler>>>,
    handler_changed: Notify,
    connections: RefCell<FxHashMap<*const Connection, Rc<Connection>>>,
    connection_closed: Notify,
    is_draining: Cell<bool>,
}

impl Site {
    pub fn new(limits: RequestLimits, vitals: Arc<Vitals>) -> Rc<Self> {
        Rc::new(Self {
            limits,
            vitals,
            handler: RefCell::default(),
            handler_changed: Notify::new(),
            connections: RefCell::default(),
            connection_closed: Notify::new(),
            is_draining: Cell::new(false),
        })
    }

    /// The requests that the earlier handler had not answered get a 500. While there is none, new ones wait.
    pub fn set_handler(&self, handler: Option<Handler>) {
        self.handler.replace(handler.map(Rc::new)).inspect(|earlier| earlier.retire());
        self.handler_changed.notify_waiters();
    }

    fn handler(&self) -> Option<Rc<Handler>> {
        self.handler.borrow().clone().filter(|handler| handler.is_working())
    }

    /// Serves a connection, which the acceptor has counted in the vitals, in a task of the current
    /// `LocalSet`.
    pub fn adopt(self: &Rc<Self>, stream: std::net::TcpStream) {
        let connection = Rc::new(Connection::new(self.clone(), &stream));
        self.connections.borrow_mut().insert(Rc::as_ptr(&connection), connection.clone());
        let site = self.clone();
        tokio::task::spawn_local(async move {
            connection.serve(stream).await;
            site.connections.borrow_mut().remove(&Rc::as_ptr(&connection));
            site.vitals.connections.fetch_sub(1, Ordering::Relaxed);
            site.connection_closed.notify_waiters();
        });
    }

    fn beat(&self) {
        // Only this thread writes it.
        self.vitals.pulse.store(self.vitals.pulse.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
    }

    /// Closes idle connections, for as long as it is polled.
    pub async fn keep_time(&self) {
        loop {
            tokio::time::sleep(TICK).await;
            self.beat();
            self.connections.borrow().values().for_each(|connection| connection.tick());
        }
    }

    /// Closes each connection after its next response, and waits until there are none.
    pub async fn drain(&self) {
        self.is_draining.set(true);
        while !self.connections.borrow().is_empty() {
            self.connection_closed.notified().await;
        }
    }
}
