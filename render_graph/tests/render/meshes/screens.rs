//! Targets on the surfaces of meshes.

use patchlight_render::glam::Quat;

use super::*;
use crate::scene::{assert_says, counter, shader};

fn flat_view() -> SceneView {
    SceneView::new("view", "scene").camera(Camera3d::orthographic(2.0))
}

fn showing(target: &str) -> Material {
    Material::default().color_map(&MaterialMap::target(target)).unlit()
}

#[test]
fn a_screen_follows_its_target_and_rests_with_it() {
    let mut studio = Studio::with(flat_view().reads("ui"));
    let ui = studio.frame.add(Canvas::new("ui").size(8, 8));
    let mesh = card();
    for (color, passes) in [(0xff0000, 2), (0xff0000, 0), (0x0000ff, 2), (0x0000ff, 0)] {
        let glowing =
            Material::new(Color::BLACK).emissive(Color::WHITE).emissive_map(&MaterialMap::target("ui"));
        studio.scene().draw(Object::new(&mesh, &glowing));
        studio.frame[ui].rect([0.0; 2], [4.0; 2], Color::hex(color));
        let before = studio.renderer.stats();
        assert_eq!(studio.draw(), Ok(DrawStatus::Drawn));
        let after = studio.renderer.stats();
        assert_eq!(after.passes - before.passes, passes);
        assert!(before.plans == 0 || after.bind_groups == before.bind_groups);
        let pixels = studio.renderer.read_pixels("view").unwrap();
        assert_color(&pixels, 8, 8, Color::hex(color).to_array());
        assert_color(&pixels, 56, 8, [0.0, 0.0, 0.0, 1.0]);
        assert_color(&pixels, 8, 56, [0.0, 0.0, 0.0, 1.0]);
    }
}

#[test]
fn a_hit_has_the_uv_that_was_drawn_there() {
    let camera = Camera3d::perspective(0.8).look_at([1.0, 1.0, 3.0], Vec3::ZERO);
    for mirror in [1.0, -1.0] {
        let mut studio = Studio::with(SceneView::new("view", "scene").camera(camera).reads("ramp"));
        studio.frame.add(shader("ramp", "return vec4f(pixel.uv, 0.0, 1.0);").size(256, 256));
        let screen = Object::new(&card(), &showing("ramp")).scaled([mirror, 0.7, 1.0]);
        studio.scene().add(screen.rotated(Quat::from_rotation_z(0.4)));
        let mut hits = 0;
        for (pixel, color) in each(&studio.shoot("view")).filter(|(_, color)| color.w > 0.0) {
            if let Some((_, hit)) = studio.scene().cast(camera.ray(pixel, [SIDE as f32; 2])) {
                assert!(hit.uv.abs_diff_eq(vec2(color.x, color.y), 0.005), "{} is not {color}", hit.uv);
                hits += 1;
            }
        }
        assert!(hits > 1000, "{hits}");
    }
}

#[test]
fn a_screen_follows_a_history_from_side_to_side() {
    for (read, lag) in [(Source::from("count"), 0.0), (Source::previous("count"), 1.0)] {
        let mut studio = Studio::with(flat_view().reads(read));
        studio.frame.add(counter("count"));
        studio.scene().add(Object::new(&card(), &showing("count")));
        for frame in 1..5 {
            assert_color(&studio.shoot("view"), 9, 9, [(frame as f32 - lag) / 16.0, 0.0, 0.0, 1.0]);
        }
    }
}

#[test]
fn a_target_that_the_view_cannot_show_is_refused_by_name() {
    let cases = [(flat_view(), "add `.reads(\"ui\")`"), (flat_view().reads("ui"), "Depth32Float")];
    for (view, words) in cases {
        let mut studio = Studio::with(view);
        let depth = "@fragment fn main() -> @builtin(frag_depth) f32 { return 0.5; }";
        studio.frame.add(Shader::from_source("ui", depth).format(TargetFormat::Depth32Float));
        studio.scene().add(Object::new(&card(), &showing("ui")));
        assert_says(studio.draw(), &["`ui`", words]);
    }
}
