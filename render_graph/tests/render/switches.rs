//! Renderables that are switched off.

use patchlight_files::Files;
use patchlight_render::*;

use crate::scene::*;

const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const GREEN: [f32; 4] = [0.0, 1.0, 0.0, 1.0];
const BLUE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];
const TURN: &str = "return textureSample(source, linear_sampler, pixel.uv).brga;";

fn turning() -> Frame {
    let mut frame = Frame::new();
    frame.input("source");
    frame.add(shader("turn", TURN).reads("source"));
    frame.output("turn");
    frame
}

#[test]
fn the_input_of_a_pass_that_is_off_goes_through_and_switching_again_makes_no_pipeline() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(solid("paint", RED));
    frame.add(shader("first", TURN).input("source", "paint"));
    frame.add(Subframe::new("second", turning()).input("source", "first"));
    frame.output("second");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, BLUE);
    let mut pipelines = [0; 2];
    let script = [
        ("first", false, GREEN),
        ("second", false, RED),
        ("first", true, GREEN),
        ("second", true, BLUE),
        ("second/turn", false, GREEN),
        ("paint", false, [0.0; 4]),
        ("paint", true, GREEN),
        ("second/turn", true, BLUE),
    ];
    for round in &mut pipelines {
        for (name, on, color) in script {
            frame.set_enabled(name, on)?;
            assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, color);
            assert_eq!(frame.is_enabled(name), on);
        }
        *round = renderer.stats().pipelines;
    }
    assert_eq!(pipelines[0], pipelines[1]);
    assert_says(frame.set_enabled("frist", false), &["`frist`", "`first`"]);
    Ok(())
}

#[test]
fn what_goes_onto_a_target_draws_nothing_while_it_is_off() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(solid("base", RED).size(5, 5));
    frame.add(solid("green", GREEN));
    frame.add(shader("pass", TURN).input("source", "green").onto("base"));
    frame.add(Subframe::new("subframe", turning()).input("source", "green").onto("base"));
    frame.output("base");
    frame.set_enabled("pass", false)?;
    frame.set_enabled("subframe", false)?;
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, RED);
    frame.set_enabled("pass", true)?;
    frame.set_enabled("base", false)?;
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, BLUE);
    assert_eq!(renderer.read("pass")?.width(), 5);
    Ok(())
}

#[test]
fn a_subgraph_of_a_file_can_be_switched() -> Result<()> {
    let main = "kind = 'render'\noutput = 'b'\nnodes.a = { type = 'shader', path = 'red.wgsl' }
        nodes.b = { type = 'subgraph', path = 'turn.toml', inputs = { source = 'a' } }";
    let turn = "kind = 'render'\noutput = 't'\ninputs.source = {}
        nodes.t = { type = 'shader', path = 'turn.wgsl', inputs = { source = 'source' } }";
    let shaders = [("red.wgsl", wgsl("return vec4f(1.0, 0.0, 0.0, 1.0);")), ("turn.wgsl", wgsl(TURN))];
    let files = Files::embedded(
        [("main.toml", main.to_owned()), ("turn.toml", turn.into())].into_iter().chain(shaders),
    );
    let mut frame = Frame::load(&files, "main.toml")?;
    frame.set_enabled("b", false)?;
    assert_pixel(&shoot(&mut renderer(1, 1), &mut frame), 0, 0, RED);
    Ok(())
}

#[test]
fn depth_and_sprites_do_not_pass_through() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(Scene3d::new("scene"));
    frame.add(ShadowMap::new("shadow", "scene").resolution(8));
    frame.add(SceneView::new("view", "scene").shadow("shadow").clear(Color::WHITE));
    frame.add(shader("fog", "return vec4f(0.5);").reads("view.depth").reads("view"));
    frame.add(Canvas::new("hud").reads("fog"));
    for (name, color) in [("hud", [0.0; 4]), ("fog", [1.0; 4]), ("view", [0.0; 4])] {
        frame.output(name);
        frame.set_enabled(name, false)?;
        assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, color);
    }
    assert!(!frame.is_enabled("fgo"));
    Ok(())
}

#[test]
fn what_goes_onto_an_effect_keeps_its_size_while_that_is_off() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(32, 32));
    frame.add(solid("small", RED).size(8, 8));
    frame.add(Blur::new("soft").reads("small"));
    let hud = frame.add(Canvas::new("hud").onto("soft"));
    frame.output("soft");
    frame.set_enabled("soft", false)?;
    frame[hud].rect([16.0, 16.0], [1.0, 1.0], Color::WHITE);
    let picture = shoot(&mut renderer, &mut frame);
    assert_pixel(&picture, 16, 16, [1.0; 4]);
    assert_pixel(&picture, 17, 16, RED);
    Ok(())
}
