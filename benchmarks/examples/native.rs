//! The native side of `scripts/bench web`. It prints the seconds that a callback of voices and a frame of sprites take.

use std::error::Error;
use std::hint::black_box;

use patchlight_benchmarks::race;
use patchlight_benchmarks::works::{self, CALLBACK, SPRITES};
use patchlight_render::{Canvas, Color, Frame, raw};

fn main() -> Result<(), Box<dyn Error>> {
    let ((audio, mut engine), mut samples) = (works::voices(256, works::subtractive)?, [0.0; 2 * CALLBACK]);
    let [voices] = race(41, [&mut || (0..100).for_each(|_| engine.fill(black_box(&mut samples)))]);
    assert_eq!(audio.voices(), 256, "every voice must still be sounding");

    let (device, queue) = wgpu::Device::noop(&Default::default());
    let (mut frame, mut renderer) = (Frame::new(), raw::renderer(&device, &queue, 1280, 720)?);
    let (world, mut draw) =
        (frame.add(Canvas::new("world").clear(Color::BLACK)), works::sprites(SPRITES, [1280, 720])?);
    frame.output("world");
    let [sprites] = race(
        200,
        [&mut || {
            draw(&mut frame[world]);
            renderer.draw(&mut frame, 0.0).expect("the frame is sound");
        }],
    );
    println!("{} {sprites}", voices / 100.0);
    Ok(())
}
