use super::{Clock, Moment, TICK};
use crate::Time;

/// The speed of the game's own clock.
const ONE: u128 = 1 << 20;

/// A layer's time, as a straight line over the game's that bends wherever the speed was changed.
#[derive(Debug)]
pub(crate) struct LayerClock {
    /// The game's time at the last bend, and the layer's own.
    bend: (Moment, Moment),
    speed: u128,
    ticks: u64,
    /// Its time at the end of the frame before.
    shown: Moment,
    /// How many frames it has run in, which is what its shaders see as `frame.index`.
    frames: u32,
}

impl LayerClock {
    /// It counts from the game's last tick, so that it ticks together with the other layers.
    pub fn new(game: &Clock) -> Self {
        let beyond = game.now % TICK;
        Self { bend: (game.now - beyond, 0), speed: ONE, ticks: 0, shown: beyond, frames: 0 }
    }

    /// Back at full speed, it waits for less than a tick, to fall into step with the other layers.
    pub fn set_speed(&mut self, game: &Clock, speed: f32) {
        let speed = (f64::from(speed) * ONE as f64).round() as u128;
        if speed != self.speed {
            let own = self.own(game);
            let wait = if speed == ONE { (own % TICK + TICK - game.now % TICK) % TICK } else { 0 };
            (self.bend, self.speed) = ((game.now + wait, own), speed);
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.speed == 0
    }

    /// On the game's clock.
    pub fn next_tick(&self) -> Option<Moment> {
        let to_go = (Moment::from(self.ticks + 1) * TICK).saturating_sub(self.bend.1);
        (!self.is_stopped()).then(|| self.bend.0 + (to_go * ONE).div_ceil(self.speed))
    }

    pub fn begin_tick(&mut self) {
        self.ticks += 1;
    }

    pub fn tick_time(&self, game: &Clock) -> Time {
        let (elapsed, delta) = (game.duration(Moment::from(self.ticks) * TICK), 1.0 / game.rate as f32);
        let real_delta = if self.is_stopped() { delta } else { delta * (ONE as f32 / self.speed as f32) };
        Time {
            elapsed,
            delta,
            tick_delta: delta,
            ticks: self.ticks,
            fraction: 0.0,
            real_elapsed: game.now(),
            real_delta,
        }
    }

    pub fn frame_time(&self, game: &Clock) -> Time {
        let own = self.own(game);
        let beyond = own.saturating_sub(Moment::from(self.ticks) * TICK);
        Time {
            elapsed: game.duration(own),
            delta: game.duration(own - self.shown).as_secs_f32(),
            tick_delta: 1.0 / game.rate as f32,
            ticks: self.ticks,
            fraction: (beyond as f32 / TICK as f32).min(1.0),
            real_elapsed: game.now(),
            real_delta: (game.frame[1] - game.frame[0]).as_secs_f32(),
        }
    }

    pub fn frame_index(&self) -> u32 {
        self.frames
    }

    pub fn end_frame(&mut self, game: &Clock) {
        (self.shown, self.frames) = (self.own(game), self.frames.wrapping_add(u32::from(!self.is_stopped())));
    }

    fn own(&self, game: &Clock) -> Moment {
        self.bend.1 + game.now.saturating_sub(self.bend.0) * self.speed / ONE
    }
}
