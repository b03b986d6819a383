//! The way to a server's thread, for its handle and for clients in the same process.

use std::io::{self, Read, Write};
use std::pin::Pin;
use std::sync::mpsc::Sender;
use std::task::{Context, Poll, Waker};

use tokio::io::{AsyncRead, AsyncWrite, DuplexStream, ReadBuf};
use tokio::sync::mpsc::UnboundedSender;

use crate::platform::desktop::framed::Framed;
use crate::{Client, ClientSettings, Protocol, Reason};

/// About what a socket holds.
const PIPE_BYTES: usize = 256 << 10;

pub(super) enum Order {
    Serve(DuplexStream),
    Metrics(Sender<String>),
    StopOnSignal,
    Stop,
}

#[derive(Clone, Debug)]
pub(crate) struct Door(pub(super) UnboundedSender<Order>);

/// A client's end of a connection in memory, which carries the same frames as a socket does.
pub(crate) struct Pipe(DuplexStream);

impl Door {
    pub(crate) fn open(&self) -> Result<Pipe, Reason> {
        let (near, far) = tokio::io::duplex(PIPE_BYTES);
        self.0.send(Order::Serve(far)).map(|()| Pipe(near)).map_err(|_| Reason::Unreachable)
    }

    pub(super) fn order(&self, order: Order) {
        self.0.send(order).ok();
    }
}

impl Read for Pipe {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let mut buffer = ReadBuf::new(bytes);
        at_once(|cx| Pin::new(&mut self.0).poll_read(cx, &mut buffer)).map(|()| buffer.filled().len())
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        at_once(|cx| Pin::new(&mut self.0).poll_write(cx, bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn at_once<T>(poll: impl FnOnce(&mut Context<'_>) -> Poll<io::Result<T>>) -> io::Result<T> {
    match poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => outcome,
        Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
    }
}

impl<P: Protocol> Client<P> {
    /// Connects to a server in this process, with no socket.
    pub fn local(server: &super::Server, settings: ClientSettings) -> Self {
        let door = server.door();
        let dialer = move || {
            let (sender, receiver) = std::sync::mpsc::channel();
            _ = sender
                .send(door.open().map(|pipe| Box::new(Framed::new(Box::new(pipe))) as _).map_err(Into::into));
            receiver
        };
        Self::new(Box::new(dialer), settings)
    }
}
