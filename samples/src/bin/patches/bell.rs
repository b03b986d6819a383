//! Frequency modulation: a sine bends the phase of another, less and less as the note rings.

use patchlight::audio::Beats;
use patchlight::audio::nodes::Steps;
use patchlight::prelude::*;

/// Four bars of eighth notes.
pub const MELODY: &str =
    "E5 . . A5 . . B5 C6 | A5 . . . . . F5 . | G5 . . C6 . . E5 G5 | D5 . . . . . B4 . |";

pub fn patch() -> Patch {
    let patch = Patch::new();
    patch.output(play(&patch, &format!("{MELODY} A4")).reverb(0.25) * Db(2.0));
    patch
}

pub fn play<'p>(patch: &'p Patch, notes: &str) -> Signal<'p> {
    let bell = patch.poly("bell", 12, |voice| {
        let pitch = voice.pitch();
        // A ratio of 3.5 puts partials at 2.5 and 4.5 times the pitch: between the harmonics, as in metal.
        // The depth is in turns. Much more would throw partials past half the rate, where they alias.
        let clang = 0.36 * voice.velocity() * voice.hit(0.0, 4.0) * voice.sine(3.5 * pitch);
        // A real bell is never quite round, so its partials come in pairs that beat.
        let twin = 0.25 * voice.sine(pitch + 2.3);
        // Unlike `adsr`, `hit` pays no heed to the gate, so a short step rings on.
        let ring = voice.hit(0.002, 4.0) * voice.velocity();
        ((voice.sine(pitch).phase(clang) + twin) * ring).pan(pitch.range(-0.5, 0.5).over(440.0, 1100.0))
    });
    patch.sequencer(Steps::new(notes).velocities(&[1.0, 0.7, 0.8, 0.85]).once(), Beats(0.5)).plays(bell)
        * Db(-7.0)
}
