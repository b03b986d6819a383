//! The resampler's filters: windowed sincs, tabulated for each step and for each place between two frames.
//!
//! A kernel passes 0.4 of the lower of the two rates, and takes 100 dB off all above 0.6 of it. Playing faster
//! stretches it, so that what would fold back is cut first.

use std::f64::consts::PI;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use crate::lanes::GROUP;

/// The most frames of a clip for each frame played.
pub(super) const STEP_LIMIT: f64 = 256.0;

/// Of the kernel that is not stretched.
const TAPS: f64 = 32.0;
const PHASES: f64 = 192.0;

const KERNELS_AN_OCTAVE: u32 = 8;

/// A kernel serves steps this much greater than its own, so that a slight vibrato does not change kernels.
const LENIENCE: f64 = 1.02;

/// The shape of the Kaiser window.
const BETA: f64 = 10.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Taps(pub [f32; GROUP]);

pub(super) struct Kernel {
    /// The greatest step that it serves.
    limit: f64,
    /// It reads this many frames on each side.
    pub reach: usize,
    phases: u64,
    /// A row for each phase, and one more.
    rows: Vec<Taps>,
}

/// From the narrowest to the widest. The first use must not be on the audio thread.
pub(super) static KERNELS: LazyLock<Vec<Kernel>> = LazyLock::new(|| {
    let stretch = |index| (f64::from(index) / f64::from(KERNELS_AN_OCTAVE)).exp2();
    (0..=STEP_LIMIT.log2() as u32 * KERNELS_AN_OCTAVE).map(|index| Kernel::new(stretch(index))).collect()
});

impl Kernel {
    pub fn for_step(kernels: &[Self], step: f64) -> &Self {
        &kernels[kernels.partition_point(|kernel| kernel.limit < step).min(kernels.len() - 1)]
    }

    /// The rows before and after a place between two frames, and how far it is from the first to the second.
    #[inline(always)]
    pub fn rows(&self, fraction: u32) -> (&[Taps], &[Taps], f32) {
        let (phase, width) = (u64::from(fraction) * self.phases, 2 * self.reach / GROUP);
        let (before, after) = self.rows[(phase >> 32) as usize * width..][..2 * width].split_at(width);
        (before, after, (phase as u32 >> 8) as f32 / (1 << 24) as f32)
    }

    fn new(stretch: f64) -> Self {
        let taps = ((TAPS * stretch).round() as usize).next_multiple_of(GROUP);
        let (reach, phases) = (taps / 2, (PHASES / stretch).ceil() as usize);
        let mut rows = vec![Taps::zeroed(); (phases + 1) * taps / GROUP];
        for (phase, row) in bytemuck::cast_slice_mut::<_, f32>(&mut rows).chunks_mut(taps).enumerate() {
            let centre = (reach - 1) as f64 + phase as f64 / phases as f64;
            let weights: Vec<f64> = (0..taps).map(|tap| weight((tap as f64 - centre) / stretch)).collect();
            let total: f64 = weights.iter().sum();
            row.iter_mut().zip(weights).for_each(|(tap, weight)| *tap = (weight / total) as f32);
        }
        Self { limit: stretch * LENIENCE, reach, phases: phases as u64, rows }
    }
}

/// It is exactly zero at whole distances, so that a frame that is hit exactly comes through unchanged.
fn weight(distance: f64) -> f64 {
    let inside = 1.0 - (2.0 * distance / TAPS).powi(2);
    match distance {
        0.0 => bessel(BETA * BETA),
        _ if inside <= 0.0 || distance.fract() == 0.0 => 0.0,
        _ => (PI * distance).sin() / (PI * distance) * bessel(BETA * BETA * inside),
    }
}

/// The modified Bessel function I₀ of the root of `square`.
fn bessel(square: f64) -> f64 {
    (1..20).rev().fold(1.0, |sum, k| 1.0 + sum * (square * (0.25 / f64::from(k * k))))
}
