//! The works that are timed in a browser too, where the probe compiles this file.

use patchlight_audio::{Audio, Engine, Note, Patch, Result, Signal, Voice};
use patchlight_render::glam::{Vec2, vec2};
use patchlight_render::{Canvas, Color, Texture};

/// In hertz.
pub const RATE: u32 = 48_000;
/// The frames that are made at a time.
pub const CALLBACK: usize = 512;
/// Of each voice.
pub const LEVEL: f32 = 0.05;
/// Of each voice's filter.
pub const Q: f32 = 0.9;
/// Of each voice.
pub const PAN: f32 = 0.2;
const SEMITONE: f32 = 0.059_463_1;

/// Pitches spread evenly from 55 to 1,760 Hz.
pub fn pitches(count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |voice| 55.0 * 32.0_f32.powf((voice as f32 + 0.5) / count as f32))
}

/// Starts `count` voices. There are fewer notes in the range than voices, so the velocity tunes each one.
pub fn voices(
    count: usize,
    tone: impl for<'p> Fn(Voice<'p>, Signal<'p>) -> Signal<'p>,
) -> Result<(Audio, Engine)> {
    let patch = Patch::new();
    let poly = patch.poly("poly", count, |voice| {
        let pitch = voice.pitch() * (1.0 + SEMITONE * voice.velocity());
        (tone(voice, pitch) * voice.adsr(0.01, 0.1, 0.7, 0.2) * LEVEL).pan(PAN)
    });
    patch.output(poly);
    let (audio, engine) = Audio::detached(patch, RATE)?;
    for pitch in pitches(count) {
        let note = Note::new((69.0 + 12.0 * (pitch / 440.0).log2()) as u8);
        audio.note_on(poly, note, (pitch / note.hz() - 1.0) / SEMITONE)?;
    }
    Ok((audio, engine))
}

/// A saw through a filter.
pub fn subtractive<'p>(voice: Voice<'p>, pitch: Signal<'p>) -> Signal<'p> {
    voice.saw(pitch).lowpass(pitch * 3.0 + 300.0, Q)
}

/// How many are drawn in a frame.
pub const SPRITES: usize = 100_000;

/// The side of the white picture that every sprite shows.
pub const SIDE: u32 = 8;

/// The game's side of a sprite, with its tint in the form that one contestant takes.
pub struct Mover<Tint> {
    /// In pixels.
    pub at: Vec2,
    /// In pixels a frame.
    pub velocity: Vec2,
    /// Its colour.
    pub tint: Tint,
}

/// The same sprites for every contestant. `tint` gets sRGB.
pub fn movers<Tint>(
    count: usize,
    [width, height]: [u32; 2],
    tint: impl Fn([f32; 3]) -> Tint,
) -> Vec<Mover<Tint>> {
    let mut random = fastrand::Rng::with_seed(1);
    let mover = |_| Mover {
        at: vec2(random.u32(..width) as f32, random.u32(..height) as f32),
        velocity: vec2(random.i8(1..4).into(), random.i8(-3..4).into()),
        tint: tint([(); 3].map(|()| random.f32())),
    };
    (0..count).map(mover).collect()
}

/// The tint as Patchlight takes it.
pub fn linear([red, green, blue]: [f32; 3]) -> Color {
    Color::srgb(red, green, blue)
}

/// Returns a function that moves the sprites and puts them on a canvas.
pub fn sprites(count: usize, size: [u32; 2]) -> patchlight_render::Result<impl FnMut(&mut Canvas)> {
    let texture = Texture::from_pixels(SIDE, SIDE, &[255; (4 * SIDE * SIDE) as usize])?;
    let mut movers = movers(count, size, linear);
    Ok(move |canvas: &mut Canvas| {
        for mover in &mut movers {
            mover.at += mover.velocity;
            canvas.sprite(&texture, mover.at).tint(mover.tint);
        }
    })
}
