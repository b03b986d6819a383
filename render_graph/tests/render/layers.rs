use patchlight_render::*;

use crate::scene::*;

fn showing(renderable: impl Renderable) -> Frame {
    let mut frame = Frame::new();
    frame.add(renderable);
    frame.output("main");
    frame
}

fn shoot_layers<const N: usize>(renderer: &mut Renderer, layers: [(&str, &mut Frame); N]) -> Picture {
    assert_eq!(renderer.draw_layers(layers, 0.0), Ok(DrawStatus::Drawn));
    renderer.screenshot().expect("a frame was drawn")
}

#[test]
fn below_is_all_that_lies_under_a_layer_at_the_frames_size() {
    let mut ground = showing(solid("main", [1.0, 0.0, 0.0, 1.0]).size(1, 1));
    let mut veil = showing(solid("main", [0.0, 0.25, 0.0, 0.25]));
    let turn = "return textureLoad(below, vec2i(pixel.position.xy), 0).brga * f32(pixel.uv.x > 0.5);";
    let mut lens = showing(shader("main", turn).reads("below"));
    let layers =
        [("ground", &mut ground), ("silent", &mut Frame::new()), ("veil", &mut veil), ("lens", &mut lens)];
    let picture = shoot_layers(&mut renderer(4, 4), layers);
    assert_pixel(&picture, 0, 3, [0.75, 0.25, 0.0, 1.0]);
    assert_pixel(&picture, 3, 3, [0.0, 0.75, 0.25, 1.0]);
}

#[test]
fn below_the_lowest_layer_there_is_nothing() {
    let mut frame = Frame::new();
    frame.output("below");
    let mut renderer = renderer(2, 2);
    assert_pixel(&shoot(&mut renderer, &mut frame), 1, 1, [0.0; 4]);
    frame.add(solid("mark", [0.5; 4]).onto("below"));
    assert_pixel(&shoot_layers(&mut renderer, [("only", &mut frame)]), 1, 1, [0.5; 4]);
    assert_pixel(&shoot_layers(&mut renderer, []), 1, 1, [0.0; 4]);
}

#[test]
fn pushing_and_popping_keeps_the_other_layers_running() {
    let (mut game, mut menu) = (showing(counter("main")), showing(Canvas::new("main")));
    let (mut sky, mut renderer) = (showing(Canvas::new("main").clear(Color::WHITE)), renderer(2, 2));
    assert_eq!(count(&shoot_layers(&mut renderer, [("game", &mut game)])), 1);
    assert_eq!(count(&shoot_layers(&mut renderer, [("game", &mut game), ("menu", &mut menu)])), 2);
    let pipelines = renderer.stats().pipelines;
    assert_eq!(count(&shoot_layers(&mut renderer, [("sky", &mut sky), ("game", &mut game)])), 3);
    assert_eq!(count(&shoot_layers(&mut renderer, [("game", &mut game)])), 4);
    assert_eq!(count(&shoot_layers(&mut renderer, [("game", &mut game)])), 5);
    assert_eq!((renderer.stats().pipelines, renderer.stats().plans), (pipelines, 4));
}

#[test]
fn a_layer_can_read_what_was_below_it_a_frame_ago() {
    let (mut game, mut echo) =
        (showing(counter("main")), showing(Composite::new("main").layer(Source::previous("below"))));
    let mut renderer = renderer(2, 2);
    let counts =
        [0; 4].map(|_| count(&shoot_layers(&mut renderer, [("game", &mut game), ("echo", &mut echo)])));
    assert_eq!(counts, [1, 1, 2, 3]);
}

#[test]
fn layers_are_one_plan_with_prefixed_names_and_shared_textures() {
    let mut frames = ["a", "b", "c", "d"].map(|name| (name, showing(Canvas::new("main"))));
    let plan = Frame::plan_layers(frames.iter_mut().map(|(name, frame)| (*name, frame))).unwrap();
    let names: Vec<_> = plan.steps().filter_map(|step| step.node().name()).collect();
    assert_eq!(names, ["a/main", "b/main", "c/main", "d/main"]);
    assert_eq!(plan.slots().len(), 2);
}

#[test]
fn a_mistake_names_its_layer() {
    let (mut game, mut menu) = (showing(Canvas::new("main")), showing(Composite::new("main").layer("belwo")));
    let outcome = Frame::plan_layers([("game", &mut game), ("menu", &mut menu)]);
    assert_says(outcome, &["`menu`", "`main`", "did you mean `below`"]);
    assert_says(
        Frame::plan_layers([("twin", &mut game.clone()), ("twin", &mut game)]),
        &["already", "`twin`"],
    );
}

#[test]
fn an_overlay_shows_over_any_output_until_something_reads_it() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(solid("veil", [0.5, 0.0, 0.0, 0.5]));
    frame.overlay("veil");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5, 0.0, 0.0, 0.5]);
    frame.add(solid("blue", [0.0, 0.0, 1.0, 1.0]));
    frame.output("blue");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5, 0.0, 0.5, 1.0]);
    frame.add(Composite::new("copy").layer("veil"));
    frame.output("copy");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5, 0.0, 0.0, 0.5]);
}

#[test]
fn overlays_stack_in_the_order_of_their_first_calls() {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(solid("red", [0.5, 0.0, 0.0, 0.5]));
    frame.add(solid("green", [0.0, 0.5, 0.0, 0.5]));
    for _ in 0..2 {
        ["red", "green", "red"].into_iter().for_each(|name| frame.overlay(name));
        assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.25, 0.5, 0.0, 0.75]);
    }
    assert_eq!(renderer.stats().plans, 1);
    frame.remove_overlay("red");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.0, 0.5, 0.0, 0.5]);
    frame.overlay("red");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5, 0.25, 0.0, 0.75]);
    frame.replace(shader("red", "return vec4f(0.5, 0.0, 0.0, 0.5);").reads("green")).unwrap();
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5, 0.0, 0.0, 0.5]);
}

#[test]
fn a_layer_that_draws_onto_below_does_not_show_it_twice() {
    let (mut game, mut menu, mut renderer) = (Frame::new(), Frame::new(), renderer(2, 2));
    game.add(solid("veil", [0.5; 4]));
    game.output("veil");
    menu.add(solid("tint", [0.0, 0.0, 0.0, 0.5]).onto("below"));
    menu.output("tint");
    renderer.draw_layers([("game", &mut game), ("menu", &mut menu)], 0.0).unwrap();
    assert_pixel(&renderer.screenshot().unwrap(), 0, 0, [0.25, 0.25, 0.25, 0.75]);
}

#[test]
fn each_layer_can_have_its_own_time() -> Result<()> {
    let mut slow = showing(shader("main", "return vec4f(frame.time, f32(frame.index) / 10.0, 0.0, 1.0);"));
    let mut usual = showing(shader("main", "return vec4f(0.0, 0.0, frame.time, 0.0);"));
    let mut renderer = renderer(2, 2);
    renderer.draw_layers(
        [FrameLayer::new("slow", &mut slow).clock(0.25, 5), ("usual", &mut usual).into()],
        0.75,
    )?;
    assert_pixel(&renderer.screenshot()?, 0, 0, [0.25, 0.5, 0.75, 1.0]);
    Ok(())
}

#[test]
fn a_held_layers_previous_frames_stand_still_while_others_go_on() -> Result<()> {
    let (mut game, mut menu, mut renderer) =
        (showing(counter("main")), showing(counter("main")), renderer(2, 2));
    let mut counts = Vec::new();
    for is_held in [false, false, true, true, true, false, false] {
        let held = FrameLayer::new("game", &mut game).held(is_held);
        renderer.draw_layers([("menu", &mut menu).into(), held], 0.0)?;
        counts.push(count(&renderer.screenshot()?));
    }
    assert_eq!(counts[2..], [counts[2], counts[2], counts[2], 3, 4]);
    renderer.draw_layers([("menu", &mut menu)], 0.0)?;
    assert_eq!(count(&renderer.screenshot()?), 8);
    Ok(())
}

#[test]
fn a_still_keeps_the_picture_that_was_shown() -> Result<()> {
    let mut renderer = renderer(2, 2);
    assert!(raw::Import::still("main", &renderer).is_err(), "nothing was drawn");
    shoot(&mut renderer, &mut showing(solid("main", [0.25, 0.5, 1.0, 1.0])));
    let mut again = showing(raw::Import::still("main", &renderer)?);
    shoot(&mut renderer, &mut showing(solid("main", [1.0; 4])));
    assert_pixel(&shoot(&mut renderer, &mut again), 1, 1, [0.25, 0.5, 1.0, 1.0]);
    Ok(())
}
