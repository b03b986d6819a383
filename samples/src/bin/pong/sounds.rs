use patchlight::prelude::*;

/// A square wave that slides by a ratio as it dies.
pub fn beep(freq: f32, slide: f32, seconds: f32) -> Result<Sound> {
    let (patch, end) = (Patch::new(), freq * slide);
    let envelope = patch.hit(0.002, seconds);
    patch.output(patch.square(end + (freq - end) * envelope).lowpass(3200.0, 0.7) * envelope * 0.25);
    Ok(Sound::from_patch(patch)?)
}
