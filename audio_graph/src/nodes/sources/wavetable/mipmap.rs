//! Cycles, each drawn again and again with fewer harmonics.

use crate::replica::{Packer, Portable, Unpacker, portable};

use std::f32::consts::PI;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex;

/// Points for each cycle of the highest harmonic. A cubic B-spline then keeps its images 94 dB down.
const OVERSAMPLING: usize = 16;

/// A level's share of the harmonics of the one before. With [`FADE`], it leaves 15 kHz whole at 44.1 kHz.
const THINNING: f32 = 0.77;

/// A level fades into the next while its highest harmonic crosses this last share of the way to half the rate.
const FADE: f32 = 0.1;

/// Richest first. The last level has no harmonics, and only the mean.
pub(super) struct Mipmap {
    levels: Vec<Level>,
    cycles: usize,
}

struct Level {
    harmonics: f32,
    points: usize,
    /// The spline's control points for one cycle after another, with three more each to wrap around.
    splines: Vec<f32>,
}

/// The level for a frequency, and how much of the next one to mix in.
#[derive(Clone, Copy)]
pub(super) struct Detail {
    level: usize,
    fade: f32,
}

impl Mipmap {
    /// There is at least one cycle, and all have the same length.
    pub fn new(cycles: &[&[f32]]) -> Result<Self, realfft::FftError> {
        let (mut planner, length) = (RealFftPlanner::new(), cycles[0].len());
        let forward = planner.plan_fft_forward(length);
        let mut spectra = vec![forward.make_output_vec(); cycles.len()];
        for (cycle, spectrum) in cycles.iter().zip(&mut spectra) {
            forward.process(&mut cycle.to_vec(), spectrum)?;
            if length.is_multiple_of(2) {
                // This bin has no mirror image to share its amplitude with.
                spectrum[length / 2] *= 0.5;
            }
        }

        let fewer = |&harmonics: &usize| (harmonics > 0).then_some((harmonics as f32 * THINNING) as usize);
        let levels = std::iter::successors(Some(length / 2), fewer).map(|harmonics| {
            let points = OVERSAMPLING * harmonics.max(4);
            let inverse = planner.plan_fft_inverse(points);
            let (mut bins, mut spline) = (inverse.make_input_vec(), inverse.make_output_vec());
            let mut splines = Vec::with_capacity(cycles.len() * (points + 3));
            for spectrum in &spectra {
                bins.fill(Complex::default());
                for (harmonic, bin) in bins[..=harmonics].iter_mut().enumerate() {
                    *bin = spectrum[harmonic] / (length as f32 * droop(harmonic as f32 / points as f32));
                }
                bins[0].im = 0.0;
                inverse.process(&mut bins, &mut spline)?;
                splines.extend(spline[points - 1..].iter().chain(&spline).chain(&spline[..2]));
            }
            Ok(Level { harmonics: harmonics as f32, points, splines })
        });
        Ok(Self { levels: levels.collect::<Result<_, _>>()?, cycles: cycles.len() })
    }

    pub fn cycles(&self) -> usize {
        self.cycles
    }

    /// In bytes.
    pub fn memory(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&level.splines[..])).sum()
    }

    /// `speed` is in cycles a sample, from 0 to ½.
    pub fn detail(&self, speed: f32) -> Detail {
        let level = self.levels.partition_point(|level| level.harmonics * speed >= 0.5);
        let highest = 2.0 * self.levels[level].harmonics * speed;
        Detail { level, fade: (highest - (1.0 - FADE)) / FADE }
    }

    /// `position` runs from the first cycle at 0 to the last at 1.
    pub fn read(&self, Detail { level, fade }: Detail, position: f32, phase: u32) -> f32 {
        let place = position.clamp(0.0, 1.0) * (self.cycles - 1) as f32;
        let (cycle, morph) = (place as usize, place - place as usize as f32);
        let of_level = |level: usize| {
            let level = &self.levels[level];
            blend(level.read(cycle, phase), morph, || level.read(cycle + 1, phase))
        };
        blend(of_level(level), fade, || of_level(level + 1))
    }
}

impl Level {
    fn read(&self, cycle: usize, phase: u32) -> f32 {
        let place = u64::from(phase) * self.points as u64;
        let (first, t) =
            (cycle * (self.points + 3) + (place >> 32) as usize, place as u32 as f32 / 2_f32.powi(32));
        let Some(&[a, b, c, d]) = self.splines[first..].first_chunk() else { return 0.0 };
        let cubic = (d - a + 3.0 * (b - c)) * t + 3.0 * (a + c - 2.0 * b);
        ((cubic * t + 3.0 * (c - a)) * t + a + 4.0 * b + c) * (1.0 / 6.0)
    }
}

/// The gain of a cubic B-spline at this many cycles a point.
fn droop(cycles: f32) -> f32 {
    if cycles > 0.0 { ((PI * cycles).sin() / (PI * cycles)).powi(4) } else { 1.0 }
}

fn blend(first: f32, share: f32, second: impl FnOnce() -> f32) -> f32 {
    if share > 0.0 { first + share * (second() - first) } else { first }
}

impl Portable for Level {
    fn pack(&self, out: &mut Packer) -> Option<()> {
        out.put(&(self.harmonics, self.points))?;
        out.put_slice(&self.splines)
    }

    fn unpack(input: &mut Unpacker) -> Option<Self> {
        Some(Self { harmonics: input.take()?, points: input.take()?, splines: input.take_slice()? })
    }
}

portable!(Mipmap { levels, cycles });
