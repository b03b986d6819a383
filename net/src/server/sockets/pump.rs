//! Moves bytes between a stream and its link.

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, ReadBuf};

use super::Sockets;
use crate::Reason;
use crate::server::hub::LinkId;

/// How long a closed connection is given to deliver the reason, and how much of what its client still sends is read.
const LINGER: Duration = Duration::from_secs(2);
const LINGER_BYTES: u64 = 1 << 20;

impl Sockets {
    pub(super) async fn pump(&self, link: LinkId) {
        let outcome = poll_fn(|cx| self.poll_link(cx, link)).await;
        let farewell = {
            let core = &mut self.hub.borrow_mut().core;
            core.hang_up(link, Reason::ConnectionLost.into());
            core.links.remove(&link).filter(|_| outcome.is_ok())
        };
        let Some((mut stream, farewell)) = farewell.map(|link| (link.stream, link.frames.outgoing)) else {
            return;
        };
        let linger = async {
            stream.write_all(farewell.front()).await?;
            stream.shutdown().await?;
            // Closing with unread bytes resets the connection, and that can destroy what is still on its way.
            tokio::io::copy(&mut stream.take(LINGER_BYTES), &mut tokio::io::sink()).await
        };
        Box::pin(tokio::time::timeout(LINGER, linger)).await.ok();
    }

    /// It is ready once the link is closed, or the stream has failed.
    fn poll_link(&self, cx: &mut Context<'_>, id: LinkId) -> Poll<io::Result<()>> {
        let (hub, mut scratch) = (&mut *self.hub.borrow_mut(), self.scratch.borrow_mut());
        let mut buffer = ReadBuf::new(&mut scratch);
        loop {
            hub.core.refill(id);
            let Some(link) = hub.core.links.get_mut(&id).filter(|link| !link.is_closed()) else {
                return Poll::Ready(Ok(()));
            };
            // This task is awake, and what is sent now need not wake it again.
            link.waker = None;
            if Pin::new(&mut link.stream).poll_read(cx, &mut buffer)?.is_ready() {
                if buffer.filled().is_empty() {
                    return Poll::Ready(Err(io::ErrorKind::UnexpectedEof.into()));
                }
                hub.receive(&self.hub, id, buffer.filled());
                buffer.clear();
                continue;
            }
            let had_some = link.backlog() > 0;
            if link.poll_write(cx, &mut hub.core.metrics.bytes_sent)?.is_pending() || !had_some {
                link.waker = Some(cx.waker().clone());
                return Poll::Pending;
            }
        }
    }
}
