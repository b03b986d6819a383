//! 100 texts under a zooming camera, against 100 that change under a still one.

use patchlight_benchmarks::race_fresh;
use patchlight_render::{Camera2d, Canvas, Color, Frame, Result};

use crate::device::Gpu;

/// A whole zoom, in and out. It is timed from the start, so that every glyph that it has to draw counts.
const FRAMES: u32 = 314;

/// Returns a function that draws some frames. The first, which loads the font, has been drawn.
fn texts(is_zooming: bool) -> Result<impl FnMut(u32)> {
    let (mut frame, mut renderer) = (Frame::new(), Gpu::noop().renderer()?);
    let world = frame.add(Canvas::new("world"));
    frame.output("world");
    let mut count = 0;
    let mut draw = move |frames| {
        for _ in 0..frames {
            count += 1;
            // From a half to double, and back, in about five seconds.
            let (zoom, score) =
                if is_zooming { ((0.02 * count as f32).sin().exp2(), 0) } else { (1.0, count) };
            let canvas = &mut frame[world];
            canvas.set_camera(Camera2d::new([640.0, 360.0], [1280.0, 720.0]).zoom(zoom));
            for index in 0..100 {
                let at = [250.0 * (index % 5) as f32, 36.0 * (index / 5) as f32];
                let text = format!("Player {index} has {} points", 1000 * index + score);
                canvas.text(text, at, 14.0 + 2.0 * (index % 5) as f32, Color::WHITE);
            }
            renderer.draw(&mut frame, 0.0).expect("the frame is sound");
        }
    };
    draw(1);
    Ok(draw)
}

pub fn zooming_over_changing() -> Result<f64> {
    let fresh = || [true, false].map(|is_zooming| texts(is_zooming).expect("the frame is sound"));
    let times = race_fresh(7, fresh, [&mut |both| both[0](FRAMES), &mut |both| both[1](FRAMES)]);
    let [zooming, changing] = times.map(|time| time * 1e3 / f64::from(FRAMES));
    eprintln!("100 texts: {zooming:.2} ms a frame under a zoom, and {changing:.2} ms when they change");
    Ok(zooming / changing)
}
