use super::*;
use crate::snapshot::assert_snapshot;

#[test]
fn bloom_looks_as_it_did() {
    let mut frame = frame_with(
        "vec4f(vec3f(0.01, 0.01, 0.03) + vec3f(24.0, 6.0, 1.0) * f32(distance(at, vec2f(36.0, 40.0)) < 5.0)
            + vec3f(0.5, 4.0, 12.0) * f32(abs(at.x - 92.0) < 1.0 && abs(at.y - 40.0) < 24.0)
            + vec3f(0.3) * f32(all(abs(at - vec2f(60.0, 80.0)) < vec2f(8.0))), 1.0)",
    );
    frame.add(Bloom::new("glow").reads("source").levels(4));
    frame.add(ToneMap::new("tone").reads("glow"));
    frame.output("tone");
    assert_snapshot("bloom", &shoot(&mut renderer(128, 96), &mut frame));
}

#[test]
fn a_vignette_tints_the_corners_and_keeps_opacity() {
    let mut frame =
        frame_with("vec4f(0.7, 0.7, 0.7, 1.0) * (1.0 - 0.5 * f32(at.y > 72.0)) * f32(at.y < 88.0)");
    frame.add(Vignette::new("edge").reads("source").color(Color::hex(0x600010)).strength(1.0));
    frame.output("edge");
    let picture = shoot(&mut renderer(128, 96), &mut frame);
    assert_pixel(&picture, 64, 48, [0.7, 0.7, 0.7, 1.0]);
    assert_pixel(&picture, 0, 95, [0.0; 4]);
    assert_snapshot("vignette", &picture);
}

#[test]
fn fxaa_brings_a_stair_nearer_to_its_true_coverage() {
    let mut renderer = renderer(64, 64);
    for (along, across) in [(0, 1), (1, 0)] {
        let mut frame =
            frame_with(&format!("vec4f(f32(at[{across}] + 0.5 > 20.0 + (at[{along}] + 0.5) / 7.0))"));
        frame.add(Fxaa::new("smooth").reads("source").softness(0.0));
        let mut error = |target: &str| {
            let covered = |at: Vec2| (at[across] + 1.0 - 20.0 - (at[along] + 0.5) / 7.0).clamp(0.0, 1.0);
            places(&pixels(&mut renderer, &mut frame, target))
                .map(|(at, got)| (got.w - covered(at)).powi(2))
                .sum::<f32>()
        };
        let (before, after) = (error("source"), error("smooth"));
        assert!(after < 0.25 * before, "the error went from {before} to {after}");
    }
}

#[test]
fn fxaa_looks_as_it_did() {
    let spokes = "f32(sin(7.0 * atan2(at.y - 47.3, at.x - 63.6) + 0.3) > 0.0 && distance(at, vec2f(64.0, 48.0)) < 44.0)";
    let mut frame = frame_with(&format!("vec4f(vec3f(0.9, 0.8, 0.3) * {spokes} + 0.02, 1.0)"));
    frame.add(Fxaa::new("smooth").reads("source"));
    frame.output("smooth");
    assert_snapshot("fxaa", &shoot(&mut renderer(128, 96), &mut frame));
}
