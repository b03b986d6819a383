//! A feedback delay network behind three stages of diffusion.
//!
//! What is modulated is the matrix, not the delays: pairs of paths turn slowly into each other. That keeps the
//! room's modes from ringing and, unlike interpolation, loses no energy, so the decay time is the stated one.

use std::array::from_fn;
use std::f64::consts::TAU;

use super::bank::{Bank, Frame, PATHS, scatter};
use crate::nodes::effects::damper::Damper;

/// At size 1, in seconds: the longest delay of each stage of diffusion, and the shortest and longest round.
const DIFFUSION: [f64; 3] = [0.007, 0.016, 0.031];
const ROUNDS: [f64; 2] = [0.045, 0.14];
/// The longest that sound can be inside a room of size 1 without coming out.
pub const CROSSING: f32 = 0.2;

/// Turns a second, for each pair of paths.
const TURNING: [f64; PATHS / 2] = [0.23, -0.89, 0.47, -0.37, 0.73, -0.59, 1.07, -0.13];
/// The gain of the diffused input, which fills the time before the first round.
const EARLY: f32 = 0.6;

/// What the walls take on each round.
#[derive(Clone, Debug)]
pub struct Walls {
    gains: Frame,
    dampers: [Damper; PATHS],
    /// Gives the response about the energy of the input, however long it is.
    level: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Room {
    rate: f64,
    diffusers: [Bank; 3],
    rounds: Bank,
    damped: Frame,
    /// The cosines and the sines of each pair's angle, and of its step.
    angles: [[f32; PATHS / 2]; 2],
    steps: [[f32; PATHS / 2]; 2],
}

impl Room {
    pub fn new(size: f32, rate: f32) -> Self {
        let (rate, scale) = (f64::from(rate), f64::from(size * rate));
        let diffusers = from_fn(|stage| {
            Bank::new(from_fn(|path| {
                // Each path has its own share of the stage's time, and an irregular place in that.
                let share = (path * [7, 11, 5][stage] + stage) % PATHS;
                let place = (((stage * PATHS + path + 1) as f64).powi(2) * 0.618_034).fract();
                (DIFFUSION[stage] * scale * (share as f64 + place) / PATHS as f64) as usize + 1
            }))
        });
        // Lengths that are different primes never fall into step.
        let mut length = 1;
        let lengths: [usize; PATHS] = from_fn(|rank| {
            let seconds = ROUNDS[0] * (ROUNDS[1] / ROUNDS[0]).powf(rank as f64 / (PATHS - 1) as f64);
            length = next_prime(((seconds * scale) as usize).max(length + 1));
            length
        });
        let rounds = Bank::new(from_fn(|path| lengths[path * 7 % PATHS]));
        let steps = [f64::cos, f64::sin].map(|part| TURNING.map(|turns| part(TAU * turns / rate) as f32));
        Self { rate, diffusers, rounds, steps, ..Self::default() }
    }

    /// About the bytes of such a room, from the mean length of a path.
    pub fn memory(size: f32, rate: f32) -> usize {
        let seconds = 0.5 * DIFFUSION.iter().chain(&ROUNDS).sum::<f64>();
        (seconds * f64::from(size * rate)) as usize * size_of::<Frame>()
    }

    pub fn clear(&mut self) {
        self.diffusers.iter_mut().chain([&mut self.rounds]).for_each(Bank::clear);
        self.damped = [0.0; PATHS];
        self.angles = [f32::cos, f32::sin].map(|part| from_fn(|pair| part(2.4 * pair as f32)));
    }

    /// Walls that take 60 dB in `decay` seconds, and twice as much at `damping` Hz.
    pub fn walls(&self, decay: f32, damping: f32) -> Walls {
        let loss = 1000_f64.ln() / (f64::from(decay) * self.rate);
        let gains: [f64; PATHS] = from_fn(|path| (-loss * self.rounds.length(path) as f64).exp());
        let bend = Damper::bend(TAU * f64::from(damping) / self.rate);
        // One pole that took more than 6 dB a round would reach far down into the middle.
        let dampers = gains.map(|gain| Damper::new((gain.powi(-2) - 1.0).min(3.0) / bend));
        let kept = gains.iter().map(|gain| gain * gain).sum::<f64>() / PATHS as f64;
        let energy = f64::from(EARLY * EARLY) + kept / (1.0 - kept);
        Walls { gains: gains.map(|gain| gain as f32), dampers, level: energy.sqrt().recip() as f32 }
    }

    #[inline]
    pub fn tick(&mut self, input: [f32; 2], walls: &Walls) -> [f32; 2] {
        let mut early: Frame = from_fn(|path| input[path % 2]);
        for bank in &mut self.diffusers {
            let delayed = bank.oldest();
            bank.push(&early);
            early = scatter(delayed);
        }
        let mut late = self.rounds.oldest();
        for (path, late) in late.iter_mut().enumerate() {
            *late = walls.dampers[path].tick(*late * walls.gains[path], &mut self.damped[path]);
        }
        let late = scatter(late);
        let turned = self.turn(late);
        self.rounds.push(&from_fn(|path| turned[path] + early[path]));
        [(EARLY * early[3] + late[5]) * walls.level, (EARLY * early[12] + late[10]) * walls.level]
    }

    #[inline]
    fn turn(&mut self, mut frame: Frame) -> Frame {
        for pair in 0..PATHS / 2 {
            let (cos, sin) = (self.angles[0][pair], self.angles[1][pair]);
            let (first, second) = (frame[pair], frame[pair + PATHS / 2]);
            (frame[pair], frame[pair + PATHS / 2]) = (cos * first - sin * second, sin * first + cos * second);
            // Rounding would carry the angle off the unit circle, and the loop's gain off 1.
            let correction = 1.5 - 0.5 * (cos * cos + sin * sin);
            let (step_cos, step_sin) = (self.steps[0][pair], self.steps[1][pair]);
            self.angles[0][pair] = (cos * step_cos - sin * step_sin) * correction;
            self.angles[1][pair] = (sin * step_cos + cos * step_sin) * correction;
        }
        frame
    }
}

fn next_prime(from: usize) -> usize {
    (from..).find(|&number| (2..=number.isqrt()).all(|factor| number % factor != 0)).unwrap_or(from)
}
