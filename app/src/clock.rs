//! The game's clock, and those of its layers. All count in whole numbers, so that ticks never drift, and fall at the
//! same moments however the frames do.

mod layer;
mod wall;

use std::time::Duration;

pub(crate) use self::layer::LayerClock;
pub(crate) use self::wall::WallClock;

/// A time in billionths of a tick, which are nanoseconds times the tick rate.
pub(crate) type Moment = u128;

const TICK: Moment = 1_000_000_000;

#[derive(Debug)]
pub(crate) struct Clock {
    rate: u32,
    now: Moment,
    /// The game ticks at the usual rate even if no layer does.
    ticks: u64,
    /// The start and the end of this frame.
    frame: [Duration; 2],
}

impl Clock {
    pub fn new(rate: u32) -> Self {
        Self { rate, now: 0, ticks: 0, frame: [Duration::ZERO; 2] }
    }

    pub fn begin_frame(&mut self, end: Duration) {
        self.frame = [self.frame[1], end.max(self.frame[1])];
    }

    pub fn now(&self) -> Duration {
        self.duration(self.now)
    }

    pub fn next_tick(&self) -> Moment {
        Moment::from(self.ticks + 1) * TICK
    }

    /// Moves on to a moment at which something ticks, and says whether the game itself does.
    pub fn tick(&mut self, due: Moment) -> bool {
        let is_own = due == self.next_tick();
        (self.now, self.ticks) = (self.now.max(due), self.ticks + u64::from(is_own));
        is_own
    }

    /// Moves on to a time that is before the next tick.
    pub fn reach(&mut self, time: Duration) {
        self.now = self.now.max(time.as_nanos() * u128::from(self.rate));
    }

    pub fn duration(&self, moment: Moment) -> Duration {
        Duration::from_nanos((moment / u128::from(self.rate)) as u64)
    }
}

/// How long `count` steps take at `rate` a second.
pub(crate) fn end_of(count: u64, rate: u32) -> Duration {
    Clock::new(rate).duration(Moment::from(count) * TICK)
}
