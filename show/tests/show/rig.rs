//! A frame with its sound, run a frame at a time at 48 kHz and 60 frames a second.

use patchlight_audio::{Engine, Patch, Sound};
use patchlight_render::glam::Vec4;
use patchlight_render::{Frame, Renderable, Renderer, Shader};
use patchlight_show::{PatchNode, Soundtrack};

pub const RATE: u32 = 48_000;
pub const SPAN: usize = 800;

pub struct Rig {
    pub frame: Frame,
    pub soundtrack: Soundtrack,
    pub engine: Engine,
    pub renderer: Renderer,
    /// All that has sounded.
    pub tape: Vec<f32>,
    frames: u32,
}

impl Rig {
    pub fn new(mut frame: Frame) -> Self {
        let (soundtrack, engine) = Soundtrack::detached(&mut frame, RATE).unwrap();
        Self {
            frame,
            soundtrack,
            engine,
            renderer: Renderer::headless(1, 1).unwrap(),
            tape: Vec::new(),
            frames: 0,
        }
    }

    /// The patch `song`, and a meter `meter` whose numbers are shown.
    pub fn numbers(patch: Patch, meter: impl Renderable) -> Self {
        let mut frame = showing("meter");
        frame.add(PatchNode::from_patch("song", patch));
        frame.add(meter);
        Self::new(frame)
    }

    /// The same for a meter whose texture is shown.
    pub fn texture(patch: Patch, meter: impl Renderable) -> Self {
        let mut frame = Frame::new();
        frame.add(PatchNode::from_patch("song", patch));
        frame.add(meter);
        frame.output("meter");
        Self::new(frame)
    }

    /// Runs one frame, and gives the pixels of a target.
    pub fn step(&mut self, target: &str) -> Vec<Vec4> {
        self.soundtrack.follow(&mut self.frame).unwrap();
        self.tape.extend(self.engine.render(SPAN));
        self.soundtrack.follow(&mut self.frame).unwrap();
        self.renderer.draw(&mut self.frame, self.frames as f32 / 60.0).unwrap();
        self.frames += 1;
        self.renderer.read_pixels(target).unwrap().values().to_vec()
    }

    /// What is shown in each of some frames.
    pub fn shown(&mut self, frames: usize) -> Vec<Vec4> {
        (0..frames).map(|_| self.step("shown")[0]).collect()
    }

    /// The same, where that is one number.
    pub fn readings(&mut self, frames: usize) -> Vec<f32> {
        self.shown(frames).iter().map(|pixel| pixel.x).collect()
    }
}

pub const SHOW: &str =
    "@fragment fn main(pixel: Pixel) -> @location(0) vec4f { return vec4f(params.value); }";

/// A frame whose target `shown` has the one or four numbers of a node.
pub fn showing(node: &str) -> Frame {
    let mut frame = Frame::new();
    frame.add(Shader::from_source("shown", SHOW).param_from("value", node));
    frame.output("shown");
    frame
}

/// A patch that plays these interleaved samples once.
pub fn playing(samples: &[f32], channels: usize) -> Patch {
    let patch = Patch::new();
    patch.output(patch.sample(&Sound::from_samples(samples, channels, RATE).unwrap()));
    patch
}

pub fn tone(hertz: f32, height: f32) -> Patch {
    let patch = Patch::new();
    patch.output(patch.sine(hertz) * height);
    patch
}

/// Targets hold half floats, which have 11 bits.
#[track_caller]
pub fn assert_near(found: &[f32], expected: &[f32]) {
    let is_near =
        |(found, expected): (&f32, &f32)| (found - expected).abs() <= 1e-3 * expected.abs().max(0.1);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{found:?} is not {expected:?}"
    );
}
