//! One connection, once it speaks WebSocket.

use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, Waker, ready};
use std::time::Instant;

use tokio::io::{AsyncRead, AsyncWrite};

use crate::bucket::Bucket;
use crate::platform::desktop::frames::Frames;
use crate::server::PlayerId;
use crate::server::addresses::Sender;
use crate::wire::{Body, Envelope};

pub(in crate::server) type LinkId = u64;

pub(in crate::server) trait Stream: AsyncRead + AsyncWrite + Unpin {}

impl<T: AsyncRead + AsyncWrite + Unpin> Stream for T {}

pub(in crate::server) struct Link {
    pub stream: Box<dyn Stream>,
    pub frames: Frames,
    /// Of its task, if that sleeps.
    pub waker: Option<Waker>,
    pub(super) sender: Sender,
    pub(super) stage: Stage,
    /// An account call is under way.
    pub(super) is_asking: bool,
    pub(super) allowance: Bucket,
    pub(super) heard: Instant,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// Each of these with its deadline.
    Greeting(Instant),
    Lobby(Instant),
    Playing(PlayerId),
    /// It has been told why, and its task is sending the rest.
    Closed,
}

impl Link {
    pub fn is_closed(&self) -> bool {
        self.stage == Stage::Closed
    }

    /// Its task writes it, together with whatever else comes before that runs.
    pub(super) fn send(&mut self, ack: u64, body: Option<Body>) {
        Envelope { ack, body }.encode_for(|bytes| self.send_parts(&[bytes]));
    }

    pub(super) fn send_parts(&mut self, parts: &[&[u8]]) {
        if !self.is_closed() {
            self.frames.send(parts);
            self.waker.take().into_iter().for_each(Waker::wake);
        }
    }

    /// Writes what waits at once if the task sleeps, and wakes that only if there is more to do.
    pub(super) fn write_now(&mut self, sent: &mut u64) {
        let Some(waker) = self.waker.take() else { return };
        match self.poll_write(&mut Context::from_waker(&waker), sent) {
            Poll::Ready(Ok(())) => self.waker = Some(waker),
            _ => waker.wake(),
        }
    }

    /// It is ready once all is with the system. The bytes are counted in `sent`.
    pub fn poll_write(&mut self, cx: &mut Context<'_>, sent: &mut u64) -> Poll<io::Result<()>> {
        while self.backlog() > 0 {
            let count = ready!(Pin::new(&mut self.stream).poll_write(cx, self.frames.outgoing.front()))?;
            if count == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
            self.frames.outgoing.take(count);
            *sent += count as u64;
        }
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    pub fn backlog(&self) -> usize {
        self.frames.outgoing.front().len()
    }
}
