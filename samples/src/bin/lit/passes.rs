//! From the scene to the screen, through every effect.

use patchlight::render::glam::vec3;
use patchlight::render::*;

pub fn build(frame: &mut Frame) {
    frame.add(Scene3d::new("scene"));
    frame.add(ShadowMap::new("shadow", "scene"));
    frame.add(Shader::from_source("stars", include_str!("sky.wgsl")));
    frame.add(Blur::new("world").reads("stars").radius(0.8));
    frame.add(SceneView::new("view", "scene").shadow("shadow").onto("world"));
    frame.add(Bloom::new("glow").reads("world"));
    frame.add(ToneMap::new("tone").reads("glow"));
    frame.add(Grade::from_lut("look", &dusk()).reads("tone"));
    frame.add(Fxaa::new("smooth").reads("look"));
    frame.add(Vignette::new("out").reads("smooth"));
    frame.output("out");
}

/// Lifts the shadows towards blue.
fn dusk() -> Lut {
    Lut::from_fn(9, |color| color + (1.0 - color.max_element()) * vec3(0.01, 0.02, 0.05))
}
