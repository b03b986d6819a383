//! A physical model: strings that ring over each other, and the body that they share.

use patchlight::audio::Beats;
use patchlight::audio::nodes::Steps;
use patchlight::prelude::*;

/// Four bars of eighth notes, over A minor, F, C and G.
pub const ARPEGGIO: &str = "
    A2 E3 A3 C4 E4 C4 A3 E3 | F2 C3 A3 C4 F4 C4 A3 F3 | C3 G3 C4 E4 G4 E4 C4 G3 | G2 D3 G3 B3 D4 G4 D4 B3 |";

pub fn patch() -> Patch {
    let patch = Patch::new();
    patch.output(play(&patch, &format!("{ARPEGGIO} A2")).reverb(0.15).with("decay", 1.4));
    patch
}

pub fn play<'p>(patch: &'p Patch, notes: &str) -> Signal<'p> {
    let strings = patch.poly("strings", 12, |voice| {
        let string = voice.pluck(voice.pitch(), 2.8).with("brightness", 0.6 * voice.velocity());
        // With no trigger, `random` draws once for each note.
        (string * voice.velocity()).pan(0.4 * voice.random(0.0))
    });
    let steps = Steps::new(notes).velocities(&[1.0, 0.6, 0.75, 0.65, 0.9, 0.6, 0.75, 0.6]).once();
    let bridge = patch.sequencer(steps, Beats(0.5)).plays(strings);
    // A guitar's body booms at the resonances of its air and its top, and swallows the highs.
    bridge.peak(105.0, 2.5, Db(4.0)).peak(210.0, 2.0, Db(4.0)).lowpass(5500.0, 0.6) * Db(1.0)
}
