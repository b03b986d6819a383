//! What it costs to make pixels with straight alpha into a texture.

use std::hint::black_box;
use std::io::Cursor;

use image::{ImageFormat, RgbaImage};
use patchlight_benchmarks::race;
use patchlight_render::{Canvas, Files, Frame, Result, Texture};

use crate::device::Gpu;

/// New pixels and the frame that uploads them, against one copy.
pub fn set_pixels_over_floor() -> Result<f64> {
    const SIDE: u32 = 1024;
    let mut random = fastrand::Rng::with_seed(1);
    let pixel = |_| [random.u8(..), random.u8(..), random.u8(..), random.u8(1..255)];
    let pixels = Vec::from_iter((0..SIDE * SIDE).flat_map(pixel));
    let (mut texture, mut copy) = (Texture::from_pixels(SIDE, SIDE, &pixels)?, pixels.clone());
    let (mut frame, mut renderer) = (Frame::new(), Gpu::noop().renderer()?);
    let world = frame.add(Canvas::new("world"));
    frame.output("world");
    let mut ours = || {
        texture.set_pixels(&pixels).expect("they fit");
        frame[world].sprite(&texture, [0.0, 0.0]);
        renderer.draw(&mut frame, 0.0).expect("the frame is sound");
    };
    let [ours, floor] = race(200, [&mut ours, &mut || black_box(&mut copy).copy_from_slice(&pixels)]);
    eprintln!("{SIDE}x{SIDE} new pixels: {:.3} ms, and a copy {:.3} ms", ours * 1e3, floor * 1e3);
    Ok(ours / floor)
}

pub fn png_over_decode() -> Result<f64> {
    const SIDE: u32 = 4096;
    // Smooth and never opaque: quick to decode, and with no pixel to skip.
    let shade =
        |x: u32, y: u32| [x / 16, y / 16, (x + y) / 32, 1 + (x + 2 * y) / 49].map(|it| it as u8).into();
    let mut png = Vec::new();
    RgbaImage::from_fn(SIDE, SIDE, shade)
        .write_to(&mut Cursor::new(&mut png), ImageFormat::Png)
        .expect("memory takes any picture");
    let files = Files::embedded([("large.png", png.clone())]);
    let mut ours = || drop(black_box(Texture::load(&files, "large.png").expect("it is sound")));
    let mut bare = || drop(black_box(image::load_from_memory(&png).expect("it is sound")));
    let [ours, bare] = race(15, [&mut ours, &mut bare]);
    eprintln!("a {SIDE}x{SIDE} PNG: {:.1} ms, and the decoder alone {:.1} ms", ours * 1e3, bare * 1e3);
    Ok(ours / bare)
}
