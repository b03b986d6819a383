use std::array::from_fn;
use std::f64::consts::PI;
use std::sync::Arc;

use crate::nodes::effects::fir::Recent;

const FACTOR: usize = 8;
/// The length of each filter, at the engine's rate.
const SPAN: usize = 48;
const TAPS: usize = FACTOR * SPAN;

/// In samples at the engine's rate. It counts on the work in between taking half a fast sample.
pub const LATENCY: u32 = SPAN as u32 - 1;

/// Linear-phase filters that are flat to 0.42 of the engine's rate, and 90 dB down from 0.54.
#[derive(Debug)]
struct Filters {
    up: [[f32; SPAN]; FACTOR],
    down: [f32; TAPS],
}

/// Runs a function of one channel at eight times the engine's rate.
#[derive(Clone, Debug)]
pub struct Oversampler {
    filters: Arc<Filters>,
    slow: Recent<SPAN>,
    fast: Recent<TAPS>,
}

impl Oversampler {
    /// The bytes that clones share.
    pub const SHARED_MEMORY: usize = size_of::<Filters>();

    pub fn new() -> Self {
        // One filter is a tap shorter, which makes the latency whole.
        let up = from_fn(|phase| from_fn(|age| FACTOR as f32 * lowpass(age * FACTOR + phase, TAPS - 1)));
        let filters = Arc::new(Filters { up, down: from_fn(|tap| lowpass(tap, TAPS)) });
        Self { filters, slow: Recent::default(), fast: Recent::default() }
    }

    pub fn clear(&mut self) {
        (self.slow, self.fast) = Default::default();
    }

    #[inline]
    pub fn tick(&mut self, input: f32, mut work: impl FnMut(f32) -> f32) -> f32 {
        self.slow.push(input);
        for weights in &self.filters.up {
            self.fast.push(work(self.slow.weigh(weights)));
        }
        self.fast.weigh(&self.filters.down)
    }
}

/// One tap of a sinc under a Kaiser window.
fn lowpass(tap: usize, taps: usize) -> f32 {
    const BETA: f64 = 9.0;
    const BAND: f64 = 2.0 * 0.48 / FACTOR as f64;
    if tap >= taps {
        return 0.0;
    }
    let middle = 0.5 * (taps - 1) as f64;
    let offset = tap as f64 - middle;
    let sinc = if offset == 0.0 { BAND } else { (PI * BAND * offset).sin() / (PI * offset) };
    (sinc * bessel(BETA * (1.0 - (offset / middle).powi(2)).sqrt()) / bessel(BETA)) as f32
}

/// The modified Bessel function of order zero.
fn bessel(x: f64) -> f64 {
    (1..24).rev().fold(1.0, |sum, k| 1.0 + sum * (0.5 * x / f64::from(k)).powi(2))
}
