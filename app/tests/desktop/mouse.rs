use patchlight::prelude::*;

use crate::samples::desktop::screenshot_of;
use crate::samples::process::{eventually, require};
use crate::watched::play;

pub fn the_pointer_buttons_wheel_and_a_resize_arrive_in_logical_pixels() -> Result<()> {
    sdl3::hint::set("SDL_VIDEO_X11_SCALING_FACTOR", "2");
    play(|hand| {
        hand.await_state(|cx| (cx.window.size(), cx.window.scale_factor()), (vec2(160.0, 120.0), 2.0));
        hand.xdotool("mousemove --window WINDOW 100 60 click 3 click 5");
        assert_eq!(hand.read_up_to("wheel [0, 1]"), "click Pressed, click Released, wheel [0, 1]");
        hand.await_state(|cx| cx.pointer(), Some(vec2(50.0, 30.0)));
        hand.xdotool("mousemove 0 0");
        hand.await_state(|cx| cx.pointer(), None);

        hand.xdotool("windowsize WINDOW 400 200");
        hand.await_state(|cx| cx.window.size(), vec2(200.0, 100.0));
        hand.ask(|cx| cx.window.set_size(50, 40)).expect("it is a good size");
        eventually("it is drawn at the size that it asked for", || {
            let shot = screenshot_of(&format!("-id {}", hand.window))?;
            let seen = (shot.width, shot.height, shot.brightness(0..shot.width, 0..shot.height));
            require(seen == (100, 80, 255), seen)
        });
    })
}

pub fn a_captured_cursor_moves_without_bounds() -> Result<()> {
    play(|hand| {
        hand.xdotool("mousemove --window WINDOW 80 60");
        hand.ask(|cx| cx.window.set_cursor(Cursor::Captured));
        hand.await_next_frames();
        // Together they would cross the whole screen.
        for _ in 0..3 {
            hand.xdotool("mousemove_relative 500 0");
            hand.read_up_to("motion [500, 0]");
        }
        assert!(hand.xdotool("getmouselocation").ends_with(&hand.window));

        hand.ask(|cx| cx.window.set_cursor(Cursor::Free));
        hand.await_next_frames();
        assert!(!hand.xdotool("mousemove 0 0 getmouselocation").ends_with(&hand.window));
    })
}
