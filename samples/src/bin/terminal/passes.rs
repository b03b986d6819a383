//! From the UI through the tube into the scene, and from the scene to the window.

use patchlight::render::*;

use crate::tube;

pub fn build(frame: &mut Frame) {
    frame.add(tube::shader("tube"));
    frame.add(Scene3d::new("scene").ambient(Color::hex(0x39445e), Color::hex(0x14161e)));
    frame.add(ShadowMap::new("shadow", "scene"));
    frame.add(
        SceneView::new("view", "scene").shadow("shadow").reads("tube").clear(Color::BLACK).multisampled(),
    );
    frame.add(Bloom::new("glow").reads("view").threshold(0.8));
    frame.add(ToneMap::new("tone").reads("glow"));
    frame.add(Vignette::new("out").reads("tone"));
    frame.output("out");
}
