//! A socket that tells its connection whether the client is reading.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio::time::Sleep;

use super::connection::Connection;

/// A client that has stopped sending may have left, or may be waiting for its response. hyper gives up at
/// once, so it is told only after this long.
const HALF_CLOSE_TIME: Duration = Duration::from_millis(100);

pub struct Socket<'a> {
    stream: &'a mut TcpStream,
    connection: &'a Connection,
    half_close: Option<Pin<Box<Sleep>>>,
}

impl<'a> Socket<'a> {
    pub fn new(stream: &'a mut TcpStream, connection: &'a Connection) -> Self {
        Self { stream, connection, half_close: None }
    }
}

impl AsyncRead for Socket<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        ready!(Pin::new(&mut *self.stream).poll_read(context, buffer))?;
        if buffer.remaining() == room && self.connection.owes_response() {
            let wait = self.half_close.get_or_insert_with(|| Box::pin(tokio::time::sleep(HALF_CLOSE_TIME)));
            ready!(wait.as_mut().poll(context));
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Socket<'_> {
    fn poll_write(mut self: Pin<&mut Self>, context: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        let polled = Pin::new(&mut *self.stream).poll_write(context, bytes);
        self.connection.note_write(polled.is_ready());
        polled
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_shutdown(context)
    }
}
