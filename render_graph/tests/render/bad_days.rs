//! A GPU that refuses, or goes away.

use patchlight_render::raw::{self, Custom, Recording, Setup, wgpu};
use patchlight_render::*;

use crate::custom::Kernel;
use crate::scene::*;

/// Draws outside its target, and computes with no pipeline.
#[derive(Clone)]
struct Careless;

impl raw::Pass for Careless {
    type State = ();

    fn setup(&self, _: &mut Setup, _: Option<&()>) -> Result<()> {
        Ok(())
    }

    fn draw(_: &(), pass: &mut wgpu::RenderPass, _: &Recording) {
        pass.set_scissor_rect(0, 0, 999, 999);
    }

    fn record(_: &(), encoder: &mut wgpu::CommandEncoder, _: &Recording) {
        encoder.begin_compute_pass(&Default::default()).dispatch_workgroups(1, 1, 1);
    }
}

#[test]
fn what_wgpu_refuses_is_an_error_that_names_the_pass_and_leaves_the_last_frame() -> Result<()> {
    let (mut good, mut renderer) = (Frame::new(), renderer(4, 4));
    good.add(counter("count"));
    good.output("count");
    let broken = Kernel { wgsl: "nonsense", inputs: &[], targets: &[] };
    let mistakes: [&dyn Fn(&mut Frame); 4] = [
        &|frame| _ = frame.add(Custom::new("culprit", Careless)),
        &|frame| _ = frame.add(Custom::new("culprit", Careless).onto("count")),
        &|frame| _ = frame.add(Custom::recording("culprit", Careless)),
        &|frame| _ = frame.add(Custom::recording("culprit", broken.clone())),
    ];
    for (frames, mistake) in (1..).zip(mistakes) {
        assert_eq!(count(&shoot(&mut renderer, &mut good)), frames);
        let mut bad = good.clone();
        mistake(&mut bad);
        bad.export("culprit");
        let error = renderer.draw(&mut bad, 0.0).expect_err("it is a mistake");
        assert!(
            error.kind() == ErrorKind::Device && error.message().contains("culprit"),
            "{frames}: {error}"
        );
        assert_eq!(count(&renderer.screenshot()?), frames);
    }
    Ok(())
}

#[test]
fn a_lost_device_is_replaced_and_its_textures_come_back() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    let texture = Texture::from_pixels(1, 1, &[0, 255, 0, 255])?;
    frame.add(Image::from_texture("photo", &texture));
    let canvas = frame.add(Canvas::new("world").onto("photo"));
    frame.output("photo");
    for loss in 0..3 {
        frame[canvas].sprite(&texture, [0.5, 0.5]).tint(Color::BLACK.opacity(0.5));
        assert_pixel(&shoot(&mut renderer, &mut frame), 1, 1, [0.0, 0.5, 0.0, 1.0]);
        assert_eq!(renderer.stats().recoveries, loss);
        raw::device(&renderer).destroy();
    }
    Ok(())
}

#[test]
fn a_buffer_beyond_the_limit_is_refused_by_name() {
    let mut frame = Frame::new();
    frame.add(Custom::recording("hoard", Careless).buffer(1 << 40));
    frame.export("hoard");
    assert_says(renderer(4, 4).draw(&mut frame, 0.0), &["`hoard`", "1099511627776 bytes"]);
}

#[test]
fn an_unknown_adapter_is_refused_with_the_names_of_the_others() {
    let settings = GpuSettings::new();
    assert_says(
        Renderer::headless_with(&settings.clone().adapter("abacus"), 1, 1),
        &["`abacus`", &settings.adapters()[0]],
    );
}

#[test]
fn a_loss_is_noticed_in_a_still_frame_and_with_work_in_flight() -> Result<()> {
    for moving in [false, true] {
        let (mut frame, mut renderer) = (Frame::new(), renderer(512, 512));
        frame.add(shader("red", "return vec4f(1.0, 0.0, 0.0, 1.0 + frame.time);"));
        frame.output("red");
        renderer.draw(&mut frame, 0.0)?;
        raw::device(&renderer).destroy();
        renderer.draw(&mut frame, f32::from(moving))?;
        assert_pixel(&renderer.screenshot()?, 9, 9, [1.0, 0.0, 0.0, 1.0]);
    }
    Ok(())
}
