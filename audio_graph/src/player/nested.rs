//! A whole engine, played as one sound of another.

use super::source::bounded;
use crate::Engine;
use crate::dsp::Moment;
use crate::machine::{Dial, Samples};
use crate::program::BLOCK;
use crate::sound::{SpeedGate, Varispeed};

pub(super) struct Nested {
    pub engine: Box<Engine>,
    pub speed: Dial,
    /// The frames that it has played, which is the time that `speed` goes by.
    pub frame: u64,
    varispeed: Varispeed,
    gate: SpeedGate,
}

impl Nested {
    pub fn new(mut engine: Engine) -> Self {
        engine.set_channels(2);
        let gate = SpeedGate::new(engine.rate());
        Self { engine: Box::new(engine), speed: Dial::at(1.0), frame: 0, varispeed: Varispeed::new(), gate }
    }

    /// Writes two channels, a block apart. `speeds` is room to work in.
    pub fn play(&mut self, out: &mut [f32], speeds: &mut [f32], moment: Moment) {
        self.speed.fill(self.frame, speeds);
        self.engine.set_real_time(moment.real_time);
        self.keep_step(moment.frame, self.speed.value(self.frame));
        self.varispeed.play(speeds, out.split_at_mut(BLOCK).into(), |samples| {
            self.engine.fill(samples);
            samples.iter_mut().for_each(|sample| *sample = bounded(*sample));
        });
        self.gate.apply(out, BLOCK, 0..speeds.len(), Samples::Moving(speeds));
        self.frame += speeds.len() as u64;
    }

    /// Takes commands while its time stands still, or they would fill its queue.
    pub fn wait(&mut self) {
        self.engine.obey_at_rest();
    }

    fn keep_step(&self, outer_frame: u64, speed: f32) {
        let inner_frame = self.engine.frame() as f64 - self.varispeed.ahead();
        self.engine.heard().keep_step(inner_frame - outer_frame as f64 * f64::from(speed), speed.into());
    }
}
