use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageFormat, Rgb, Rgba};
use patchlight_files::Files;
use patchlight_render::*;

use crate::scene::*;

/// A JPEG whose header claims a square of this side. It is long enough for that, but its pixels are missing.
pub fn claiming(side: u16) -> Vec<u8> {
    let mut jpeg = encoded(ImageBuffer::from_pixel(9, 9, Rgb([1_u8; 3])), ImageFormat::Jpeg);
    let header = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).expect("it has a frame header");
    jpeg[header + 5..header + 9].copy_from_slice(&[side.to_be_bytes(); 2].concat());
    jpeg.resize(10_000, 0);
    jpeg
}

pub fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.into().write_to(&mut bytes, format).expect("memory takes any picture");
    bytes.into_inner()
}

fn show(bytes: Vec<u8>, side: u32) -> Picture {
    let mut frame = Frame::with_files(&Files::embedded([("in", bytes)]));
    frame.add(Image::new("in", "in"));
    frame.output("in");
    shoot(&mut renderer(side, side), &mut frame)
}

#[test]
fn pngs_of_both_depths_pass_unchanged_at_every_opacity() {
    let pixel = |x: u32, y: u32| [x as u8, 255 - x as u8, (x * y) as u8, y as u8];
    let shallow = ImageBuffer::from_fn(256, 256, |x, y| Rgba(pixel(x, y)));
    let deep = ImageBuffer::from_fn(256, 256, |x, y| Rgba(pixel(x, y).map(|part| 257 * u16::from(part))));
    for bytes in [encoded(shallow.clone(), ImageFormat::Png), encoded(deep, ImageFormat::Png)] {
        for (got, want) in show(bytes, 256).rgba().chunks(4).zip(shallow.chunks(4)) {
            let off = (0..3).map(|part| u32::from(got[part].abs_diff(want[part])) * u32::from(want[3]));
            assert!(got[3] == want[3] && off.max().unwrap() <= 255, "got {got:?}, and wanted {want:?}");
        }
    }
}

#[test]
fn pngs_of_every_kind_give_their_colours() {
    let color =
        |x: u32, y: u32| Rgba([x * 9000, y * 9000, 30_000, 65_535 - x * 5000].map(|part| part as u16));
    let full = DynamicImage::from(ImageBuffer::from_fn(5, 5, color));
    let deep = [DynamicImage::from(full.to_rgb16()), full.to_luma16().into(), full.to_luma_alpha16().into()];
    let shallow = [full.to_rgb8().into(), full.to_luma8().into(), full.to_luma_alpha8().into()];
    for kind in deep.into_iter().chain(shallow) {
        let shown = show(encoded(kind.clone(), ImageFormat::Png), 5);
        let mut both = shown.rgba().iter().zip(kind.to_rgba8().into_raw());
        assert!(both.all(|(got, want)| got.abs_diff(want) <= 1), "{:?}", kind.color());
    }
}

#[test]
fn a_jpeg_is_read_as_srgb() {
    let grey = ImageBuffer::from_pixel(8, 8, Rgb([128_u8; 3]));
    assert_pixel(&show(encoded(grey, ImageFormat::Jpeg), 8), 4, 4, [light(128), light(128), light(128), 1.0]);
}

/// What a shader finds in each pixel of a picture, whose first row is shown.
fn found(image: Image, bytes: Vec<u8>, width: u32) -> Vec<[f32; 4]> {
    let mut frame = Frame::with_files(&Files::embedded([("in", bytes)]));
    frame.add(image);
    // Not every GPU can draw whole floats, so each number is split over two rows of half floats.
    let body = "let parts = textureLoad(picture, vec2i(i32(pixel.position.x), 0), 0);
        let coarse = floor(256.0 * parts) / 256.0;
        return select(coarse, parts - coarse, pixel.position.y > 1.0);";
    frame.add(shader("copy", body).reads("picture"));
    frame.output("copy");
    let mut renderer = renderer(width, 2);
    renderer.draw(&mut frame, 0.0).expect("the frame is sound");
    let pixels = renderer.read_pixels("copy").expect("it was drawn");
    let (coarse, fine) = pixels.values().split_at(width as usize);
    Vec::from_iter(coarse.iter().zip(fine).map(|(coarse, fine)| (coarse + fine).to_array()))
}

#[test]
fn data_keeps_its_numbers_under_any_alpha_and_all_sixteen_bits() {
    let shallow = [[128_u8, 3, 250, 0], [10, 200, 77, 99], [1, 2, 3, 255]];
    let deep = [[32_768_u16, 32_769, 65_534, 0], [1, 40_001, 50_003, 12_345], [65_535, 0, 2, 65_535]];
    let picture = ImageBuffer::from_fn(3, 1, |x, _| Rgba(shallow[x as usize]));
    for format in [ImageFormat::Png, ImageFormat::WebP] {
        let got = found(Image::new("picture", "in").data(), encoded(picture.clone(), format), 3);
        assert_eq!(Vec::from_iter(got.iter().map(|it| it.map(|it| (255.0 * it).round() as u8))), shallow);
    }
    let bytes = encoded(ImageBuffer::from_fn(3, 1, |x, _| Rgba(deep[x as usize])), ImageFormat::Png);
    let got = found(Image::new("picture", "in").data(), bytes, 3);
    assert_eq!(Vec::from_iter(got.iter().map(|it| it.map(|it| (65_535.0 * it).round() as u16))), deep);
}

#[test]
fn sixteen_bit_data_is_filtered_in_a_material_or_refused_by_name() {
    let steps = ImageBuffer::from_fn(2, 1, |x, _| Rgba([40_000 + 4 * x as u16, 0, 0, 0]));
    let files = Files::embedded([("steps.png", encoded(steps, ImageFormat::Png))]);
    let wgsl = "fn shade(mark: Mark) -> vec4f {
        return vec4f((65535.0 * textureSample(steps, linear_sampler, mark.uv).r - 40000.0) / 4.0, 0.0, 0.0, 1.0);
    }";
    let steps = Texture::load_data(&files, "steps.png").unwrap();
    let material = CanvasMaterial::from_source("steps", wgsl).texture("steps", &steps);
    let (mut frame, mut renderer) = (Frame::new(), renderer(1, 1));
    let world = frame.add(Canvas::new("world"));
    frame.output("world");
    frame[world].rect([0.0; 2], [1.0; 2], Color::WHITE).material(&material);
    if raw::device(&renderer).features().contains(raw::wgpu::Features::FLOAT32_FILTERABLE) {
        assert_pixel(&shoot(&mut renderer, &mut frame), 0, 0, [0.5, 0.0, 0.0, 1.0]);
    } else {
        assert_says(renderer.draw(&mut frame, 0.0), &["steps.png", "16-bit data", "8 bits"]);
    }
}

#[test]
fn a_frame_file_reads_one_picture_both_as_colour_and_as_data() {
    let toml = "kind = 'render'
        output = 'both'
        [nodes]
        color = { type = 'image', path = 'grey.png' }
        numbers = { type = 'image', path = 'grey.png', data = true }
        both = { type = 'shader', path = 'both.wgsl', inputs = { color = 'color', numbers = 'numbers' } }";
    let both =
        wgsl("return vec4f(textureLoad(color, vec2(0), 0).r, textureLoad(numbers, vec2(0), 0).r, 0.0, 1.0);");
    let grey = encoded(ImageBuffer::from_pixel(1, 1, Rgb([128_u8; 3])), ImageFormat::Png);
    let files =
        Files::embedded([("frame.toml", toml.into()), ("both.wgsl", both.into()), ("grey.png", grey)]);
    let picture = shoot(&mut renderer(1, 1), &mut Frame::load(&files, "frame.toml").unwrap());
    assert_pixel(&picture, 0, 0, [light(128), 128.0 / 255.0, 0.0, 1.0]);
}

#[test]
fn data_stays_data_when_its_pixels_change() {
    let mut texture = Texture::from_data(1, 1, &[0; 4]).unwrap();
    texture.set_pixels(&[51, 102, 255, 0]).unwrap();
    let got = found(Image::from_texture("picture", &texture), Vec::new(), 1);
    assert!(glam::Vec4::from(got[0]).abs_diff_eq(glam::vec4(0.2, 0.4, 1.0, 0.0), 1e-4), "{got:?}");
}

#[test]
fn a_webp_shows_as_the_same_png_does() {
    let mixed =
        ImageBuffer::from_fn(16, 16, |x, y| Rgba([16 * x, 16 * y, x * y, 255 - x * y].map(|it| it as u8)));
    for picture in [DynamicImage::from(DynamicImage::from(mixed.clone()).to_rgb8()), mixed.into()] {
        let [webp, png] =
            [ImageFormat::WebP, ImageFormat::Png].map(|it| show(encoded(picture.clone(), it), 16));
        assert!(webp == png);
    }
}

/// Two pixels, each of three mantissas in 256ths and an exponent above 128.
fn radiance(signature: &str, size: &str) -> Vec<u8> {
    let header = format!("{signature}\nFORMAT=32-bit_rle_rgbe\n\n{size}\n");
    [header.as_bytes(), &[192, 128, 1, 133], &[128, 0, 0, 160]].concat()
}

#[test]
fn radiance_hdr_keeps_light_above_white_up_to_the_largest_half_float() {
    for signature in ["#?RADIANCE", "#?RGBE"] {
        let got = found(Image::new("picture", "in"), radiance(signature, "-Y 1 +X 2"), 2);
        assert_eq!(got, [[24.0, 16.0, 0.125, 1.0], [65_504.0, 0.0, 0.0, 1.0]]);
    }
}

#[test]
fn radiance_hdr_with_endless_repeat_marks_is_an_error_and_sound_runs_are_read() {
    let file = |size: &str, rows: &[&[u8]]| {
        [format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n{size}\n").as_bytes(), &rows.concat()].concat()
    };
    let load = |bytes: Vec<u8>| Texture::load(&Files::embedded([("in", bytes)]), "in");
    let (pixel, marks) = ([128, 64, 32, 129], |count: usize| [1, 1, 1, 0].repeat(count));
    // In the newer coding, the bytes of five marks are just 20 reds.
    let newer = [&[2, 2, 0, 20, 20], &marks(5)[..], &[148, 64, 148, 32, 148, 129]].concat();
    let older = [&pixel[..], &[1, 1, 1, 18], &pixel].concat();
    assert!(load(file("-Y 3 +X 20", &[&newer, &older, &newer])).is_ok());
    // Four overflow 32 bits, and eight 64.
    for count in [4, 8, 40] {
        let damaged = file("-Y 3 +X 20", &[&newer, &older, &pixel, &marks(count), &pixel.repeat(19)]);
        assert_says(load(damaged), &["in", "row 3", "repeat marks"]);
    }
    // The second mark counts 256 times.
    let long = file("-Y 1 +X 259", &[&pixel, &[1, 1, 1, 2, 1, 1, 1, 1]]);
    assert_eq!(found(Image::new("picture", "in"), long, 259), [[1.0, 0.5, 0.25, 1.0]; 259]);
}

#[test]
fn webp_and_radiance_hdr_have_the_limits_of_png() {
    let files = |bytes: Vec<u8>| Files::embedded([("in", bytes)]);
    let load = |bytes: Vec<u8>| Texture::load(&files(bytes), "in");
    assert_says(load(radiance("#?RADIANCE", "-Y 10000 +X 10000")), &["10000x10000", "limit"]);
    assert_says(load(radiance("#?RADIANCE", "-Y 8000 +X 8000")), &["cannot hold 8000x8000"]);
    assert_says(load(radiance("#?RADIANCE", "-Y 2 +X 2")), &["in", "cannot decode"]);
    assert_says(load(radiance("#?RADIANCE", "-Y 0 +X 2")), &["no pixels"]);
    assert_says(MaterialMap::load(&files(radiance("#?RGBE", "-Y 1 +X 2")), "in"), &["Radiance HDR", "PNG"]);

    let noise = ImageBuffer::from_fn(9, 9, |x, y| Rgba([x * 29, y * 31, x * y, 255 - x].map(|it| it as u8)));
    let mut webp = encoded(noise, ImageFormat::WebP);
    assert_says(load(webp[..webp.len() / 2].to_vec()), &["cannot decode"]);
    let mut random = fastrand::Rng::with_seed(3);
    for whole in [&webp, &radiance("#?RADIANCE", "-Y 1 +X 2")] {
        for _ in 0..300 {
            // The size stays, so that no round takes long.
            let mut damaged = whole.clone();
            damaged[random.usize(25..whole.len())] = random.u8(..);
            drop(load(damaged));
        }
    }
    // Each side, less one, has 14 bits.
    webp[21..25].copy_from_slice(&(9999_u32 | 9999 << 14).to_le_bytes());
    assert_says(load(webp), &["10000x10000", "limit"]);
}

#[test]
fn a_saved_png_holds_the_screenshot() {
    let picture =
        show(encoded(ImageBuffer::from_pixel(3, 3, Rgba([255_u8, 0, 255, 99])), ImageFormat::Png), 3);
    let folder = tempfile::tempdir().unwrap();
    picture.save_png(folder.path().join("out.png")).unwrap();
    assert_eq!(image::open(folder.path().join("out.png")).unwrap().as_bytes(), picture.rgba());
    assert_says(picture.save_png(folder.path().join("absent/out.png")), &["out.png", "folder"]);
}

#[test]
fn damaged_foreign_and_huge_pictures_are_refused() {
    let load = |bytes: Vec<u8>| Texture::load(&Files::embedded([("in.png", bytes)]), "in.png");
    let png = encoded(ImageBuffer::from_pixel(9, 9, Rgb([1_u8; 3])), ImageFormat::Png);
    assert_says(load(png[..png.len() / 2].to_vec()), &["in.png", "cannot decode"]);
    assert_says(load(b"GIF89a".to_vec()), &["in.png", "(GIF)", "export it as PNG or JPEG"]);
    assert_says(load(Vec::new()), &["not a PNG or JPEG"]);

    let mut jpeg = encoded(ImageBuffer::from_pixel(9, 9, Rgb([1_u8; 3])), ImageFormat::Jpeg);
    let header = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[header + 5..header + 9].copy_from_slice(&[10_000_u16.to_be_bytes(); 2].concat());
    assert_says(load(jpeg.clone()), &["10000x10000", "limit"]);
    jpeg[header + 5..header + 9].copy_from_slice(&[8000_u16.to_be_bytes(); 2].concat());
    assert_says(load(jpeg), &["in.png", "cannot hold 8000x8000"]);

    assert_says(Texture::from_pixels(2, 2, &[0; 15]), &["16 bytes"]);
    assert_says(Texture::from_pixels(0, 2, &[]), &["no pixels"]);
    assert_says(Texture::from_pixels(u32::MAX, u32::MAX, &[]), &["limit"]);
}

#[test]
fn a_picture_a_model_or_a_font_in_another_format_is_refused_by_that_formats_name() {
    let files = Files::embedded([
        ("a.tga", &b"\0\0\x0a\0"[..]),
        ("a.aseprite", b"\x90\x01\0\0\xe0\xa5"),
        ("a.fbx", b"Kaydara FBX Binary  \0"),
        ("a.obj", b"v 0 0 1"),
        ("a.woff2", b"wOF2\0\x01\0\0"),
    ]);
    assert_says(Texture::load(&files, "a.tga"), &["a.tga", "Targa", "PNG or JPEG"]);
    assert_says(MaterialMap::load(&files, "a.aseprite"), &["Aseprite", "export it as a PNG"]);
    assert_says(Model::load(&files, "a.fbx"), &["FBX", "export it as .glb or .gltf"]);
    assert_says(Model::load(&files, "a.obj"), &["Wavefront", "export it as .glb or .gltf"]);
    assert_says(Fonts::new().load(&files, "a.woff2"), &["WOFF2", "TTF or OTF"]);
}
