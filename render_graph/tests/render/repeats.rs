//! Passes and subframes that run several times, and targets that take their size from an input.

use patchlight_render::*;

use crate::manual;
use crate::scene::*;

/// Doubles red and adds the turn, so the result tells the order of the turns. Green is their number.
const STEP: &str = "
    let before = textureLoad(a, vec2i(0), 0).r;
    return vec4f(2.0 * before + f32(frame.turn), f32(frame.turns), 0.0, 1.0);";
const ADD: &str = "return textureLoad(a, vec2i(0), 0) + textureLoad(b, vec2i(0), 0);";

fn stepped(start: f32, turns: u32) -> f32 {
    (0..turns).fold(start, |before, turn| 2.0 * before + turn as f32)
}

fn drawn(renderer: &mut Renderer, frame: &mut Frame, target: &str) -> Result<[f32; 4]> {
    renderer.draw(frame, 0.0)?;
    Ok(renderer.read_pixels(target)?.values()[0].to_array())
}

fn load(text: &str) -> Result<Frame> {
    let node =
        |name: &str, more: &str| format!("[nodes.{name}]\ntype = 'shader'\npath = 'add.wgsl'\n{more}\n");
    let fibonacci =
        "kind = 'render'\ninputs = { small = {}, large = {} }\noutputs = { sum = 'sum', old = 'large' }\n";
    let step = "kind = 'render'\noutput = 's'\ninputs = { a = {} }
        [nodes.s]\ntype = 'shader'\npath = 'step.wgsl'\ninputs = { a = 'a' }";
    let one = "[nodes.one]\ntype = 'shader'\npath = 'one.wgsl'";
    let files = Files::embedded([
        ("frame.toml", format!("kind = 'render'\noutput = 'out'\n[nodes.out]\n{text}\n{one}")),
        ("fibonacci.toml", fibonacci.to_owned() + &node("sum", "inputs = { a = 'small', b = 'large' }")),
        ("step.toml", step.into()),
        ("three.toml", format!("{step}\nrepeat = 3")),
        ("many.toml", format!("{step}\nrepeat = 1000")),
        ("one.wgsl", wgsl("return vec4f(1.0);")),
        ("add.wgsl", wgsl(ADD)),
        ("step.wgsl", wgsl(STEP)),
        ("long.wgsl", wgsl(STEP) + &" ".repeat(300_000)),
    ]);
    Frame::load(&files, "frame.toml")
}

#[test]
fn the_manuals_jump_flood_finds_the_distances_that_a_search_does() -> Result<()> {
    let (width, height, mut random) = (61, 37, fastrand::Rng::with_seed(1));
    let seeds: Vec<_> = (0..12).map(|_| glam::uvec2(random.u32(..width), random.u32(..height))).collect();
    let mut rgba = vec![0; (4 * width * height) as usize];
    for seed in &seeds {
        rgba[4 * (seed.y * width + seed.x) as usize..][..4].fill(255);
    }
    let (mut frame, mut renderer) = (Frame::new(), renderer(8, 8));
    frame.add(Image::from_texture("shapes", &Texture::from_pixels(width, height, &rgba)?));
    let file = Frame::load(&manual::files(), "distance.toml")?;
    frame.add(Subframe::new("distance", file).input("shapes", "shapes"));
    frame.output("distance");
    renderer.draw(&mut frame, 0.0)?;

    let found = renderer.read_pixels("distance")?;
    assert_eq!(found.size().to_array(), [width, height]);
    let mut missed = 0;
    for (index, pixel) in (0..).zip(found.values()) {
        let here = glam::uvec2(index % width, index / width).as_vec2();
        let nearest = seeds.iter().map(|seed| seed.as_vec2().distance(here)).fold(f32::MAX, f32::min);
        assert!(seeds.contains(&pixel.truncate().truncate().as_uvec2()), "{here}: {pixel}");
        assert!((pixel.z - nearest).abs() < 0.5, "{here}: {pixel}, and not {nearest}");
        missed += u32::from((pixel.z - nearest).abs() > nearest / 1000.0);
    }
    // Jump flooding is known to miss the nearest seed by a little, at a few corners of its cells.
    assert!(missed <= 3, "{missed}");
    assert_eq!((renderer.plan().unwrap().slots().len(), renderer.stats().passes > 12), (2, true));
    Ok(())
}

#[test]
fn each_turn_reads_the_one_before_and_knows_its_number() -> Result<()> {
    let mut renderer = renderer(2, 2);
    for turns in [1, 2, 7] {
        let mut from_code = Frame::new();
        from_code.add(solid("one", [1.0; 4]));
        from_code.add(shader("out", STEP).input("a", "one").repeat(turns));
        from_code.output("out");
        let pass = load(&format!("type = 'shader'\npath = 'step.wgsl'\ninputs.a = 'one'\nrepeat = {turns}"))?;
        let subgraph =
            load(&format!("type = 'subgraph'\npath = 'step.toml'\ninputs.a = 'one'\nrepeat = {turns}"))?;
        for mut frame in [from_code, pass, subgraph] {
            assert_eq!(
                drawn(&mut renderer, &mut frame, "out")?,
                [stepped(1.0, turns), turns as f32, 0.0, 1.0]
            );
            if turns > 2 {
                assert_eq!(drawn(&mut renderer, &mut frame, "out#2")?[0], stepped(1.0, 3));
            }
        }
    }
    Ok(())
}

#[test]
fn a_subgraph_carries_several_targets_and_repeats_nest() -> Result<()> {
    let mut renderer = renderer(2, 2);
    let mut from_file = load(
        "type = 'subgraph'\npath = 'fibonacci.toml'\ninputs = { small = 'one', large = 'one' }
        repeat = 10\ncarry = { small = 'old', large = 'sum' }",
    )?;
    let mut from_code = Frame::new();
    from_code.add(solid("one", [1.0; 4]));
    let part = Subframe::new("out", Frame::load(from_file.files(), "fibonacci.toml")?);
    from_code.add(
        part.input("small", "one")
            .input("large", "one")
            .repeat(10)
            .carry_output("small", "old")
            .carry("large"),
    );
    from_code.output("out");
    for frame in [&mut from_file, &mut from_code] {
        assert_eq!(drawn(&mut renderer, frame, "out")?, [144.0; 4]);
    }

    let mut nested = load("type = 'subgraph'\npath = 'three.toml'\ninputs.a = 'one'\nrepeat = 2")?;
    assert_eq!(drawn(&mut renderer, &mut nested, "out")?, [stepped(stepped(1.0, 3), 3), 3.0, 0.0, 1.0]);
    for name in ["out/s", "out"] {
        nested.set_enabled(name, false)?;
        assert_pixel(&shoot(&mut renderer, &mut nested), 0, 0, [1.0; 4]);
        assert!(nested.plan()?.steps().all(|step| !step.node().to_string().starts_with("`out")));
        nested.set_enabled(name, true)?;
    }
    Ok(())
}

#[test]
fn turns_share_a_parameter_and_start_from_the_last_turn_of_the_frame_before() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(solid("one", [1.0; 4]));
    let body = "return textureLoad(a, vec2i(0), 0) + params.by * textureLoad(one, vec2i(0), 0);";
    let sum = shader("sum", body).reads("one").input("a", Source::previous("sum")).param("by", 1.0);
    let sum = frame.add(sum.repeat(5).carry("a"));
    frame.output("sum");
    assert_eq!(drawn(&mut renderer, &mut frame, "sum")?, [5.0; 4]);
    frame[sum].set("by", 10.0)?;
    assert_eq!(drawn(&mut renderer, &mut frame, "sum")?, [55.0; 4]);
    assert_eq!(renderer.stats().plans, 1);
    frame.replace(frame[sum].clone().repeat(2))?;
    assert_eq!(drawn(&mut renderer, &mut frame, "sum")?, [75.0; 4]);
    Ok(())
}

#[test]
fn every_turn_goes_onto_a_target_and_still_turns_are_skipped() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    frame.add(solid("base", [1.0; 4]));
    frame.add(shader("more", "return vec4f(f32(frame.turn));").onto("base").blend(Blend::Add).repeat(5));
    frame.output("base");
    renderer.draw(&mut frame, 0.0)?;
    renderer.draw(&mut frame, 1.0)?;
    assert_eq!((renderer.stats().passes, renderer.stats().draws), (1, 6));
    assert_eq!(drawn(&mut renderer, &mut frame, "base")?, [11.0, 11.0, 11.0, 1.0]);
    Ok(())
}

#[test]
fn a_compute_pass_carries_its_buffer() -> Result<()> {
    const COUNT: &str =
        "@compute @workgroup_size(1) fn main() { output[0] = 2u * previous_count[0] + frame.turn; }";
    let (mut frame, mut renderer) = (Frame::new(), renderer(2, 2));
    let count = Compute::from_source("count", COUNT).buffer("u32", 1);
    frame.add(count.reads_buffer(Source::previous("count"), "u32").repeat(6));
    frame.export("count");
    renderer.draw(&mut frame, 0.0)?;
    assert_eq!(renderer.read_buffer("count")?, (stepped(0.0, 6) as u32).to_le_bytes());
    Ok(())
}

#[test]
fn mistakes_and_limits_of_repeats_are_at_their_line() {
    let add = |more: &str| {
        load(&format!("type = 'shader'\npath = 'add.wgsl'\ninputs = {{ a = 'one', b = 'one' }}\n{more}"))
    };
    assert_says(add("repeat = 2"), &["frame.toml:3:", "`carry`", "`a` or `b`"]);
    assert_says(add("repeat = 0"), &["frame.toml:7:10", "1024"]);
    assert_says(add("repeat = 1025"), &["frame.toml:7:10", "1024"]);
    assert_says(add("carry = 'a'"), &["frame.toml:7:", "`repeat`"]);
    assert_says(add("repeat = 2\ncarry = 'aa'"), &["frame.toml:8:9", "no input `aa`"]);
    assert_says(add("repeat = 2\ncarry = { a = 'x' }"), &["frame.toml:8:9", "no output `x`"]);
    assert_says(load("type = 'shader'\npath = 'one.wgsl'\nrepeat = 2"), &["frame.toml:3:", "no input"]);
    let nested = load("type = 'subgraph'\npath = 'many.toml'\ninputs.a = 'one'\nrepeat = 1000");
    assert_says(nested, &["frame.toml:3:", "200000 nodes"]);
    let long = load("type = 'shader'\npath = 'long.wgsl'\ninputs.a = 'one'\nrepeat = 1000");
    assert_says(long, &["frame.toml:3:", "256 MiB"]);

    let mut frame = Frame::new();
    frame.add(solid("one", [1.0; 4]));
    assert_says(
        frame.edit(|frame| Ok(frame.add(shader("s", STEP).input("a", "one").repeat(0)))),
        &["`s`", "1 to 1024"],
    );
    assert_says(
        frame.edit(|frame| Ok(frame.add(shader("s", STEP).input("a", "one").carry("a")))),
        &["`s`", "`repeat`"],
    );
}

#[test]
fn a_size_follows_an_input_through_scales_turns_and_resizes() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(50, 21));
    frame.add(solid("fixed", [1.0; 4]).size(37, 10));
    frame.add(solid("half", [1.0; 4]).scale(0.5));
    frame.add(Composite::new("stack").layer("fixed").layer("half").size_of("layers").scale(2.0));
    frame.add(shader("halved", STEP).input("a", "fixed").size_of("a").scale(0.5).repeat(3));
    frame.add(Fxaa::new("quarter").reads("half").size_of("input").scale(0.5));
    frame.add(shader("late", STEP).input("a", Source::previous("quarter")).size_of("a"));
    let names = ["stack", "halved", "quarter", "late"];
    names.into_iter().for_each(|name| frame.export(name));
    for (size, quarter) in [([50, 21], [13, 6]), ([8, 16], [2, 4])] {
        renderer.resize(size[0], size[1])?;
        renderer.draw(&mut frame, 0.0)?;
        let sizes = names.map(|name| renderer.read_pixels(name).unwrap().size().to_array());
        assert_eq!(sizes, [[74, 20], [5, 2], quarter, quarter]);
    }
    Ok(())
}

#[test]
fn a_size_that_leads_nowhere_is_refused() {
    let step = |more: &str| load(&format!("type = 'shader'\npath = 'step.wgsl'\n{more}"));
    assert_says(step("inputs.a = 'one'\nsize_of = 'one'"), &["frame.toml:3:", "`size_of`", "no `one`"]);
    assert_says(step("inputs.a = 'one'\nsize_of = 'a'\nsize = [4, 4]"), &["frame.toml:", "not both"]);
    assert_says(
        step("inputs.a = { previous = 'out' }\nsize_of = 'a'\nscale = 2"),
        &["frame.toml:3:", "loop"],
    );
}
