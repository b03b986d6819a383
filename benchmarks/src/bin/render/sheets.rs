//! 100,000 depth-sorted sprites from several sheets, against the same from one.

use std::cell::RefCell;

use patchlight_benchmarks::race;
use patchlight_benchmarks::works::{SPRITES, linear, movers};
use patchlight_render::glam::vec2;
use patchlight_render::{Canvas, Color, Frame, Picture, Result, Texture};

use crate::device::{Gpu, assert_same_picture};
use crate::sprites::FEW;

const SIDE: u32 = 512;
/// Of one sprite in a sheet.
const CELL: u32 = 16;

/// Who puts the sprites in order.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sorter {
    Canvas,
    /// They come in order, so no sort hides what the sheets cost.
    Game,
}

/// Returns a function that moves the sprites and draws them from 1, 2 or 16 sheets. With `true`, it gives the picture.
///
/// All three share their memory, whose place alone can change the time by a third.
fn ours(
    gpu: &Gpu,
    count: usize,
    sorter: Sorter,
) -> Result<impl FnMut(usize, bool) -> Option<Picture> + use<>> {
    // All sheets have the same pixels, so the picture does not depend on their number.
    let shade = |at: u32| [(at % SIDE / 2) as u8, (at / SIDE / 2) as u8, 255, 255];
    let pixels = Vec::from_iter((0..SIDE * SIDE).flat_map(shade));
    let all = (0..32).map(|_| Texture::from_pixels(SIDE, SIDE, &pixels)).collect::<Result<Vec<_>>>()?;
    let mut random = fastrand::Rng::with_seed(2);
    let mut sprites = Vec::from_iter(movers(count, gpu.size, linear).into_iter().map(|mover| {
        let [column, row] = [(); 2].map(|()| (CELL * random.u32(..SIDE / CELL)) as f32);
        (mover, usize::from(random.u8(..)), vec2(column, row))
    }));
    let (mut frame, mut renderer) = (Frame::new(), gpu.renderer()?);
    let world = frame.add(Canvas::new("world").clear(Color::BLACK));
    frame.output("world");
    Ok(move |sheets: usize, look: bool| {
        let (canvas, own) = (&mut frame[world], &all[sheets..2 * sheets]);
        for (mover, sheet, corner) in &mut sprites {
            mover.at += mover.velocity;
            let sprite =
                canvas.sprite(&own[*sheet & (sheets - 1)], mover.at).region(*corner, [CELL as f32; 2]);
            let sprite = sprite.tint(mover.tint);
            if sorter == Sorter::Canvas {
                sprite.depth(mover.at.y);
            }
        }
        renderer.draw(&mut frame, 0.0).expect("the frame is sound");
        look.then(|| renderer.screenshot().expect("it was drawn"))
    })
}

/// The worst of 2 and 16 sheets, with either sorter.
pub fn over_one() -> Result<f64> {
    let (real, gpu, mut worst) = (Gpu::real([320, 200])?, Gpu::noop(), 0.0_f64);
    for sorter in [Sorter::Canvas, Sorter::Game] {
        let picture =
            |sheets| ours(&real, FEW, sorter).map(|mut it| it(sheets, true).expect("it was asked for"));
        assert_same_picture(picture(16)?.rgba(), picture(1)?.rgba());

        let draw = RefCell::new(ours(&gpu, SPRITES, sorter)?);
        let from = |sheets| drop(draw.borrow_mut()(sheets, false));
        let times = race(100, [&mut || from(1), &mut || from(2), &mut || from(16)]);
        let [one, two, many] = times.map(|time| time * 1e3);
        eprintln!("sorted by the {sorter:?}: {one:.2} ms from one sheet, {two:.2} from 2, {many:.2} from 16");
        worst = worst.max(two.max(many) / one);
    }
    Ok(worst)
}
