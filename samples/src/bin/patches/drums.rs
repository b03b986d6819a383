//! Drums from sines, noise and envelopes. A step's note tunes its drum.

use patchlight::audio::nodes::Steps;
use patchlight::audio::{Beats, Voicing};
use patchlight::prelude::*;

/// Two bars of sixteenth notes.
const KICK: &str = "G1 . . . . . . . G1 . G1 . . . . . | G1 . . . . . . G1 . . G1 . . . . . |";
const SNARE: &str = ". . . . G3 . . . . . . . G3 . . . | . . . . G3 . . . . . . . G3 . . A3 |";
const HATS: &str = "A4 . A4 . A4 . A4 A4 A4 . A4 . A4 . A4 . | A4 . A4 . A4 . A4 A4 A4 . A4 A4 A4 . A4 . |";

/// The hardest stroke of each bar opens the hat.
const HAT_STROKES: [f32; 16] =
    [0.7, 0.4, 0.5, 0.4, 0.7, 0.4, 0.5, 0.4, 0.7, 0.4, 0.5, 0.4, 0.7, 0.4, 1.0, 0.4];

pub struct Kit<'p> {
    pub kick: Signal<'p>,
    pub snare: Signal<'p>,
    pub hats: Signal<'p>,
}

pub fn patch() -> Patch {
    let patch = Patch::new();
    let Kit { kick, snare, hats } = play(&patch, 0, 2);
    patch.output((kick + (snare + hats).reverb(0.15).with("decay", 0.8)).limit(Db(-1.5)));
    patch
}

/// Rests for so many bars, and then plays the pattern so many times.
pub fn play(patch: &Patch, rest: usize, times: usize) -> Kit<'_> {
    let drum = |poly: Poly, pattern: &str, strokes: &[f32]| {
        let steps = Steps::new(&(". ".repeat(16 * rest) + &pattern.repeat(times))).velocities(strokes).once();
        patch.sequencer(steps, Beats(0.25)).plays(poly)
    };
    Kit {
        kick: drum(patch.poly("kick", 2, kick), KICK, &[1.0, 0.7, 0.85, 0.75]) * Db(-4.0),
        snare: drum(patch.poly("snare", 2, snare), SNARE, &[1.0, 0.5]) * Db(-5.0),
        // With one voice, each stroke chokes the one before, as closing the pedal does.
        hats: drum(patch.poly("hats", Voicing::Mono, hat), HATS, &HAT_STROKES).pan(0.3) * Db(-4.0),
    }
}

/// A sine that drops two octaves onto its note, and the click of the beater.
fn kick(voice: Voice<'_>) -> Signal<'_> {
    let skin = voice.sine(voice.pitch() * (1.0 + 3.0 * voice.hit(0.0, 0.14))) * voice.hit(0.001, 0.7);
    let beater = voice.noise().bandpass(2800.0, 1.0) * voice.hit(0.0005, 0.025);
    (skin + 0.5 * beater).dcblock() * voice.velocity()
}

/// The two lowest modes of a round skin, and the rattle of the wires under it.
fn snare(voice: Voice<'_>) -> Signal<'_> {
    let pitch = voice.pitch() * (1.0 + 0.4 * voice.hit(0.0, 0.05));
    let skin = (voice.sine(pitch) + 0.5 * voice.sine(1.59 * pitch)) * voice.hit(0.001, 0.22);
    let wires = voice.noise().highpass(1200.0, 0.7).lowpass(8000.0, 0.7) * voice.hit(0.001, 0.35);
    (0.55 * skin + wires) * voice.velocity()
}

/// Only the crowded upper harmonics of squares at unrelated pitches, which sound like metal.
fn hat(voice: Voice<'_>) -> Signal<'_> {
    let squares = [0.47, 0.69, 0.84, 1.19, 1.23, 1.82].map(|ratio| voice.square(ratio * voice.pitch()));
    let metal = squares.into_iter().fold(0.6 * voice.noise(), |sum, square| sum + 0.6 * square);
    let decay = voice.velocity().range(0.12, 0.6).over(0.7, 1.0);
    metal.bandpass(9500.0, 1.0).highpass(6500.0, 0.7) * voice.hit(0.001, decay) * voice.velocity()
}
