//! The game's clock, and the fixed ticks on it.

use std::time::Duration;

/// The most that one frame moves the game's clock. The rest of a longer stall is dropped, since catching up on it
/// would make the next frame late as well.
const CATCH_UP_LIMIT: Duration = Duration::from_millis(250);

const NANOS: u128 = 1_000_000_000;

/// The game's clock, as of one tick or one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    elapsed: Duration,
    delta: f32,
    ticks: u64,
    fraction: f32,
}

impl Time {
    /// The time since the start, at the end of this tick or frame. Stalls count for a quarter of a second at most.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// [`Time::elapsed`] in seconds, which is what shaders see as `frame.time`.
    pub fn seconds(&self) -> f32 {
        self.elapsed.as_secs_f32()
    }

    /// How many seconds this tick or frame covers. It is the same for all ticks.
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How far this frame is from the last tick to the next, from 0 to 1, to draw between two states. In a tick, 0.
    pub fn fraction(&self) -> f32 {
        self.fraction
    }
}

/// Counts in whole nanoseconds from the start, so that ticks never drift.
#[derive(Debug)]
pub(crate) struct Clock {
    rate: u32,
    elapsed: Duration,
    delta: Duration,
    /// How far stalls have put the game's clock behind that of the events.
    dropped: Duration,
    ticks: u64,
}

impl Clock {
    pub fn new(rate: u32) -> Self {
        Self { rate, elapsed: Duration::ZERO, delta: Duration::ZERO, dropped: Duration::ZERO, ticks: 0 }
    }

    /// Begins a frame that ends at `now`, on the events' clock.
    pub fn advance(&mut self, now: Duration) {
        let passed = now.saturating_sub(self.elapsed + self.dropped);
        self.delta = passed.min(CATCH_UP_LIMIT);
        self.elapsed += self.delta;
        self.dropped += passed - self.delta;
    }

    /// The next tick that this frame has reached, with its end on the events' clock.
    pub fn next_tick(&mut self) -> Option<(Time, Duration)> {
        let elapsed = Some(end_of(self.ticks + 1, self.rate)).filter(|&end| end <= self.elapsed)?;
        self.ticks += 1;
        let time = Time { elapsed, delta: 1.0 / self.rate as f32, ticks: self.ticks, fraction: 0.0 };
        Some((time, elapsed + self.dropped))
    }

    pub fn frame(&self) -> Time {
        let beyond = self.elapsed.saturating_sub(end_of(self.ticks, self.rate));
        let fraction = (beyond.as_secs_f32() * self.rate as f32).min(1.0);
        Time { elapsed: self.elapsed, delta: self.delta.as_secs_f32(), ticks: self.ticks, fraction }
    }
}

/// How long `count` steps take at `rate` a second.
pub(crate) fn end_of(count: u64, rate: u32) -> Duration {
    Duration::from_nanos((u128::from(count) * NANOS / u128::from(rate)) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_is_caught_up_for_a_quarter_of_a_second_and_its_events_go_to_the_first_tick() {
        let mut clock = Clock::new(100);
        clock.advance(Duration::from_secs(10));
        let ends: Vec<_> = std::iter::from_fn(|| clock.next_tick()).map(|(_, end)| end.as_millis()).collect();
        assert_eq!((ends.len(), ends[0], ends[24]), (25, 9_760, 10_000));

        clock.advance(Duration::from_millis(10_015));
        assert_eq!(std::iter::from_fn(|| clock.next_tick()).count(), 1);
        assert_eq!(clock.frame().elapsed(), Duration::from_millis(265));
        assert!((clock.frame().fraction() - 0.5).abs() < 1e-6);
    }
}
