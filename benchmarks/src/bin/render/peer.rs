//! The sprites against macroquad, in its own window, with its batches as large as they can be.
//!
//! A software GL would shade the vertices on this thread, so a conditional render that fails makes it skip the draws.

use std::sync::mpsc;

use cpu_time::ThreadTime;
use macroquad::conf::Conf;
use macroquad::miniquad::gl;
use macroquad::prelude as quad;
use patchlight_benchmarks::works::{SIDE, SPRITES, movers};
use patchlight_render::Result;

use crate::device::{Gpu, assert_same_picture};
use crate::sprites::{FEW, ours};

const SIZE: [u32; 2] = [320, 200];
const ROUNDS: usize = 60;

/// Its indices have 16 bits.
const SPRITES_IN_BATCH: usize = 16_000;

fn theirs(count: usize) -> impl FnMut() {
    let texture = quad::Texture2D::from_rgba8(SIDE as u16, SIDE as u16, &[255; (4 * SIDE * SIDE) as usize]);
    let mut movers = movers(count, SIZE, |[red, green, blue]| quad::Color::new(red, green, blue, 1.0));
    move || {
        quad::clear_background(quad::BLACK);
        for mover in &mut movers {
            mover.at += mover.velocity;
            let corner = mover.at - SIDE as f32 / 2.0;
            quad::draw_texture(&texture, corner.x, corner.y, mover.tint);
        }
        // SAFETY: this runs in macroquad's own future, with no other borrow of its context.
        unsafe { quad::get_internal_gl() }.flush();
    }
}

/// From here on, GL draws nothing.
fn skip_draws() {
    const SAMPLES_PASSED: u32 = 0x8914;
    const QUERY_WAIT: u32 = 0x8e13;
    // SAFETY: macroquad's context is current, its library stays loaded, and the signature is that of GL 3.0.
    unsafe {
        let library = libloading::Library::new("libGL.so.1").expect("macroquad has loaded it");
        let begin =
            library.get::<unsafe extern "C" fn(u32, u32)>(b"glBeginConditionalRender").expect("it has GL 3");
        let mut query = 0;
        gl::glGenQueries(1, &mut query);
        gl::glBeginQuery(SAMPLES_PASSED, query);
        gl::glEndQuery(SAMPLES_PASSED);
        begin(query, QUERY_WAIT);
    }
}

pub fn run() -> Result<f64> {
    let picture = ours(&Gpu::real(SIZE)?, FEW)?(true).expect("it was asked for");
    let (mut ours, (answer, ratio)) = (ours(&Gpu::noop(), SPRITES)?, mpsc::channel());
    let window =
        quad::Conf { window_width: SIZE[0] as i32, window_height: SIZE[1] as i32, ..Default::default() };
    let (draw_call_vertex_capacity, draw_call_index_capacity) =
        (4 * SPRITES_IN_BATCH + 1, 6 * SPRITES_IN_BATCH + 1);
    macroquad::Window::from_config(
        Conf { draw_call_vertex_capacity, draw_call_index_capacity, ..window.into() },
        async move {
            theirs(FEW)();
            let upside_down = quad::get_screen_data().bytes;
            assert_same_picture(
                picture.rgba(),
                &upside_down.rchunks(4 * SIZE[0] as usize).flatten().copied().collect::<Vec<_>>(),
            );

            skip_draws();
            let (mut theirs, mut times) = (theirs(SPRITES), [Vec::new(), Vec::new()]);
            for _ in 0..ROUNDS {
                quad::next_frame().await;
                let contestants: [&mut dyn FnMut(); 2] = [&mut || drop(ours(false)), &mut theirs];
                for (contestant, times) in contestants.into_iter().zip(&mut times) {
                    let start = ThreadTime::now();
                    contestant();
                    times.push(start.elapsed());
                }
            }
            let [ours, theirs] = times.map(|mut times| times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64());
            eprintln!("{SPRITES} sprites: {:.2} ms a frame, macroquad {:.2} ms", ours * 1e3, theirs * 1e3);
            answer.send(theirs / ours).expect("the caller waits");
        },
    );
    Ok(ratio.recv().expect("the window ran to its end"))
}
