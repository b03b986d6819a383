//! The pitches in a sound, by the definition of the Fourier transform.

use std::f64::consts::TAU;

pub const RATE: usize = 48_000;

/// The frequency of a MIDI note in equal temperament.
pub fn hz(note: i32) -> f64 {
    440.0 * (f64::from(note - 69) / 12.0).exp2()
}

/// The mean of each pair of interleaved samples.
pub fn mono(stereo: &[f32]) -> Vec<f32> {
    stereo.as_chunks().0.iter().map(|[left, right]| (left + right) / 2.0).collect()
}

/// The amplitude at one frequency, through a Hann window.
pub fn amplitude(samples: &[f32], hz: f64) -> f64 {
    let (count, mut sine, mut cosine) = (samples.len() as f64, 0.0, 0.0);
    for (index, &sample) in samples.iter().enumerate() {
        let weighted = f64::from(sample) * (1.0 - (TAU * index as f64 / count).cos());
        let (sin, cos) = (TAU * hz * index as f64 / RATE as f64).sin_cos();
        (sine, cosine) = (sine + weighted * sin, cosine + weighted * cos);
    }
    2.0 * f64::hypot(sine, cosine) / count
}

/// Whether a note can be heard, is the loudest from C3 to C7, and is in tune to a tenth of a semitone.
pub fn is_loudest(samples: &[f32], note: i32) -> bool {
    let own = amplitude(samples, hz(note));
    let beside = [0.988, 1.012].map(|ratio| ratio * hz(note));
    let mut others = (48..=96).filter(|&other| other != note).map(hz).chain(beside);
    own > 0.005 && others.all(|other| amplitude(samples, other) < own)
}

/// How strong a note is at 2.5 times its pitch, against its pitch. A saw has nothing there, and the demo's bell has.
pub fn clang(samples: &[f32], note: i32) -> f64 {
    amplitude(samples, 2.5 * hz(note)) / amplitude(samples, hz(note))
}
