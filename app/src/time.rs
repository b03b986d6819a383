use std::time::Duration;

/// A layer's clock, as of one tick or one frame. It starts when the layer enters, follows its
/// [time scale](crate::LayerSettings::set_time_scale), and stands still while it is paused.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    pub(crate) elapsed: Duration,
    pub(crate) delta: f32,
    pub(crate) tick_delta: f32,
    pub(crate) ticks: u64,
    pub(crate) fraction: f32,
    pub(crate) real_elapsed: Duration,
    pub(crate) real_delta: f32,
}

impl Time {
    /// The layer's time at the end of this tick or frame.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// [`Time::elapsed`] in seconds, which is what the layer's shaders see as `frame.time`.
    pub fn seconds(&self) -> f32 {
        self.elapsed.as_secs_f32()
    }

    /// How many of the layer's seconds this tick or frame covers. It is the same for all ticks, at any time scale.
    pub fn delta(&self) -> f32 {
        self.delta
    }

    /// The [`Time::delta`] of a tick, also outside one.
    pub fn tick_delta(&self) -> f32 {
        self.tick_delta
    }

    /// How many of the layer's ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// How far this frame is from the last tick to the next, from 0 to 1, to draw between two states. In a tick, 0.
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// The time since the game started, which no pause or scale changes. Input events are dated by it.
    ///
    /// A stall counts for the catch-up limit at most.
    pub fn real_elapsed(&self) -> Duration {
        self.real_elapsed
    }

    /// How many seconds of [`Time::real_elapsed`] this tick or frame covers.
    pub fn real_delta(&self) -> f32 {
        self.real_delta
    }
}
