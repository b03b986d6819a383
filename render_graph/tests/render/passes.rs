use patchlight_render::glam::{Vec2, Vec3};
use patchlight_render::*;

use crate::scene::*;

#[test]
fn uv_starts_top_left_and_rows_need_no_padding() {
    let mut frame = Frame::new();
    frame.add(shader("uv", "return vec4f(pixel.uv, 0.0, 1.0);"));
    frame.output("uv");
    let picture = shoot(&mut renderer(67, 3), &mut frame);
    for (x, y) in (0..67).flat_map(|x| (0..3).map(move |y| (x, y))) {
        assert_pixel(&picture, x, y, [(x as f32 + 0.5) / 67.0, (y as f32 + 0.5) / 3.0, 0.0, 1.0]);
    }
}

#[test]
fn layers_blend_as_light_in_their_order() {
    let mut frame = Frame::new();
    frame.output("out");
    frame.add(
        Composite::new("out")
            .layer("blue")
            .layer(CompositeLayer::new("green").blend(Blend::Add))
            .layer("red"),
    );
    frame.add(solid("red", [0.5, 0.0, 0.0, 0.5]));
    frame.add(solid("green", [0.0, 0.25, 0.0, 1.0]).size(1, 1));
    frame.add(solid("blue", [0.0, 0.0, 1.0, 1.0]).scale(0.5).format(TargetFormat::Rgba8UnormSrgb));
    assert_pixel(&shoot(&mut renderer(9, 5), &mut frame), 8, 4, [0.5, 0.125, 0.5, 1.0]);
}

#[test]
fn scaled_sizes_round_up_and_follow_a_resize() {
    let mut frame = Frame::new();
    frame.add(shader("size", "return vec4f(frame.size / 16.0, 0.0, 1.0);").scale(0.1));
    frame.output("size");
    let mut renderer = renderer(100, 31);
    assert_pixel(&shoot(&mut renderer, &mut frame), 99, 30, [10.0 / 16.0, 4.0 / 16.0, 0.0, 1.0]);
    renderer.resize(1, 50).unwrap();
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 49, [1.0 / 16.0, 5.0 / 16.0, 0.0, 1.0]);
}

#[test]
fn a_fresh_clone_can_take_over_during_a_resize() {
    let (mut template, mut renderer) = (Frame::new(), renderer(1, 1));
    template.add(counter("count"));
    template.output("count");
    for side in 1..=3 {
        renderer.resize(side, side).unwrap();
        assert_eq!(count(&shoot(&mut renderer, &mut template.clone())), side);
    }
}

#[test]
fn life_on_the_previous_frame_matches_the_cpu() {
    const LIFE: &str = "
        let size = vec2i(frame.size);
        let at = vec2i(pixel.position.xy);
        if frame.index == 0u { return textureLoad(seed, at, 0); }
        var around = 0;
        for (var i = 0; i < 9; i++) {
            around += i32(textureLoad(previous_life, (at + vec2i(i % 3, i / 3) - 1 + size) % size, 0).r > 0.5);
        }
        let alive = textureLoad(previous_life, at, 0).r > 0.5;
        return vec4f(vec3f(f32(around == 3 || (alive && around == 4))), 1.0);";
    let (width, height) = (23, 17);
    let mut random = fastrand::Rng::with_seed(1);
    let mut cells: Vec<bool> = (0..width * height).map(|_| random.f32() < 0.35).collect();
    let pixels = |cells: &[bool]| -> Vec<u8> {
        cells.iter().flat_map(|&alive| if alive { [255; 4] } else { [0, 0, 0, 255] }).collect()
    };
    let mut frame = Frame::new();
    frame.add(Image::from_texture("seed", &Texture::from_pixels(23, 17, &pixels(&cells)).unwrap()));
    frame.add(shader("life", LIFE).reads("seed").reads_previous("life"));
    frame.output("life");
    let mut renderer = renderer(23, 17);
    for generation in 0..10 {
        assert!(shoot(&mut renderer, &mut frame).rgba() == pixels(&cells), "generation {generation}");
        let next = |at: usize| {
            let near = |i: usize| {
                (at / width + i / 3 + height - 1) % height * width + (at + i % 3 + width - 1) % width
            };
            let around = (0..9).filter(|&i| cells[near(i)]).count();
            around == 3 || (cells[at] && around == 4)
        };
        cells = (0..cells.len()).map(next).collect();
    }
}

#[test]
fn parameters_of_every_width_arrive_and_change_with_no_recompile() {
    let body = "return vec4f(params.a + params.b.y, params.c.z + params.d, params.e.w + frame.time, 1.0);";
    let mut frame = Frame::new();
    frame.param("shared", Vec3::new(9.0, 9.0, 0.25));
    let sum =
        shader("sum", body).param("a", 0.125).param("b", Vec2::new(9.0, 0.25)).param_from("c", "shared");
    let sum = frame.add(sum.param("d", 0.5).param("e", [9.0, 9.0, 9.0, 0.125]));
    frame.output("sum");
    let mut renderer = renderer(2, 2);
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.375, 0.75, 0.125, 1.0]);

    frame[sum].set("a", 0.5).unwrap();
    frame.set("shared", [0.0; 3]).unwrap();
    renderer.draw(&mut frame, 0.5).unwrap();
    assert_pixel(&renderer.screenshot().unwrap(), 0, 0, [0.75, 0.5, 0.625, 1.0]);
    assert_eq!(renderer.stats().plans, 1);
}

#[test]
fn a_long_chain_shares_two_textures_and_one_pipeline() {
    let mut frame = Frame::new();
    frame.add(solid("p0", [1.0, 0.0, 0.0, 1.0]));
    for index in 1..=20 {
        let turn = shader(&format!("p{index}"), "return textureLoad(source, vec2i(0), 0).brga;");
        frame.add(turn.input("source", format!("p{}", index - 1)));
    }
    frame.add(solid("spare", [1.0; 4]));
    frame.output("p20");
    let mut renderer = renderer(4, 4);
    let before = renderer.stats();
    renderer.draw(&mut frame, 0.0).unwrap();
    let after = renderer.stats();
    assert_eq!((after.textures - before.textures, after.pipelines, after.passes), (2, 2, 21));
    assert_pixel(&renderer.screenshot().unwrap(), 0, 0, [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn a_steady_frame_creates_nothing() {
    let dot = Texture::from_pixels(1, 1, &[255; 4]).unwrap();
    let mut frame = Frame::new();
    let world = frame.add(Canvas::new("world"));
    frame.add(counter("count"));
    frame.add(Composite::new("out").layer("count").layer(Source::previous("world")).layer("world"));
    frame.output("out");
    let mut renderer = renderer(8, 8);
    let mut made = (0..5).map(|step| {
        frame[world].sprite(&dot, [step as f32, 0.0]);
        frame.output("out");
        renderer.draw(&mut frame, step as f32).unwrap();
        let Stats { plans, pipelines, textures, buffers, bind_groups, .. } = renderer.stats();
        [plans, pipelines, textures, buffers, bind_groups]
    });
    let first = made.next().unwrap();
    made.for_each(|later| assert_eq!(later, first));
}

#[test]
fn sharers_draw_by_order_and_then_name_in_one_texture() {
    let mut frame = Frame::new();
    frame.add(solid("last", [0.0, 0.0, 0.25, 1.0]).onto("base").order(1).blend(Blend::Add));
    frame.add(solid("b", [0.0, 0.5, 0.0, 0.5]).onto("base"));
    frame.add(Canvas::new("a").onto("base").clear(Color::linear(1.0, 0.0, 0.0).opacity(0.5)));
    frame.add(solid("base", [0.0, 0.0, 1.0, 1.0]).scale(0.5));
    frame.output("base");
    assert_pixel(&shoot(&mut renderer(4, 4), &mut frame), 3, 3, [0.25, 0.5, 0.5, 1.0]);
    assert_eq!(frame.plan().unwrap().slots().len(), 1);
}

#[test]
fn a_composite_keeps_its_blends_on_a_shared_target() {
    let mut frame = Frame::new();
    frame.add(solid("base", [0.0, 0.0, 1.0, 1.0]));
    frame.add(solid("red", [0.5, 0.0, 0.0, 0.5]));
    frame.add(
        Composite::new("more").layer(CompositeLayer::new("red").blend(Blend::Add)).layer("red").onto("base"),
    );
    frame.output("base");
    assert_pixel(&shoot(&mut renderer(2, 2), &mut frame), 0, 0, [0.75, 0.0, 0.5, 1.0]);
}

#[test]
fn drawing_onto_an_image_leaves_the_image_alone() {
    let mut frame = Frame::new();
    frame.add(Image::from_texture("photo", &Texture::from_pixels(1, 1, &[255, 0, 0, 255]).unwrap()));
    frame.add(solid("veil", [0.0, 0.5, 0.0, 0.5]).onto("photo"));
    frame.output("photo");
    let mut renderer = renderer(4, 4);
    for _ in 0..3 {
        assert_pixel(&shoot(&mut renderer, &mut frame), 2, 2, [0.5, 0.5, 0.0, 1.0]);
    }
}

#[test]
fn the_previous_frame_of_an_image_is_transparent_at_first() {
    let mut frame = Frame::new();
    frame.add(Image::from_texture("photo", &Texture::from_pixels(1, 1, &[255; 4]).unwrap()));
    frame.add(Composite::new("late").layer(Source::previous("photo")));
    frame.output("late");
    let mut renderer = renderer(2, 2);
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.0; 4]);
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [1.0; 4]);
}

#[test]
fn previous_frames_survive_a_resize_and_not_a_reset() {
    let mut frame = Frame::new();
    frame.add(counter("count"));
    frame.output("count");
    let mut renderer = renderer(4, 4);
    for (side, want) in [(4, 1), (9, 2), (9, 3), (2, 4)] {
        renderer.resize(side, side).unwrap();
        assert_eq!(count(&shoot(&mut renderer, &mut frame)), want);
    }
    renderer.reset();
    assert_eq!(count(&renderer.screenshot().unwrap()), 4);
    assert_eq!(count(&shoot(&mut renderer, &mut frame)), 1);
}

#[test]
fn a_frame_with_no_output_shows_the_background() {
    let mut renderer = renderer(2, 2);
    assert_pixel(&shoot(&mut renderer, &mut Frame::new()), 1, 1, [0.0; 4]);
    renderer.set_background(Color::linear(0.5, 0.0, 0.0));
    assert_pixel(&shoot(&mut renderer, &mut Frame::new()), 1, 1, [0.5, 0.0, 0.0, 1.0]);
}

#[test]
fn a_subframe_takes_inputs_and_offers_outputs() {
    let mut inner = Frame::new();
    inner.input("source");
    inner.input_or("gain", 0.5);
    inner.param("green", 0.0);
    let body = "return vec4f(textureLoad(source, vec2i(0), 0).r * params.gain, params.green, 0.0, 1.0);";
    inner.add(shader("dim", body).reads("source").param_from("gain", "gain").param_from("green", "green"));
    let marks = inner.add(Canvas::new("marks"));
    inner.named_output("dimmed", "dim");
    inner.named_output("marks", "marks");

    let mut frame = Frame::new();
    frame.param("quarter", 0.25);
    frame.add(solid("red", [1.0, 0.0, 0.0, 1.0]));
    let first = frame.add(Subframe::new("first", inner.clone()).input("source", "red"));
    frame.add(Subframe::new("second", inner).input("source", "first").input("gain", "quarter").onto("out"));
    frame.add(Composite::new("out"));
    frame.add(Composite::new("top").layer("first.marks").onto("out").order(1));
    frame.output("out");
    frame.set("second/green", 0.5).unwrap();
    frame[first].frame_mut()[marks].rect([0.0, 0.0], [1.0, 1.0], Color::WHITE);
    let picture = shoot(&mut renderer(2, 2), &mut frame);
    assert_pixel(&picture, 0, 0, [1.0; 4]);
    assert_pixel(&picture, 1, 1, [0.125, 0.5, 0.0, 1.0]);
}

#[test]
fn a_shader_shows_the_texture_and_the_flag_that_it_was_last_given() -> Result<()> {
    let (red, blue) =
        (Texture::from_pixels(1, 1, &[255, 0, 0, 255])?, Texture::from_pixels(1, 1, &[0, 0, 255, 255])?);
    let (mut frame, mut renderer) = (Frame::new(), renderer(1, 1));
    let shown = shader("s", "return textureLoad(palette, vec2i(0), 0) * f32(params.is_on);");
    let shown = frame.add(shown.texture("palette", &red).param("is_on", true));
    frame.output("s");
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [1.0, 0.0, 0.0, 1.0]);
    frame[shown].set_texture("palette", &blue)?;
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.0, 0.0, 1.0, 1.0]);
    frame[shown].set("is_on", false)?;
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.0; 4]);
    assert_says(frame[shown].set_texture("pallete", &red), &["`s`", "mean `palette`"]);
    Ok(())
}
