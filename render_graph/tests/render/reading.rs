//! Looking at the targets and the cost of a frame that has been drawn.

use std::time::Duration;

use patchlight_render::glam::Vec4;
use patchlight_render::*;

use crate::scene::*;

/// Each of five passes adds 1 to the red of the one before.
fn chain() -> Frame {
    let mut frame = Frame::new();
    frame.add(counter("p0"));
    for index in 1..6 {
        let add = shader(
            &format!("p{index}"),
            "return textureSample(source, nearest_sampler, pixel.uv) + vec4f(1.0, 0.0, 0.0, 0.0);",
        );
        frame.add(add.input("source", format!("p{}", index - 1)));
    }
    frame.add(solid("unused", [1.0; 4]));
    frame.output("p5");
    frame
}

#[test]
fn any_target_can_be_read_though_its_texture_was_used_again() -> Result<()> {
    let (mut frame, mut renderer) = (chain(), renderer(67, 3));
    for frames in 1..4 {
        renderer.draw_layers([("game", &mut frame)], 0.0)?;
        for index in (0..6).rev() {
            let pixels = renderer.read_pixels(&format!("game/p{index}"))?;
            assert_eq!(pixels.values(), [Vec4::new(index as f32 + frames as f32 / 16.0, 0.0, 0.0, 1.0); 201]);
        }
        assert_eq!(count(&renderer.read("game/p0")?), frames);
        assert_pixel(&renderer.screenshot()?, 66, 2, [1.0, 0.0, 0.0, 1.0]);
    }
    assert_says(renderer.read("game/unused"), &["unused", "not drawn"]);
    assert_says(renderer.read("game/p1.outt"), &["`outt`", "`out`"]);
    assert_says(renderer.read_buffer("game/p1"), &["not a buffer"]);
    Ok(())
}

#[test]
fn a_report_has_the_memory_of_each_target_and_of_all() -> Result<()> {
    const TARGET: u64 = 32 * 16 * 8;
    let (mut frame, mut renderer) = (chain(), renderer(32, 16));
    renderer.draw(&mut frame, 0.0)?;
    let report = renderer.report()?;
    let bytes: Vec<u64> = report.targets.iter().map(|target| target.bytes / TARGET).collect();
    assert_eq!((bytes, report.bytes), (vec![2, 1, 1, 1, 1, 1], 4 * TARGET));
    let last = report.passes.last().map(|pass| (pass.name.as_str(), pass.outcome, pass.time));
    assert_eq!(last, Some(("unused", Outcome::Culled, None)));
    assert!(report.to_string().contains("32x16 Rgba16Float, history"), "{report}");
    Ok(())
}

#[test]
fn each_pass_that_ran_has_a_time() -> Result<()> {
    let (mut frame, mut renderer) = (chain(), renderer(256, 256));
    assert!(renderer.set_timing(true), "Mesa's software GPUs have timestamps");
    renderer.draw(&mut frame, 0.0)?;
    let times: Vec<Duration> = renderer.report()?.passes.iter().filter_map(|pass| pass.time).collect();
    assert!(times.len() == 6 && !times.contains(&Duration::ZERO), "{times:?}");
    Ok(())
}

#[test]
fn a_shader_sees_the_world_as_a_camera_does() -> Result<()> {
    const BACK: &str = "let world = params.camera.inverse_view_projection * vec4f((2.0 * pixel.uv - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
        return vec4f(world.xyz / world.w, 1.0);";
    let flat = Camera2d::new([3.0, -2.0], [8.0, 6.0]).corner([4.0, 1.0]).zoom(2.0).rotation(0.7);
    let deep = Camera3d::perspective(0.9).look_at([1.0, 2.0, 3.0], [0.0; 3]).clip(1.0, 9.0);
    let (mut frame, mut renderer) = (Frame::new(), renderer(16, 8));
    frame.add(shader("flat", BACK).param("camera", flat.param([16.0, 8.0])));
    frame.add(shader("deep", BACK).param("camera", deep.param(2.0)));
    ["flat", "deep"].into_iter().for_each(|name| frame.export(name));
    renderer.draw(&mut frame, 0.0)?;
    let seen = |name: &str| renderer.read_pixels(name).map(|pixels| pixels.values()[2 * 16 + 13].truncate());
    assert!(flat.world_to_screen(seen("flat")?.truncate()).distance([13.5, 2.5].into()) < 0.02);
    assert!(
        deep.world_to_screen(seen("deep")?, [16.0, 8.0])
            .is_some_and(|at| at.distance([13.5, 2.5].into()) < 0.05)
    );
    Ok(())
}
