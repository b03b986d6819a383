//! Plays sound that is made on demand, at any speed.
//!
//! At speed 1 it asks for no frame ahead of time and changes none, so commands still land on their sample.

use super::kernels::{KERNELS, Kernel};
use crate::Sound;

/// Places and steps have 32 bits of fraction.
const FRAME: u64 = 1 << 32;

/// Back at speed 1, the place creeps to a whole frame by this much a frame: under 2 cents, for 21 ms at most.
const CREEP: u64 = FRAME >> 10;

/// The most frames that are asked for at once.
const GULP: usize = 1024;

pub(crate) struct Varispeed {
    /// Stereo frames, from `history` before the place on.
    window: Vec<[f32; 2]>,
    filled: usize,
    place: u64,
    history: usize,
    kernels: &'static [Kernel],
}

impl Varispeed {
    pub fn new() -> Self {
        let history = Kernel::for_step(&KERNELS, Sound::SPEED_LIMIT.into()).reach;
        let (window, place) = (vec![[0.0; 2]; 2 * history + 2 * GULP], history as u64 * FRAME);
        Self { window, filled: history, place, history, kernels: &KERNELS }
    }

    /// How many frames have been made and not yet played.
    pub fn ahead(&self) -> f64 {
        self.filled as f64 - self.place as f64 / FRAME as f64
    }

    /// Plays one frame for each speed. `make` fills interleaved samples.
    ///
    /// It makes just the frames that it reads, so where a call ends does not decide when a command is heard.
    pub fn play(&mut self, speeds: &[f32], [left, right]: [&mut [f32]; 2], mut make: impl FnMut(&mut [f32])) {
        let length = GULP / speeds.iter().fold(1.0, |most, &speed| speed.max(most)).ceil() as usize;
        let mut outs = left.iter_mut().zip(right);
        for speeds in speeds.chunks(length) {
            let (mut place, mut end) = (self.place, 0);
            for &speed in speeds {
                let (kernel, next) = self.gear(place, speed);
                (end, place) =
                    (end.max((place / FRAME) as usize + kernel.map_or(0, |kernel| kernel.reach) + 1), next);
            }
            if end > self.filled {
                self.refill(end - self.frame(), &mut make);
            }
            for (&speed, (left, right)) in speeds.iter().zip(&mut outs) {
                let (kernel, next) = self.gear(self.place, speed);
                [*left, *right] = kernel.map_or(self.window[self.frame()], |kernel| self.between(kernel));
                self.place = next;
            }
        }
    }

    /// The kernel to read a place with, unless it is hit exactly at speed 1, and the next place.
    fn gear(&self, place: u64, speed: f32) -> (Option<&'static Kernel>, u64) {
        let (step, fraction) = ((f64::from(speed) * FRAME as f64) as u64, place % FRAME);
        let kernel = (step != FRAME || fraction != 0).then(|| Kernel::for_step(self.kernels, speed.into()));
        (kernel, place + step + if step == FRAME { CREEP.min((FRAME - fraction) % FRAME) } else { 0 })
    }

    fn frame(&self) -> usize {
        (self.place / FRAME) as usize
    }

    /// Makes frames until there are `count` from the place on.
    fn refill(&mut self, count: usize, make: &mut impl FnMut(&mut [f32])) {
        let stale = self.frame() - self.history;
        self.window.copy_within(stale..self.filled, 0);
        (self.filled, self.place) = (self.filled - stale, self.place - stale as u64 * FRAME);
        let end = self.frame() + count;
        make(self.window[self.filled..end].as_flattened_mut());
        self.filled = end;
    }

    fn between(&self, kernel: &Kernel) -> [f32; 2] {
        let (before, after, blend) = kernel.rows(self.place as u32);
        let [before, after]: [&[f32]; 2] = [before, after].map(bytemuck::cast_slice);
        let taps = before.iter().zip(after).map(|(before, after)| before + (after - before) * blend);
        taps.zip(&self.window[self.frame() + 1 - kernel.reach..])
            .fold([0.0; 2], |sum, (tap, frame)| [sum[0] + tap * frame[0], sum[1] + tap * frame[1]])
    }
}
