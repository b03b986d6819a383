use std::time::Duration;

/// Turns the time on the wall into the game's, which leaves out what a stall had too much.
///
/// Catching up on all of it would make the next frame late as well.
#[derive(Debug)]
pub(crate) struct WallClock {
    catch_up: Duration,
    dropped: Duration,
    /// The start and the end of this frame, in the game's time.
    frame: [Duration; 2],
}

impl WallClock {
    pub fn new(catch_up: Duration) -> Self {
        Self { catch_up, dropped: Duration::ZERO, frame: [Duration::ZERO; 2] }
    }

    /// Begins a frame that ends at `wall`, and gives that in the game's time.
    pub fn advance(&mut self, wall: Duration) -> Duration {
        let start = self.frame[1];
        let passed = wall.saturating_sub(start + self.dropped);
        self.dropped += passed.saturating_sub(self.catch_up);
        self.frame = [start, start + passed.min(self.catch_up)];
        self.frame[1]
    }

    /// The time inside this frame of an event that came during it.
    pub fn date(&self, wall: Duration) -> Duration {
        let last = self.frame[1].saturating_sub(Duration::from_nanos(1));
        wall.saturating_sub(self.dropped).min(last).max(self.frame[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_counts_up_to_the_limit_and_its_events_come_at_its_start() {
        let (ms, mut clock) = (Duration::from_millis, WallClock::new(Duration::from_millis(250)));
        assert_eq!(clock.advance(ms(10)), ms(10));
        assert_eq!(clock.advance(ms(10_010)), ms(260));
        assert_eq!([clock.date(ms(5_000)), clock.date(ms(10_000))], [ms(10), ms(250)]);
        assert_eq!(clock.advance(ms(10_025)), ms(275));
        assert_eq!(clock.date(ms(99_999)), ms(275) - Duration::from_nanos(1));
    }
}
