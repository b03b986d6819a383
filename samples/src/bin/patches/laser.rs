//! A one-shot: it needs no note, and ends by itself, so it suits `Sound::from_patch`.

use patchlight::prelude::*;

pub fn patch() -> Patch {
    let patch = Patch::new();
    let pitch = patch.param("pitch", 2400.0); // in Hz, at the start
    let length = patch.param("length", 0.75); // in seconds, without the echoes

    // An envelope falls by equal ratios, so as a frequency it falls by equal intervals.
    let freq = pitch * (0.05 + 0.95 * patch.hit(0.0, length));
    let beam = patch.saw(freq).pan(-0.4) + patch.saw(1.02 * freq).pan(0.4) + 0.6 * patch.sine(0.5 * freq);
    // Bending the envelope keeps the shot loud for long enough that its fall is heard.
    let fade = patch.hit(0.002, length);
    let shot = beam.lowpass(3.0 * freq, 2.0) * (1.4 * fade / (0.4 + fade));
    patch.output(shot.echo(0.11, 0.3, 0.2) * Db(-8.5));
    patch
}
