//! Detuned saws that swell. A sequencer plays one note at a time, so a chord takes one for each part.

use patchlight::audio::Beats;
use patchlight::audio::nodes::{LfoShape, Steps};
use patchlight::prelude::*;

/// A minor, F, C and G: a bar each, in three parts.
pub const CHORDS: [&str; 3] = ["A3 _ G3 _ |", "C4 _ _ B3 |", "E4 F4 E4 D4 |"];

pub fn patch() -> Patch {
    let patch = Patch::new();
    patch.output(play(&patch, CHORDS).reverb(0.35).with("decay", 3.0) * Db(3.0));
    patch
}

pub fn play(patch: &Patch, parts: [impl AsRef<str>; 3]) -> Signal<'_> {
    // A signal from outside the voices is shared, so the whole chord breathes together.
    let breath = patch.lfo(LfoShape::Sine, 0.2).exp_range(1100.0, 2400.0);
    let part = |name: &str, notes: &str| {
        let poly = patch.poly(name, 3, |voice| {
            // Saws that start in step would sweep like a flanger on every note.
            let saw =
                |cents: f32| voice.saw(voice.pitch() * (cents / 1200.0).exp2()).phase(voice.random(0.0));
            let saws = saw(-11.0).pan(-0.8) + 1.4 * saw(0.0) + saw(9.0).pan(0.8);
            let swell = voice.adsr(0.6, 1.0, 1.0, 2.5);
            saws.lowpass(breath * (0.3 + 0.7 * swell), 0.9) * swell
        });
        patch.sequencer(Steps::new(notes).once(), Beats(4.0)).gate_length(0.98).plays(poly)
    };
    let [low, middle, high] = parts.each_ref().map(AsRef::as_ref);
    (part("pad low", low) + part("pad middle", middle) + part("pad high", high)).chorus(0.4) * Db(-19.0)
}
