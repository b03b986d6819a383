//! Targets with mip levels, which are averaged or drawn one by one.

use patchlight_render::glam::UVec2;
use patchlight_render::*;

use crate::manual;
use crate::scene::*;

/// A number for each pixel that a half float holds exactly, as [`noise`] has it.
const NOISE: &str =
    "f32((u32(at.x) * 37u + u32(at.y) * u32(at.y) * 11u + u32(at.x) * u32(at.y)) % 251u) / 256.0";

type Rows = Vec<Vec<f32>>;

fn noise(width: usize, height: usize) -> Rows {
    let row = |y| (0..width).map(|x| ((x * 37 + y * y * 11 + x * y) % 251) as f32 / 256.0).collect();
    (0..height).map(row).collect()
}

fn noise_shader(name: &str) -> Shader {
    shader(name, &format!("let at = pixel.position.xy; return vec4f({NOISE});"))
}

/// The next level, the slow way: each pixel is cut into as many as that has, and `merge` gets equal blocks of those.
fn halved(finer: &Rows, merge: fn(&[f32]) -> f32) -> Rows {
    let (width, height) = (finer[0].len(), finer.len());
    let (across, down) = ((width / 2).max(1), (height / 2).max(1));
    let pixel = |x: usize, y: usize| {
        let part =
            |index: usize| finer[(y * height + index / width) / down][(x * width + index % width) / across];
        merge(&(0..width * height).map(part).collect::<Vec<_>>())
    };
    (0..down).map(|y| (0..across).map(|x| pixel(x, y)).collect()).collect()
}

fn mean(parts: &[f32]) -> f32 {
    parts.iter().sum::<f32>() / parts.len() as f32
}

fn greatest(parts: &[f32]) -> f32 {
    parts.iter().copied().fold(0.0, f32::max)
}

/// Draws the frame once for each level of `source`, and holds its red to `first` and what follows from that.
fn assert_levels(
    frame: &mut Frame,
    source: &str,
    first: Rows,
    merge: fn(&[f32]) -> f32,
    slack: f32,
) -> Result<()> {
    let body = "
        let size = textureDimensions(a, params.level);
        return vec4f(textureLoad(a, min(vec2u(pixel.position.xy), size - 1u), params.level).r, vec2f(size), 1.0);";
    let probe = frame.add(shader("probe", body).input("a", source).size_of("a").param("level", 0));
    frame.output("probe");
    let (mut renderer, mut want) = (renderer(first[0].len() as u32, first.len() as u32), first);
    for level in 0.. {
        frame[probe].set("level", level)?;
        renderer.draw(frame, 0.0)?;
        let (got, size) =
            (renderer.read_pixels("probe")?, UVec2::new(want[0].len() as u32, want.len() as u32));
        for (index, want) in (0..).zip(want.concat()) {
            let got = got.get(index % size.x, index / size.x).expect("no level is larger than the first");
            assert_eq!([got.y, got.z], size.as_vec2().to_array(), "the size of level {level}");
            assert!((got.x - want).abs() <= slack, "pixel {index} of level {level} is {}, not {want}", got.x);
        }
        if size == UVec2::ONE {
            break;
        }
        want = halved(&want, merge);
    }
    Ok(())
}

#[test]
fn the_manuals_depth_pyramid_holds_the_farthest_depth_under_each_pixel() -> Result<()> {
    let depth = format!(
        "struct Both {{ @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }}
        @fragment fn main(pixel: Pixel) -> Both {{ let at = pixel.position.xy; return Both(vec4f(), {NOISE}); }}"
    );
    for (width, height) in [(16, 16), (45, 11)] {
        let mut frame = Frame::new();
        frame.add(Shader::from_source("view", &depth).target("depth", TargetFormat::Depth32Float));
        let file = Frame::load(&manual::files(), "pyramid.toml")?;
        frame.add(Subframe::new("pyramid", file).input("depth", "view.depth"));
        assert_levels(&mut frame, "pyramid", noise(width, height), greatest, 0.0)?;
    }
    Ok(())
}

#[test]
fn levels_are_averages_of_all_that_went_onto_the_target() -> Result<()> {
    let mut frame = Frame::new();
    frame.add(Canvas::new("base").mips());
    frame.add(noise_shader("more").onto("base"));
    assert_levels(&mut frame, "base", noise(23, 10), mean, 0.003)
}

#[test]
fn a_compute_pass_an_image_and_a_file_have_levels_too() -> Result<()> {
    let store = format!(
        "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) at: vec3u) {{
            textureStore(output, at.xy, vec4f({NOISE}));
        }}"
    );
    let mut frame = Frame::new();
    frame.add(Compute::from_source("a", &store).mips());
    assert_levels(&mut frame, "a", noise(9, 12), mean, 0.003)?;

    let text = "kind = 'render'\noutput = 'a'\n[nodes.a]\ntype = 'shader'\npath = 'a.wgsl'\nmips = true";
    let body = format!("let at = pixel.position.xy; return vec4f({NOISE});");
    let files = Files::embedded([("frame.toml", text.into()), ("a.wgsl", wgsl(&body))]);
    assert_levels(&mut Frame::load(&files, "frame.toml")?, "a", noise(9, 12), mean, 0.003)?;

    let mut frame = Frame::new();
    frame.add(
        Image::from_texture("a", &Texture::from_pixels(2, 1, &[0, 0, 0, 255, 255, 255, 255, 255])?).mips(),
    );
    assert_levels(&mut frame, "a", vec![vec![0.0, 1.0]], mean, 0.003)
}

#[test]
fn whole_floats_have_levels_and_are_filtered_where_the_device_allows() -> Result<()> {
    let mut frame = Frame::new();
    frame.add(noise_shader("a").format(TargetFormat::R32Float).mips());
    // They are looked at through one target of half floats.
    match assert_levels(&mut frame, "a", noise(13, 6), mean, 1.0 / 2048.0) {
        // Some GL drivers have no such targets.
        Err(error) if error.message().contains("R32Float, and this GPU cannot draw") => return Ok(()),
        outcome => outcome?,
    }
    let mut renderer = renderer(2, 1);
    frame.replace(noise_shader("a").format(TargetFormat::R32Float))?;
    frame.add(Composite::new("small").layer(CompositeLayer::new("a").filter(Filter::Linear)).size(1, 1));
    frame.output("small");
    renderer.draw(&mut frame, 0.0)?;
    assert!((renderer.read_pixels("small")?.values()[0].x - mean(&noise(2, 1).concat())).abs() < 0.001);
    Ok(())
}

#[test]
fn a_composite_that_shrinks_stripes_sees_their_average() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    let stripes = shader("stripes", "return vec4f(vec3f(f32(u32(pixel.position.x) % 8u == 0u)), 1.0);");
    frame.add(stripes.size(64, 64).mip_levels(5));
    frame.add(Composite::new("small").layer("stripes"));
    frame.output("small");
    assert_pixel(&shoot(&mut renderer, &mut frame), 1, 1, [0.125, 0.125, 0.125, 1.0]);
    assert_eq!(renderer.report()?.targets[0].bytes, 8 * (4096 + 1024 + 256 + 64 + 16));
    Ok(())
}

#[test]
fn every_level_of_a_previous_frame_is_swapped_held_and_reset() -> Result<()> {
    let (mut frame, mut renderer) = (Frame::new(), renderer(4, 4));
    // Level 0 is the last level of a frame ago, and each further one adds its own number.
    let body = "
        let before = select(textureLoad(finer, vec2i(0), 0), textureLoad(old, vec2i(0), 2), frame.level == 0u);
        return before + f32(frame.level);";
    frame.add(Canvas::new("blank"));
    frame.add(
        shader("sum", body).input("finer", "blank").input("old", Source::previous("sum")).reduce("finer"),
    );
    frame.output("sum");
    let mut seen = Vec::new();
    for step in 0..7 {
        if step == 6 {
            renderer.reset();
        }
        renderer.draw_layers([FrameLayer::new("game", &mut frame).held(step == 3)], 0.0)?;
        seen.push(renderer.read_pixels("game/sum")?.values()[0].x);
    }
    assert_eq!(seen, [0.0, 3.0, 6.0, 9.0, 9.0, 12.0, 0.0]);
    Ok(())
}

#[test]
fn levels_that_cannot_be_made_are_refused_with_no_gpu() {
    let check = |all: Vec<Shader>| {
        let mut frame = Frame::new();
        frame.add(Canvas::new("world"));
        all.into_iter().for_each(|shader| _ = frame.add(shader));
        frame.output("a");
        frame.check()
    };
    let a = || noise_shader("a").reads("world");
    assert_says(check(vec![a().mip_levels(0)]), &["`a`", "1 to 32"]);
    assert_says(check(vec![a().mips().onto("world")]), &["`a`", "`world`", "levels"]);
    assert_says(check(vec![a().mips().format(TargetFormat::Depth32Float)]), &["`a`", "depth"]);
    assert_says(check(vec![a().reduce("wrold")]), &["`a`", "did you mean `world`"]);
    assert_says(check(vec![a().reduce("world").target("b", TargetFormat::R8Unorm)]), &["`a`", "one target"]);
    assert_says(check(vec![a().reduce("world"), noise_shader("b").onto("a")]), &["`b`", "`reduce`"]);
    // Without its levels it takes 7.2 GiB.
    assert_says(check(vec![a().size(31_000, 31_000).mips()]), &["`a`", "8 GiB"]);
}
