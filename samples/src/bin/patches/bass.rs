//! Subtractive synthesis: a rich wave, and a filter that closes on it.

use patchlight::audio::nodes::Steps;
use patchlight::audio::{Beats, Voicing};
use patchlight::prelude::*;

/// Four bars of sixteenth notes, under A minor, F, C and G.
pub const RIFF: &str = "
    A1 _ . A1 . . A2 . A1 _ . A1 . G2 A2 . | F1 _ . F1 . . F2 . F1 _ . F1 . E2 F2 . |
    C2 _ . C2 . . C3 . C2 _ . C2 . G2 C3 . | G1 _ . G1 . . G2 . G1 _ . B1 . D2 E2 . |";

pub fn patch() -> Patch {
    let patch = Patch::new();
    patch.output(play(&patch, &format!("{RIFF} A1 _ _ _")));
    patch
}

pub fn play<'p>(patch: &'p Patch, notes: &str) -> Signal<'p> {
    let bass = patch.poly("bass", Voicing::Mono, |voice| {
        let (pitch, accent) = (voice.pitch(), voice.velocity() * voice.velocity());
        let cutoff = 4.0 * pitch + 3200.0 * accent * voice.hit(0.004, 0.55);
        let growl = (voice.saw(pitch) + 0.4 * voice.saw(2.006 * pitch)).ladder(cutoff, 0.6);
        // Resonance thins a ladder's lows, so a sine goes around the filter and puts them back.
        (growl + 0.2 * voice.sine(pitch)) * voice.adsr(0.004, 0.5, 0.7, 0.09)
    });
    let steps = Steps::new(notes).velocities(&[1.0, 0.6, 0.6, 0.65, 0.6, 0.6, 0.9, 0.6]).once();
    // The ladder saturates, which leaves a lopsided wave with an offset.
    patch.sequencer(steps, Beats(0.25)).gate_length(0.8).plays(bass).dcblock() * Db(-1.0)
}
