//! The picture tube. Its glass bends the picture, so the pointer has to be bent alike.

use patchlight::render::Shader;
use patchlight::render::glam::Vec2;

pub const PIXELS: [u32; 2] = [640, 480];
const CURVATURE: f32 = 0.07;

/// Reads the layer's UI, which therefore shows nowhere else.
pub fn shader(name: &str) -> Shader {
    Shader::from_source(name, include_str!("tube.wgsl"))
        .reads("ui")
        .size(PIXELS[0], PIXELS[1])
        .param("curvature", CURVATURE)
}

/// From a place on the glass to the place in the picture that shows there, both from 0 to 1. `tube.wgsl` does the same.
pub fn bend(glass: Vec2) -> Vec2 {
    let centered = 2.0 * glass - 1.0;
    0.5 + 0.5 * centered * (1.0 + CURVATURE * centered.length_squared())
}
