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
fn sixteen_bit_pngs_of_every_kind_give_their_colours() {
    let color =
        |x: u32, y: u32| Rgba([x * 9000, y * 9000, 30_000, 65_535 - x * 5000].map(|part| part as u16));
    let full = DynamicImage::from(ImageBuffer::from_fn(5, 5, color));
    for kind in [DynamicImage::from(full.to_rgb16()), full.to_luma16().into(), full.to_luma_alpha16().into()]
    {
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
