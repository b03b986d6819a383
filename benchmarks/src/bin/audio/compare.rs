//! Checks that two contestants make the same sound, before either is timed.

use std::f64::consts::TAU;

use patchlight_audio::{Audio, Patch, Result};
use realfft::RealFftPlanner;

use crate::RATE;

/// The power at each frequency, through a window whose side lobes are 140 dB down.
pub fn power_spectrum(samples: &[f32]) -> Vec<f64> {
    let window = |index: usize| (0.5 - 0.5 * (TAU * index as f64 / samples.len() as f64).cos()).powi(4);
    let mut windowed: Vec<f64> =
        samples.iter().enumerate().map(|(at, &x)| f64::from(x) * window(at)).collect();
    let transform = RealFftPlanner::new().plan_fft_forward(samples.len());
    let mut bins = transform.make_output_vec();
    transform.process(&mut windowed, &mut bins).expect("the lengths come from the plan");
    bins.iter().map(|bin| bin.norm_sqr()).collect()
}

/// Both are one second of interleaved stereo. In every octave that matters, their levels must agree.
///
/// Phases differ between the libraries, and so does a saw's scale, by a little over 1 dB.
pub fn assert_same_sound(ours: &[f32], theirs: &[f32]) {
    for channel in 0..2 {
        let [ours, theirs] = [ours, theirs].map(|sound| {
            let power = power_spectrum(&sound.iter().skip(channel).step_by(2).copied().collect::<Vec<_>>());
            (5..14).map(|octave| power[1 << octave..2 << octave].iter().sum()).collect::<Vec<f64>>()
        });
        let loudest = theirs.iter().copied().fold(0.0, f64::max);
        assert!(loudest > 1.0, "the peer is silent");
        for (octave, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
            let difference = 10.0 * (ours / theirs).log10();
            let matters = ours.max(*theirs) > loudest * 1e-3;
            assert!(
                !matters || difference.abs() < 3.0,
                "from {} Hz they differ by {difference:.1} dB",
                32 << octave
            );
        }
    }
}

/// The saw that is timed must alias below -90 dB over the pitches that it plays.
pub fn assert_saw_is_clean() -> Result<()> {
    for pitch in [55.3, 440.7, 1759.1] {
        let patch = Patch::new();
        patch.output(patch.saw(pitch));
        let power = power_spectrum(&Audio::detached(patch, RATE)?.1.render(RATE as usize));
        let is_harmonic = |hz: usize| (hz as f64 - (hz as f64 / pitch).round() * pitch).abs() < 12.0;
        let alias = (0..20_000).filter(|&hz| !is_harmonic(hz)).map(|hz| power[hz]).fold(0.0, f64::max);
        let level = 10.0 * (alias / power.iter().copied().fold(0.0, f64::max)).log10();
        assert!(level < -90.0, "the saw at {pitch} Hz aliases at {level:.1} dB");
    }
    Ok(())
}
