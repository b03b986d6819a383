//! A client's messages over a stream of bytes.

use std::io::{ErrorKind, Read, Write};

use super::frames::{Frame, Frames, Side};
use crate::transport::{LIMIT, Transport};
use crate::{Disconnect, Reason, Stats};

/// Bytes both ways. Reading and writing fail with `WouldBlock` and do not wait.
pub(crate) trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

pub(crate) struct Framed {
    stream: Box<dyn Stream>,
    frames: Frames,
    scratch: Box<[u8]>,
    needs_flush: bool,
}

impl Framed {
    pub fn new(stream: Box<dyn Stream>) -> Self {
        Self {
            stream,
            frames: Frames::new(Side::Client, LIMIT),
            scratch: vec![0; 16 << 10].into(),
            needs_flush: false,
        }
    }
}

impl Transport for Framed {
    fn send(&mut self, parts: &[&[u8]]) {
        self.frames.send(parts);
    }

    fn flush(&mut self, stats: &mut Stats) {
        while self.is_backed_up() {
            let Ok(count @ 1..) = self.stream.write(self.frames.outgoing.front()) else { break };
            self.frames.outgoing.take(count);
            (stats.bytes_sent, self.needs_flush) = (stats.bytes_sent + count as u64, true);
        }
        self.needs_flush = self.needs_flush && self.stream.flush().is_err();
    }

    fn is_backed_up(&self) -> bool {
        !self.frames.outgoing.front().is_empty()
    }

    fn receive(&mut self, stats: &mut Stats, take: &mut dyn FnMut(Vec<u8>)) -> Result<(), Disconnect> {
        for _ in 0..LIMIT / self.scratch.len() {
            let count = match self.stream.read(&mut self.scratch) {
                Ok(0) => return Err(Reason::ConnectionLost.into()),
                Ok(count) => count,
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => break,
                Err(error) => return Err(Disconnect::new(Reason::ConnectionLost, error)),
            };
            self.frames.receive(&self.scratch[..count]);
            stats.bytes_received += count as u64;
            while let Some(frame) = self.frames.next()? {
                match frame {
                    Frame::Message(bytes) => take(bytes),
                    Frame::Other(_) => {}
                    Frame::Close => return Err(Reason::ConnectionLost.into()),
                }
            }
            // What is left, if anything, waits for the next poll, and the call to find that out is saved.
            if count < 1024 {
                break;
            }
        }
        Ok(())
    }

    fn close(&mut self, why: &Disconnect) {
        self.frames.close(why.reason);
    }
}
