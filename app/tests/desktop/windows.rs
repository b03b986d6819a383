//! What only Windows does to a window.
#![allow(unsafe_code, reason = "it plays the user through Windows' own calls")]

use std::ffi::c_char;
use std::sync::mpsc;
use std::time::Duration;

use patchlight::prelude::*;

use crate::samples::process::{eventually, require};
use crate::watched::play;

const WM_KEYDOWN: u32 = 0x100;
const WM_SYSCOMMAND: u32 = 0x112;
const SC_SIZE: usize = 0xf000;
const SC_MOVE: usize = 0xf010;
const VK_RETURN: usize = 0x0d;
const VK_RIGHT: usize = 0x27;
const GUI_INMOVESIZE: u32 = 2;

#[repr(C)]
#[derive(Default)]
struct ThreadInfo {
    size: u32,
    flags: u32,
    windows: [usize; 6],
    caret: [i32; 4],
}

#[link(name = "user32")]
unsafe extern "system" {
    fn FindWindowA(class: *const c_char, title: *const c_char) -> usize;
    fn GetGUIThreadInfo(thread: u32, info: &mut ThreadInfo) -> i32;
    safe fn GetWindowThreadProcessId(window: usize, process: Option<&mut u32>) -> u32;
    fn PostMessageW(window: usize, message: u32, first: usize, second: isize) -> i32;
}

fn is_held(window: usize) -> bool {
    let mut info = ThreadInfo { size: size_of::<ThreadInfo>() as u32, ..ThreadInfo::default() };
    // SAFETY: the structure has the layout and the size that Windows expects.
    unsafe { GetGUIThreadInfo(GetWindowThreadProcessId(window, None), &mut info) };
    info.flags & GUI_INMOVESIZE != 0
}

/// Move and Size in the window's menu start the same loop as the mouse does.
pub fn the_game_runs_on_while_its_window_is_dragged_or_resized() -> Result<()> {
    play(|hand| {
        // SAFETY: the title ends with a zero byte.
        let window = unsafe { FindWindowA(std::ptr::null(), c"Watched".as_ptr()) };
        // SAFETY: these messages carry numbers, and no pointers.
        let post = |message, number| unsafe { PostMessageW(window, message, number, 0) };
        let hand = &hand;
        for command in [SC_MOVE, SC_SIZE] {
            post(WM_SYSCOMMAND, command);
            eventually("Windows runs its own loop", || {
                post(WM_KEYDOWN, VK_RIGHT);
                require(is_held(window), "a free window")
            });
            let ticked = std::thread::scope(|scope| {
                let (done, ticked) = mpsc::channel();
                // Each question is answered in a later tick.
                scope.spawn(move || done.send([(); 20].map(|()| hand.ask(|cx| cx.time.ticks()))));
                let ticked = ticked.recv_timeout(Duration::from_secs(30)).is_ok() && is_held(window);
                post(WM_KEYDOWN, VK_RETURN);
                ticked
            });
            assert!(ticked, "the game stood still in the loop of {command:x}");
            eventually("the loop ends", || require(!is_held(window), "a held window"));
        }
    })
}
