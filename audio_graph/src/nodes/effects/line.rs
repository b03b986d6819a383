//! A delay line that can be read between its samples.
//!
//! It is read by centred Lagrange interpolation, which is exact at whole samples and has no gain above 1 at any
//! frequency, so that it cannot make a loop grow.

use super::level::flush;

/// How many samples a read takes on each side.
pub(super) const REACH: usize = 4;
const POINTS: usize = 2 * REACH;

/// Where to read a line, and how to weigh the samples there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    /// The delay of the first weight.
    first: usize,
    weights: [f32; POINTS],
}

impl Head {
    /// Reads at a delay of `samples`, and touches nothing whose delay is under `nearest`. Close to that, it makes
    /// do with fewer points.
    #[inline]
    pub fn new(samples: f64, nearest: usize) -> Self {
        let samples = samples.max(nearest as f64);
        let whole = samples as usize;
        let fraction = (samples - whole as f64) as f32;
        if fraction == 0.0 {
            return Self { first: whole, weights: [1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0] };
        }
        let reach = REACH.min(whole - nearest + 1);
        let weights = match reach {
            1 => lagrange::<2>(fraction),
            2 => lagrange::<4>(fraction),
            3 => lagrange::<6>(fraction),
            _ => lagrange::<POINTS>(fraction),
        };
        Self { first: whole + 1 - reach, weights }
    }

    /// The same for a time. One that is as near to a whole number of samples as an `f32` can say is taken as that.
    #[inline]
    pub fn at_time(seconds: f32, rate: f32, nearest: usize) -> Self {
        let samples = f64::from(seconds) * f64::from(rate);
        let whole = (samples + 0.5) as usize as f64;
        let is_whole = (samples - whole).abs() <= samples * f64::from(f32::EPSILON);
        Self::new(if is_whole { whole } else { samples }, nearest)
    }
}

/// The weights of `N` points for a place `fraction` of the way between the middle two.
#[inline]
fn lagrange<const N: usize>(fraction: f32) -> [f32; POINTS] {
    let mut weights = const { scales(N) };
    let distance = |point: usize| fraction + ((N / 2 - 1) as f32 - point as f32);
    let (mut before, mut after) = (1.0, 1.0);
    for point in 0..N {
        weights[point] *= before;
        before *= distance(point);
        weights[N - 1 - point] *= after;
        after *= distance(N - 1 - point);
    }
    weights
}

/// For each point, one over the product of its distances from the others.
const fn scales(points: usize) -> [f32; POINTS] {
    let (mut scales, mut point) = ([0.0; POINTS], 0);
    while point < points {
        let (mut product, mut other) = (1.0, 0);
        while other < points {
            product *= if other == point { 1.0 } else { point as f32 - other as f32 };
            other += 1;
        }
        scales[point] = 1.0 / product;
        point += 1;
    }
    scales
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// Older samples come later. The start is repeated after the end, so that no read has to wrap.
    ring: Vec<f32>,
    newest: usize,
}

impl Line {
    /// A line for delays of up to `seconds`.
    pub fn new(seconds: f32, rate: f32) -> Self {
        Self { ring: vec![0.0; Self::length(seconds, rate)], newest: 0 }
    }

    /// The bytes of such a line.
    pub fn memory(seconds: f32, rate: f32) -> usize {
        Self::length(seconds, rate) * size_of::<f32>()
    }

    fn length(seconds: f32, rate: f32) -> usize {
        (f64::from(seconds) * f64::from(rate)).ceil() as usize + 2 + 2 * POINTS
    }

    /// `other` must be as long.
    pub fn copy_from(&mut self, other: &Self) {
        self.ring.copy_from_slice(&other.ring);
        self.newest = other.newest;
    }

    pub fn clear(&mut self) {
        self.ring.fill(0.0);
    }

    #[inline]
    pub fn push(&mut self, sample: f32) {
        let length = self.ring.len() - POINTS;
        self.newest = self.newest.checked_sub(1).unwrap_or(length - 1);
        self.ring[self.newest] = flush(sample);
        if self.newest < POINTS {
            self.ring[self.newest + length] = self.ring[self.newest];
        }
    }

    /// Reads for the moment that is `ahead` samples after the last push. The head's `nearest` is at least that.
    #[inline]
    pub fn read(&self, head: &Head, ahead: usize) -> f32 {
        let (length, start) = (self.ring.len() - POINTS, self.newest + head.first.saturating_sub(ahead));
        let samples = &self.ring[if start < length { start } else { start - length }..][..POINTS];
        let pair =
            |at: usize| samples[at] * head.weights[at] + samples[at + REACH] * head.weights[at + REACH];
        (pair(0) + pair(2)) + (pair(1) + pair(3))
    }
}
