use patchlight::Launch;
use patchlight::prelude::*;

use crate::watched::{Hand, app, play_built};

/// The corner and the size, in the screen's pixels.
fn geometry(hand: &Hand) -> Vec<i32> {
    let lines = hand.xdotool("getwindowgeometry --shell WINDOW");
    lines.lines().skip(1).take(4).filter_map(|line| line.split_once('=')?.1.parse().ok()).collect()
}

/// The screen is 1280 by 720.
pub fn a_window_is_in_the_middle_of_its_screen_and_fits_it_at_any_scale() -> Result<()> {
    let cases = [
        ("1.25", [800, 400], [140, 110, 1000, 500], 1.25),
        ("1.5", [640, 600], [256, 0, 768, 720], 1.2),
        ("1", [2560, 720], [0, 180, 1280, 360], 0.5),
    ];
    for (scale, [width, height], expected, scale_factor) in cases {
        sdl3::hint::set("SDL_VIDEO_X11_SCALING_FACTOR", scale);
        play_built(
            &Launch::new(),
            |watcher| app(watcher).size(width, height),
            |hand| {
                assert_eq!(geometry(&hand), expected, "at {scale}");
                let (size, factor) = hand.ask(|cx| (cx.window.size(), cx.window.scale_factor()));
                assert_eq!(size.round(), vec2(width as f32, height as f32));
                assert!((factor - scale_factor).abs() < 1e-4, "{factor}");
            },
        )?;
    }
    Ok(())
}
