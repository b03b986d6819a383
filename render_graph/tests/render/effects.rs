mod bloom;
mod blur;
mod composite;
mod compute;
mod files;
mod grade;
mod inputs;
mod looks;

use patchlight_render::glam::{Vec2, Vec4};
use patchlight_render::*;

use crate::scene::*;

/// A frame whose target `source` is this WGSL expression of `at`, the pixel's column and row.
fn frame_with(source: &str) -> Frame {
    let mut frame = Frame::new();
    frame.add(shader("source", &format!("let at = floor(pixel.position.xy);\nreturn {source};")));
    frame
}

/// Draws a frame with `target` as its output, and gives that target's numbers.
fn pixels(renderer: &mut Renderer, frame: &mut Frame, target: &str) -> Pixels {
    frame.output(target);
    assert_eq!(renderer.draw(frame, 0.0), Ok(DrawStatus::Drawn));
    renderer.read_pixels(target).expect("it was drawn")
}

fn places(pixels: &Pixels) -> impl Iterator<Item = (Vec2, Vec4)> {
    let width = pixels.size().x;
    (0..)
        .zip(pixels.values())
        .map(move |(index, &value)| (Vec2::new((index % width) as f32, (index / width) as f32), value))
}

/// Holds every pixel to a model, which is given its column and row.
#[track_caller]
fn assert_model(pixels: &Pixels, tolerance: f32, model: impl Fn(Vec2) -> Vec4) {
    for (at, got) in places(pixels) {
        assert!(got.abs_diff_eq(model(at), tolerance), "at {at}: got {got}, and wanted {}", model(at));
    }
}

fn passes_of_next_frame(renderer: &mut Renderer, frame: &mut Frame, time: f32) -> u64 {
    let before = renderer.stats().passes;
    renderer.draw(frame, time).expect("the frame is valid");
    renderer.stats().passes - before
}

#[test]
fn every_effect_is_skipped_while_still_and_passes_its_input_through_when_off() {
    let mut frame = frame_with("vec4f(at / 4.0, 0.25, 1.0)");
    frame.add(Blur::new("blur").reads("source"));
    frame.add(Bloom::new("bloom").reads("blur"));
    frame.add(ToneMap::new("tone").reads("bloom"));
    frame.add(Grade::from_lut("grade", &Lut::from_fn(2, |color| 1.0 - color)).reads("tone"));
    frame.add(Fxaa::new("fxaa").reads("grade"));
    frame.add(Vignette::new("vignette").reads("fxaa"));
    frame.add(Composite::new("out").layer("vignette"));
    let mut renderer = renderer(16, 16);
    pixels(&mut renderer, &mut frame, "out");
    assert_eq!(passes_of_next_frame(&mut renderer, &mut frame, 1.0), 0);
    // Two of the frame's size take turns. The pyramid has one for its first and last levels, and two for the rest.
    assert_eq!(frame.plan().unwrap().slots().len(), 2 + 10);

    for name in ["blur", "bloom", "tone", "grade", "fxaa", "vignette"] {
        frame.set_enabled(name, false).unwrap();
    }
    assert_model(&pixels(&mut renderer, &mut frame, "out"), 0.0, |at| (at / 4.0).extend(0.25).extend(1.0));
}

#[test]
fn no_setting_can_make_an_effect_fail_or_hang() {
    let (mut frame, mut renderer) = (frame_with("vec4f(at, 0.25, 1.0)"), renderer(3, 1));
    let blur = frame.add(Blur::new("blur").reads("source"));
    let bloom = frame.add(Bloom::new("bloom").reads("blur").levels(u32::MAX));
    for wild in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1.0, 0.0, 1e30] {
        frame[blur].set_radius(wild);
        frame[bloom].set_threshold(wild);
        frame[bloom].set_knee(wild);
        frame[bloom].set_strength(wild);
        assert!(
            pixels(&mut renderer, &mut frame, "bloom").values().iter().all(|value| value.is_finite()),
            "{wild}"
        );
    }
}

#[test]
fn mistakes_with_an_effect_name_it() {
    let check = |effect: Blur| {
        let mut frame = frame_with("vec4f()");
        frame.param("pair", [1.0, 2.0]);
        frame.add(effect);
        frame.check()
    };
    assert_says(check(Blur::new("soft")), &["`soft`", ".reads("]);
    assert_says(check(Blur::new("soft").reads("sorce")), &["`soft`", "mean `source`"]);
    assert_says(check(Blur::new("soft").reads("source").scale(0.0)), &["`soft`", "scale"]);
    assert_says(
        check(Blur::new("soft").reads("source").radius_from("pair")),
        &["soft", "`radius`", "`vec2f`"],
    );
}
