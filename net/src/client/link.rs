//! One connection, as envelopes in and out.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use super::{ClientSettings, Stats};
use crate::bucket::Bucket;
use crate::transport::Transport;
use crate::wire::{Body, Envelope, Welcome, cost};
use crate::{Disconnect, Message};

pub(super) struct Link {
    transport: Box<dyn Transport>,
    /// Why no more will come, once all that has come is handled.
    end: Option<Disconnect>,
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
    pub fn new(transport: Box<dyn Transport>, settings: &ClientSettings, now: Instant) -> Self {
        let [delay, jitter] =
            [settings.delay, settings.jitter].map(|time| time.min(Duration::from_secs(3600)));
        let lag = || Lag { delay, jitter, held: VecDeque::new() };
        Self {
            transport,
            end: None,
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
        if self.leaving.is_none() {
            self.transport.send(parts)
        } else {
            self.leaving.hold(parts.concat(), now)
        }
    }

    pub fn flush(&mut self, now: Instant, stats: &mut Stats) {
        while let Some(bytes) = self.leaving.release(now) {
            self.transport.send(&[&bytes]);
        }
        self.transport.flush(stats);
    }

    /// Whether the connection has not taken what was sent before.
    pub fn is_backed_up(&self) -> bool {
        self.transport.is_backed_up()
    }

    pub fn close(&mut self, why: &Disconnect) {
        let now = Instant::now();
        self.send(0, Some(why.to_wire()), now);
        self.leaving.held.drain(..).for_each(|(_, bytes)| self.transport.send(&[&bytes]));
        self.transport.close(why);
        self.flush(now, &mut Stats::default());
    }

    /// Takes in what the connection has.
    pub fn fill(&mut self, now: Instant, stats: &mut Stats) {
        if self.end.is_none() {
            let before = stats.bytes_received;
            self.end = self.transport.receive(stats, &mut |bytes| self.arriving.hold(bytes, now)).err();
            if stats.bytes_received > before {
                self.heard = now;
            }
        }
    }

    pub fn next(&mut self, now: Instant) -> Result<Option<Envelope>, Disconnect> {
        match self.arriving.release(now) {
            Some(bytes) => Ok(Some(Envelope::decode(&bytes)?)),
            None => self.end.clone().filter(|_| self.arriving.held.is_empty()).map_or(Ok(None), Err),
        }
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
