//! The music, which is the world layer's own patch, and its one effect.

use patchlight::prelude::*;

pub fn crash() -> Result<Sound> {
    let patch = Patch::new();
    let roar = patch.noise().lowpass(90.0 + 3000.0 * patch.hit(0.0, 0.5), 1.2) * patch.hit(0.002, 1.0);
    patch.output(0.6 * roar + 0.3 * patch.sine(40.0 + 80.0 * patch.hit(0.0, 0.3)) * patch.hit(0.002, 0.6));
    Ok(Sound::from_patch(patch)?)
}

pub fn music() -> Patch {
    let patch = Patch::new();
    let notes = patch.sequencer("A2 A3 E3 A2 C4 A2 G3 E3 F2 F3 C3 F2 A3 G2 G3 D3", Beats(0.25));
    let envelope = notes.outlet("gate").adsr(0.003, 0.2, 0.2, 0.1);
    let line = patch.saw(notes.outlet("pitch")).lowpass(300.0 + 2200.0 * envelope, 2.0) * envelope;
    patch.output(line.pan(0.0).echo(Beats(0.75), 0.35, 0.25) * Db(-16.0));
    patch
}
