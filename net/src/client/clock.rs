//! Heartbeats, and what they tell of the round trip and of the server's time.

use std::collections::VecDeque;
use std::time::Duration;

use web_time::Instant;

use crate::wire::{Ping, Pong, micros};

const SAMPLES: usize = 16;

pub(super) struct Clock {
    start: Instant,
    last_ping: Option<Instant>,
    pub round_trip: Option<Duration>,
    /// Round trips, each with how far the server's clock seemed ahead, in seconds.
    samples: VecDeque<(Duration, f64)>,
}

impl Clock {
    pub fn new(start: Instant) -> Self {
        Self { start, last_ping: None, round_trip: None, samples: VecDeque::new() }
    }

    /// For a new connection, which may be to a server that has restarted.
    pub fn reset(&mut self) {
        *self = Self::new(self.start);
    }

    pub fn seconds(&self, now: Instant) -> f64 {
        (now - self.start).as_secs_f64()
    }

    /// One is due each second, or four times in the silence that the server allows.
    pub fn ping(&mut self, now: Instant, silence: Duration) -> Option<Ping> {
        if self.last_ping.is_some_and(|last| now - last < (silence / 4).min(Duration::from_secs(1))) {
            return None;
        }
        self.last_ping = Some(now);
        let round_trip_micros = self.round_trip.map_or(0, |time| micros(time).try_into().unwrap_or(u32::MAX));
        Some(Ping { sent: micros(now - self.start), round_trip_micros })
    }

    pub fn pong(&mut self, pong: &Pong, now: Instant) {
        let trip = (now - self.start).saturating_sub(Duration::from_micros(pong.sent));
        // A poll that came late is not the network's doing, so one long trip moves it little.
        self.round_trip = Some(self.round_trip.map_or(trip, |known| (3 * known + trip.min(3 * known)) / 4));
        let ahead = pong.server_micros as f64 / 1e6 + trip.as_secs_f64() / 2.0 - self.seconds(now);
        self.samples.push_front((trip, ahead));
        self.samples.truncate(SAMPLES);
    }

    /// By the shortest recent trip, which has the least room for error.
    pub fn server_time(&self, now: Instant) -> Option<Duration> {
        let (_, ahead) = self.samples.iter().min_by_key(|sample| sample.0)?;
        Duration::try_from_secs_f64((self.seconds(now) + ahead).max(0.0)).ok()
    }
}
