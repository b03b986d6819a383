//! One connection, as envelopes in and out.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::time::{Duration, Instant};

use super::dialing::Stream;
use super::{ClientSettings, Stats};
use crate::bucket::Bucket;
use crate::frames::{Frame, Frames, Side};
use crate::wire::{Body, Envelope, Welcome, cost};
use crate::{Disconnect, Message, Reason};

/// The largest message that a client takes, and the most that one poll reads.
const LIMIT: usize = crate::wire::PAYLOAD_LIMIT + (1 << 20);

pub(super) struct Link {
    stream: Box<dyn Stream>,
    frames: Frames,
    scratch: Box<[u8]>,
    /// Why no more will come, once all that has come is handled.
    end: Option<Disconnect>,
    needs_flush: bool,
    arriving: Lag,
    leaving: Lag,
    /// It keeps the client well within the server's limit.
    pub pace: Bucket,
    pub heard: Instant,
    pub spoke: Instant,
}

/// Messages that are held back, each until its time.
struct Lag {
    delay: Duration,
    jitter: Duration,
    held: VecDeque<(Instant, Vec<u8>)>,
}

impl Link {
    pub fn new(stream: Box<dyn Stream>, settings: &ClientSettings, now: Instant) -> Self {
        let [delay, jitter] =
            [settings.delay, settings.jitter].map(|time| time.min(Duration::from_secs(3600)));
        let lag = || Lag { delay, jitter, held: VecDeque::new() };
        Self {
            stream,
            frames: Frames::new(Side::Client, LIMIT),
            scratch: vec![0; 16 << 10].into(),
            end: None,
            needs_flush: false,
            arriving: lag(),
            leaving: lag(),
            pace: Bucket::new(1.0, 1.0, now),
            heard: now,
            spoke: now,
        }
    }

    /// What a network holds up comes all at once, so half of the burst is left for that.
    pub fn set_pace(&mut self, welcome: &Welcome, now: Instant) {
        self.pace =
            Bucket::new(0.9 * f64::from(welcome.message_rate), 0.5 * f64::from(welcome.message_burst), now);
    }

    pub fn send(&mut self, ack: u64, body: Option<Body>, now: Instant) {
        Envelope { ack, body }.encode_for(|bytes| self.send_parts(&[bytes], now));
    }

    pub fn send_parts(&mut self, parts: &[&[u8]], now: Instant) {
        self.pace.spend(cost(parts.iter().map(|part| part.len()).sum()));
        self.spoke = now;
        if self.leaving.is_none() { self.frames.send(parts) } else { self.leaving.hold(parts.concat(), now) }
    }

    /// A failure to write is not reported: the reason is found by reading.
    pub fn flush(&mut self, now: Instant, stats: &mut Stats) {
        while let Some(bytes) = self.leaving.release(now) {
            self.frames.send(&[&bytes]);
        }
        while !self.frames.outgoing.front().is_empty() {
            let Ok(count @ 1..) = self.stream.write(self.frames.outgoing.front()) else { break };
            self.frames.outgoing.take(count);
            (stats.bytes_sent, self.needs_flush) = (stats.bytes_sent + count as u64, true);
        }
        self.needs_flush = self.needs_flush && self.stream.flush().is_err();
    }

    /// Whether the connection has not taken what was sent before.
    pub fn is_backed_up(&self) -> bool {
        !self.frames.outgoing.front().is_empty()
    }

    pub fn close(&mut self, why: &Disconnect) {
        let now = Instant::now();
        self.send(0, Some(why.to_wire()), now);
        self.leaving.held.drain(..).for_each(|(_, bytes)| self.frames.send(&[&bytes]));
        self.frames.close();
        self.flush(now, &mut Stats::default());
    }

    /// Takes in what the connection has.
    pub fn fill(&mut self, now: Instant, stats: &mut Stats) {
        for _ in 0..LIMIT / self.scratch.len() {
            if self.end.is_some() {
                return;
            }
            match self.stream.read(&mut self.scratch) {
                Ok(0) => self.end = Some(Reason::ConnectionLost.into()),
                Ok(count) => {
                    self.frames.receive(&self.scratch[..count]);
                    (self.heard, self.end) = (now, self.unframe(now).err());
                    stats.bytes_received += count as u64;
                    // What is left, if anything, waits for the next poll, and the call to find that out is saved.
                    if count < 1024 {
                        return;
                    }
                }
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    return;
                }
                Err(error) => self.end = Some(Disconnect::new(Reason::ConnectionLost, error)),
            }
        }
    }

    pub fn next(&mut self, now: Instant) -> Result<Option<Envelope>, Disconnect> {
        match self.arriving.release(now) {
            Some(bytes) => Ok(Some(Envelope::decode(&bytes)?)),
            None => self.end.clone().filter(|_| self.arriving.held.is_empty()).map_or(Ok(None), Err),
        }
    }

    fn unframe(&mut self, now: Instant) -> Result<(), Disconnect> {
        while let Some(frame) = self.frames.next()? {
            match frame {
                Frame::Message(bytes) => self.arriving.hold(bytes, now),
                Frame::Other(_) => {}
                Frame::Close => return Err(Reason::ConnectionLost.into()),
            }
        }
        Ok(())
    }
}

impl Lag {
    fn is_none(&self) -> bool {
        self.delay.is_zero() && self.jitter.is_zero()
    }

    fn hold(&mut self, bytes: Vec<u8>, now: Instant) {
        let due = if self.is_none() { now } else { now + self.delay + self.jitter.mul_f64(fastrand::f64()) };
        self.held.push_back((due, bytes));
    }

    fn release(&mut self, now: Instant) -> Option<Vec<u8>> {
        self.held.pop_front_if(|(due, _)| *due <= now).map(|(_, bytes)| bytes)
    }
}
