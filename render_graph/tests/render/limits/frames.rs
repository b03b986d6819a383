use image::{ImageBuffer, ImageFormat, Luma, Rgb};

use super::*;
use crate::pictures::{claiming, encoded};

/// Loads `nodes` as a frame that shows its node `out`, beside `fill.wgsl` and the `others`.
fn load(nodes: &str, others: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Frame> {
    let own = [("frame.toml", file(nodes)), ("fill.wgsl", wgsl("return vec4f(1.0);").into())];
    let files = own.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).chain(others);
    Frame::load(&Files::embedded(files), "frame.toml")
}

fn file(nodes: &str) -> Vec<u8> {
    format!("kind = 'render'\noutput = 'out'\n[nodes]\n{nodes}").into()
}

/// Nodes `n1`, `n2` and so on, which are all needed at once by `out`.
fn stacked(count: usize, keys: impl Fn(usize) -> String, read: impl Fn(usize) -> String) -> String {
    let nodes = lines(count, |n| format!("n{n} = {{ {} }}", keys(n)));
    format!("{nodes}out = {{ type = 'composite', layers = [{}] }}", lines(count, |n| read(n) + ","))
}

fn now(n: usize) -> String {
    format!("'n{n}'")
}

#[test]
fn targets_and_histories_are_refused_once_they_add_up_to_more_than_8_gib() {
    // Each takes 512 MiB, and the output a little more.
    let square = |_| "type = 'shader', path = 'fill.wgsl', size = [8192, 8192]".into();
    let before = |n| format!("{{ previous = 'n{n}' }}");
    assert!(load(&stacked(15, square, now), []).is_ok());
    assert_says(load(&stacked(40, square, now), []), &["frame.toml:20:1", "`n17`", "8.5 GiB of memory"]);
    assert!(load(&stacked(7, square, before), []).is_ok());
    assert_says(load(&stacked(9, square, before), []), &["frame.toml:", "limit of 8 GiB"]);
    assert_says(
        load("out = { type = 'shader', path = 'fill.wgsl', scale = 1e6 }", []),
        &["frame.toml:4:1", "memory"],
    );
}

#[test]
fn targets_that_take_turns_in_a_texture_count_once() {
    let pass = |n: usize| format!("n{n} = {{ type = 'fxaa', size = [8192, 8192], input = 'n{}' }}", n - 1);
    let ends = "n0 = { type = 'shader', path = 'fill.wgsl' }\nout = { type = 'fxaa', input = 'n100' }";
    assert!(load(&(lines(100, pass) + ends), []).is_ok());
}

#[test]
fn a_buffer_counts_too() {
    let nodes =
        "data = { type = 'compute', path = 'c.wgsl', buffer = { element = 'vec4f', count = 4000000000 } }
        out = { type = 'shader', path = 'fill.wgsl', buffers.data = { input = 'data', element = 'vec4f' } }";
    let compute = ("c.wgsl".into(), b"@compute @workgroup_size(1) fn main() {}".to_vec());
    assert_says(load(nodes, [compute]), &["frame.toml:4:1", "`data`", "59.6 GiB"]);
}

#[test]
fn a_frame_that_fits_only_a_small_window_is_refused_in_a_large_one_before_anything_is_made() {
    let mut frame = load(&stacked(100, |_| "type = 'shader', path = 'fill.wgsl'".into(), now), []).unwrap();
    let mut renderer = renderer(4096, 4096);
    let textures = renderer.stats().textures;
    let error = renderer.draw(&mut frame, 0.0).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.message().contains("4096x4096"), "{error}");
    assert_eq!(renderer.stats().textures, textures);
    renderer.resize(2, 2).unwrap();
    assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [1.0; 4]);
}

#[test]
fn many_huge_pictures_from_small_files_are_refused_before_any_is_decoded() {
    let pictures = (1..=20).map(|n| (format!("{n}.jpg"), claiming(8192)));
    let outcome = load(&stacked(20, |n| format!("type = 'image', path = '{n}.jpg'"), now), pictures);
    assert_says(outcome, &["frame.toml:12:", "9.jpg", "pictures would take at least 2.3 GiB"]);
}

#[test]
fn a_dozen_large_flat_layers_are_accepted() {
    let flat = encoded(ImageBuffer::from_pixel(4096, 4096, Luma([0_u8])), ImageFormat::Png);
    assert!(flat.len() < 4096 * 4096 * 4 / 256, "its size alone would pay for its pixels");
    let pictures = (1..=12).map(|n| (format!("{n}.png"), flat.clone()));
    load(&stacked(12, |n| format!("type = 'image', path = '{n}.png'"), now), pictures).unwrap();
}

#[test]
fn a_picture_that_is_named_in_many_ways_counts_once() {
    let picture = encoded(ImageBuffer::from_pixel(1024, 1024, Rgb([0_u8; 3])), ImageFormat::Png);
    let nodes = stacked(300, |n| format!("type = 'image', path = '{n}/../a.png'"), now);
    assert!(load(&nodes, [("a.png".into(), picture)]).is_ok());
}

#[test]
fn a_table_counts_for_each_pass_that_holds_it() {
    let lut = Lut::from_fn(64, |color| color);
    let mut frame = Frame::new();
    frame.add(solid("n0", [1.0; 4]));
    // Each holds 64^3 entries of 16 bytes, which is 4 MiB.
    for n in 1..=2100 {
        frame.add(Grade::from_lut(&format!("n{n}"), &lut).reads(format!("n{}", n - 1)));
    }
    frame.output("n2000");
    assert_eq!(frame.check(), Ok(()));
    frame.output("n2100");
    assert_says(frame.check(), &["limit of 8 GiB"]);
}

#[test]
fn an_endless_line_in_a_cube_file_is_refused() {
    let cube = format!("LUT_3D_SIZE 2\n{}", "1 ".repeat(100_000));
    assert_says(Lut::load(&Files::embedded([("a.cube", cube)]), "a.cube"), &["a.cube:2:1", "or more"]);
}

#[test]
fn files_that_include_each_other_cannot_multiply_effects_or_shaders() {
    let tower = |leaf: &str, extra: Vec<u8>| {
        let level = |n: usize| stacked(10, |_| format!("type = 'subgraph', path = '{}.toml'", n + 1), now);
        let files = (1..4).map(|n| (format!("{n}.toml"), file(&level(n))));
        load(&level(0), files.chain([("4.toml".into(), file(leaf)), ("long.wgsl".into(), extra)]))
    };
    let bloom = "a = { type = 'shader', path = 'fill.wgsl' }\nout = { type = 'bloom', input = 'a' }";
    assert_says(tower(bloom, Vec::new()), &["frame.toml:", "limit of 200000 nodes"]);
    let long = wgsl(&format!("{}return vec4f();", "_ = 1.0;\n".repeat(20_000)));
    assert_says(
        tower("out = { type = 'shader', path = 'long.wgsl' }", long.into()),
        &["4.toml:4:", "WGSL grows"],
    );
}
