//! What the GPU's blender draws onto a loop of previous frames.

use patchlight_render::*;

use crate::scene::*;

/// From one half float to the next, between 0.5 and 1.
const STEP: f32 = 1.0 / 2048.0;
/// 0.8 at an opacity of 0.01.
const FAINT: [f32; 4] = [0.008, 0.008, 0.008, 0.01];

/// Shows `a`, a composite of its own previous frame.
fn history() -> Frame {
    let mut frame = Frame::new();
    frame.add(Composite::new("a").layer(Source::previous("a")));
    frame.output("a");
    frame
}

/// Holds the red of `a` to a formula of the number of frames. What is drawn is in half floats, which costs a step or two.
#[track_caller]
fn assert_follows(frame: Frame, formula: impl Fn(i32) -> f32) {
    assert_follows_with(frame, |_| {}, formula);
}

/// `fill` is called before each frame.
#[track_caller]
fn assert_follows_with(mut frame: Frame, fill: impl Fn(&mut Frame), formula: impl Fn(i32) -> f32) {
    let mut renderer = renderer(2, 2);
    for frames in 1..=1000 {
        fill(&mut frame);
        renderer.draw(&mut frame, 0.0).expect("the frame is sound");
        if frames % 250 == 0 {
            let (got, want) =
                (renderer.read_pixels("a").expect("it was drawn").values()[0].x, formula(frames));
            assert!((got - want).abs() <= 4.0 * STEP, "{got} after {frames} frames, and not {want}");
        }
    }
}

fn fade(frames: i32) -> f32 {
    0.8 * (1.0 - 0.99_f32.powi(frames))
}

#[track_caller]
fn assert_rectangle_follows(color: [f32; 4], blend: Blend, formula: impl Fn(i32) -> f32) {
    let mut frame = history();
    let canvas = frame.add(Canvas::new("veil").onto("a"));
    let fill = |frame: &mut Frame| {
        frame[canvas].rect([-9.0, -9.0], [20.0, 20.0], Color::from_array(color)).blend(blend);
    };
    assert_follows_with(frame, fill, formula);
}

/// Sees a faint slab that fills the picture.
fn slab_view(frame: &mut Frame) -> SceneView {
    let scene = frame.add(Scene3d::new("scene"));
    frame[scene]
        .add(Object::new(&Mesh::cuboid([4.0, 4.0, 0.1]), &Material::new(Color::from_array(FAINT)).unlit()));
    SceneView::new("veil", "scene").camera(Camera3d::orthographic(2.0)).onto("a")
}

/// Fills the picture with what a WGSL expression gives, at a depth.
fn quad(name: &str, color: &str, depth: f32) -> Quads {
    let wgsl = format!(
        "@vertex fn vertex(quad: Quad) -> Pixel {{ return Pixel(vec4f(corner(quad), {depth:?}, 1.0), vec2f(0.0)); }}
        @fragment fn fragment(pixel: Pixel) -> @location(0) vec4f {{ return {color}; }}"
    );
    Quads::from_source(name, &wgsl).count(1)
}

#[test]
fn a_faint_rectangle_reaches_its_colour() {
    assert_rectangle_follows(FAINT, Blend::Normal, fade);
}

#[test]
fn faint_light_adds_up_and_screens() {
    assert_rectangle_follows([0.0007; 4], Blend::Add, |frames| 0.0007 * frames as f32);
    assert_rectangle_follows([0.003; 4], Blend::Screen, |frames| 1.0 - 0.997_f32.powi(frames));
}

#[test]
fn a_faint_shader_and_a_faint_composite_reach_their_colours() {
    let mut frame = history();
    frame.add(solid("veil", FAINT).onto("a"));
    assert_follows(frame, fade);

    let mut frame = history();
    frame.add(solid("goal", [0.8, 0.8, 0.8, 1.0]));
    frame.add(Composite::new("veil").layer(CompositeLayer::new("goal").opacity(0.01)).onto("a"));
    assert_follows(frame, fade);
}

#[test]
fn so_do_quads_and_a_multisampled_mesh() {
    let mut frame = history();
    frame.add(quad("veil", "params.color", 0.0).param("color", FAINT).onto("a"));
    assert_follows(frame, fade);

    let mut frame = history();
    let view = slab_view(&mut frame);
    frame.add(view.multisampled());
    assert_follows(frame, fade);
}

#[test]
fn so_does_a_picture() -> Result<()> {
    let mut frame = history();
    frame.add(Image::from_texture("veil", &Texture::from_pixels(1, 1, &[255, 255, 255, 2])?).onto("a"));
    let drawn = {
        let mut renderer = renderer(1, 1);
        renderer.draw(&mut frame, 0.0)?;
        renderer.read_pixels("a")?.values()[0]
    };
    assert_follows(frame, |frames| drawn.x / drawn.w * (1.0 - (1.0 - drawn.w).powi(frames)));
    Ok(())
}

#[test]
fn so_does_a_mesh_which_shared_depth_still_hides() {
    for (depth, share) in [(1.0, 1.0), (0.0, 0.0)] {
        let mut frame = Frame::new();
        let wall =
            quad("a", "textureLoad(before, vec2i(0), 0)", depth).input("before", Source::previous("a"));
        frame.add(wall.depth().solid());
        frame.output("a");
        let view = slab_view(&mut frame);
        frame.add(view);
        assert_follows(frame, |frames| share * fade(frames));
    }
}

#[test]
fn so_does_a_composite_of_many_layers() {
    for faint_at in [3, 19] {
        let mut frame = history();
        frame.add(solid("nothing", [0.0; 4]));
        frame.add(solid("veil", FAINT));
        let name = |index| if index == faint_at { "veil" } else { "nothing" };
        let first = Composite::new("a").layer(Source::previous("a"));
        frame.replace((1..20).fold(first, |all, index| all.layer(name(index)))).unwrap();
        assert_follows(frame, fade);
    }
}

#[test]
fn every_mix_of_blends_looks_as_it_does_outside_a_loop() -> Result<()> {
    const BLENDS: [Blend; 4] = [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Screen];
    let (mut frame, mut renderer) = (Frame::new(), renderer(8, 8));
    frame.add(shader("slope", "return vec4f(pixel.uv, 0.25, 1.0) * 0.75;"));
    let canvases =
        [("looped", Source::previous("looped")), ("plain", "slope".into())].map(|(name, unseen)| {
            frame.add(Composite::new(name).layer("slope").layer(CompositeLayer::new(unseen).opacity(0.0)));
            frame.export(name);
            frame.add(Canvas::new(&format!("on_{name}")).onto(name))
        });
    for (index, (first, second)) in BLENDS.iter().flat_map(|&a| BLENDS.map(|b| (a, b))).enumerate() {
        for canvas in canvases {
            let canvas = &mut frame[canvas];
            canvas.set_clear(if index % 3 == 0 { Color::WHITE.opacity(0.25) } else { Color::TRANSPARENT });
            canvas.rect([1.0, 1.0], [4.0, 4.0], Color::linear(0.9, 0.2, 0.4).opacity(0.5)).blend(first);
            canvas.rect([3.0, 3.0], [4.0, 4.0], Color::linear(0.1, 0.7, 0.3).opacity(0.75)).blend(second);
        }
        renderer.draw(&mut frame, 0.0)?;
        let (looped, plain) = (renderer.read_pixels("looped")?, renderer.read_pixels("plain")?);
        for (looped, plain) in looped.values().iter().zip(plain.values()) {
            assert!(looped.abs_diff_eq(*plain, 0.004), "{first:?}, {second:?}: {looped}, not {plain}");
        }
    }
    Ok(())
}

#[test]
fn all_that_goes_onto_a_loop_shares_two_more_targets_which_count_as_memory() -> Result<()> {
    let (mut frame, mut renderer) = (history(), renderer(2, 2));
    renderer.draw(&mut frame, 0.0)?;
    let before = renderer.stats().textures;
    for index in 0..5 {
        frame.add(solid(&format!("veil{index}"), FAINT).onto("a"));
        renderer.draw(&mut frame, 0.0)?;
    }
    assert_eq!(renderer.stats().textures - before, 2);

    // Each target takes 2.5 GiB.
    frame.replace(Composite::new("a").layer(Source::previous("a")).size(20_480, 16_384))?;
    assert_says(frame.check(), &["`veil0`", "10 GiB"]);
    Ok(())
}
