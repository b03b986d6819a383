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

#[test]
fn an_edit_wires_only_its_own_layer_again() -> Result<()> {
    let [mut low, mut middle, mut high] =
        [0.25, 0.5, 0.75].map(|red| showing(solid("main", [red, 0.0, 0.0, 0.5])));
    let mut renderer = renderer(2, 2);
    // A node that is wired anew gets a new id.
    let ids = |renderer: &Renderer| {
        let nodes = || renderer.plan().unwrap().steps().map(|step| step.node());
        ["low/main", "high/main"].map(|name| nodes().find(|node| node.name() == Some(name)).unwrap().id())
    };
    shoot_layers(&mut renderer, [("low", &mut low), ("high", &mut high)]);
    let before = ids(&renderer);
    shoot_layers(&mut renderer, [("low", &mut low), ("middle", &mut middle), ("high", &mut high)]);
    assert_eq!(ids(&renderer), before);
    low.replace(solid("main", [0.0, 0.5, 0.0, 1.0]))?;
    let picture = shoot_layers(&mut renderer, [("low", &mut low), ("high", &mut high)]);
    assert_pixel(&picture, 0, 0, [0.75, 0.25, 0.0, 1.0]);
    assert_eq!([0, 1].map(|layer| ids(&renderer)[layer] == before[layer]), [false, true]);
    Ok(())
}

#[test]
fn a_clone_from_before_the_first_draw_reads_its_own_files() -> Result<()> {
    let mut frame = showing(solid("main", [0.5, 0.0, 0.0, 1.0]));
    let (mut unchecked, mut renderer) = (frame.clone(), renderer(2, 2));
    let files = patchlight_files::Files::embedded([("a.wgsl", wgsl("return vec4f(0.0, 0.5, 0.0, 0.5);"))]);
    let mut top = Frame::with_files(&files);
    top.add(Shader::new("main", "a.wgsl"));
    top.output("main");
    let mut unread = top.clone();
    shoot_layers(&mut renderer, [("low", &mut frame), ("top", &mut top)]);
    renderer.resize(3, 3)?;
    let picture = shoot_layers(&mut renderer, [("low", &mut unchecked), ("top", &mut unread)]);
    assert_pixel(&picture, 0, 0, [0.25, 0.5, 0.0, 1.0]);
    Ok(())
}

/// A layer that stands alone, reads what is below it now or a frame ago, goes onto that, or shows nothing.
fn random_layer(random: &mut fastrand::Rng) -> Frame {
    const TURN: &str = "return 0.5 * textureLoad(source, vec2i(0), 0).gbra + params.color;";
    let color = [0.25 * random.f32(), 0.25 * random.f32(), 0.0, 0.25];
    let turning = |source: Source| shader("main", TURN).input("source", source).param("color", color);
    let mut frame = match random.u8(..5) {
        0 => showing(turning("below".into())),
        1 => showing(turning(Source::previous("below"))),
        2 => showing(solid("main", color).onto("below")),
        3 => showing(solid("main", color).scale(0.5)),
        _ => Frame::new(),
    };
    frame.add(solid("spare", color));
    if random.bool() {
        frame.export("spare");
    }
    frame
}

/// A renderer that is not optimised takes over no wiring and no pass.
#[test]
fn layers_that_come_go_move_and_change_draw_as_if_all_were_wired_anew() -> Result<()> {
    let (mut random, mut fast, mut plain) = (fastrand::Rng::with_seed(1), renderer(4, 4), renderer(4, 4));
    plain.set_optimized(false);
    let mut layers: Vec<(String, Frame)> = Vec::new();
    for round in 0..150 {
        let [one, other] = [(); 2].map(|()| random.usize(..layers.len().max(1)));
        match random.u8(..6).min(if layers.is_empty() { 0 } else { u8::MAX }) {
            0 | 1 if layers.len() < 5 => layers.insert(one, (format!("l{round}"), random_layer(&mut random))),
            0..=2 => drop(layers.remove(one)),
            3 => layers.swap(one, other),
            4 => layers[one].1 = random_layer(&mut random),
            _ => layers[one].1.set_enabled("spare", random.bool())?,
        }
        for renderer in [&mut fast, &mut plain] {
            renderer.draw_layers(layers.iter_mut().map(|(name, frame)| (name.as_str(), frame)), 0.0)?;
        }
        let order = |renderer: &Renderer| {
            Vec::from_iter(renderer.plan().unwrap().steps().map(|step| step.node().to_string()))
        };
        assert_eq!(order(&fast), order(&plain), "round {round}");
        assert!(fast.screenshot()? == plain.screenshot()?, "round {round}");
    }
    Ok(())
}
