//! When the next frame is due.

use std::time::{Duration, Instant};

/// Vsync does not hold back every display, so frames are capped too: at this much over the display's rate, which
/// leaves the pace to vsync where it works.
const CAP_OVER_REFRESH_RATE: f32 = 1.05;

pub(super) struct Pace {
    start: Instant,
    /// The same moment, on the clock that stamps SDL's events.
    sdl_start: Duration,
    next_frame: Instant,
}

impl Pace {
    pub fn new() -> Self {
        let start = Instant::now();
        Self { start, sdl_start: Duration::from_millis(sdl3::timer::ticks()), next_frame: start }
    }

    pub fn time_left(&self) -> Duration {
        self.next_frame.saturating_duration_since(Instant::now())
    }

    /// The time since the start of one of SDL's timestamps.
    pub fn date(&self, timestamp: u64) -> Duration {
        Duration::from_nanos(timestamp).saturating_sub(self.sdl_start)
    }

    /// Sleeps for what is left, since SDL waits in whole milliseconds, and returns the time since the start.
    ///
    /// An idle window starts that little early instead, since nobody sees it and each waking costs as much as its frame.
    pub fn begin_frame(&mut self, refresh_rate: Option<f32>, cap: Option<u32>, is_idle: bool) -> Duration {
        if !is_idle || self.time_left() > Duration::from_millis(1) {
            std::thread::sleep(self.time_left());
        }
        let now = Instant::now();
        // Counting from when this one was due keeps oversleeping from lowering the rate.
        self.next_frame = (self.next_frame + shortest_frame(refresh_rate, cap)).max(now);
        now - self.start
    }
}

/// Some displays give their rate as 0.
fn shortest_frame(refresh_rate: Option<f32>, cap: Option<u32>) -> Duration {
    let display = refresh_rate.map(|rate| CAP_OVER_REFRESH_RATE * if rate >= 20.0 { rate } else { 60.0 });
    let caps = display.into_iter().chain(cap.filter(|&cap| cap > 0).map(|cap| cap as f32));
    caps.reduce(f32::min).map_or(Duration::ZERO, |rate| Duration::from_secs_f64(1.0 / f64::from(rate)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lower_of_the_cap_and_a_little_over_the_displays_rate_sets_the_pace() {
        let micros = |refresh_rate, cap| shortest_frame(refresh_rate, cap).as_micros();
        assert_eq!(
            [micros(None, None), micros(None, Some(250)), micros(Some(144.0), Some(25))],
            [0, 4_000, 40_000]
        );
        assert_eq!([micros(Some(100.0), Some(250)), micros(Some(0.0), None)], [9_523, 15_873]);
    }
}
