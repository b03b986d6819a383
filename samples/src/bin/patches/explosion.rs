//! A one-shot in layers: it needs no note, and ends by itself, so it suits `Sound::from_patch`.

use patchlight::prelude::*;

pub fn patch() -> Patch {
    let patch = Patch::new();
    let size = patch.signal(patch.param("size", 1.0)); // from 0.3 to 2: larger is longer and deeper
    let debris = patch.param("debris", 0.5); // from 0 to 1

    let thump = patch.sine(34.0 + 90.0 / size * patch.hit(0.0, 0.4)) * patch.hit(0.002, 1.1 * size);
    let cutoff = 160.0 / size + 6000.0 * patch.hit(0.0, 1.3 * size);
    let roar = patch.wide_pink(2).lowpass(cutoff, 0.8) * patch.hit(0.004, 4.0 * size);
    // The rare highest peaks of white noise are clicks at random times.
    let clicks = patch.wide_noise(2).map(|sample| if sample.abs() > 0.9992 { sample } else { 0.0 });
    let crackle = clicks.bandpass(1800.0, 0.8) * patch.hit(0.15, 3.2 * size);

    // Distorting the layers together fuses them, and holds the first moments at full level.
    let blast = (0.9 * thump + 3.0 * roar).distort(Db(6.0)) + 14.0 * crackle * debris;
    patch.output((blast.highpass(25.0, 0.7).reverb(0.2) * Db(-5.0)).limit(Db(-1.5)));
    patch
}
