use std::io::Write;
use std::process::{Command, Stdio};

use patchlight::Launch;
use patchlight::prelude::*;

use crate::samples::desktop::run;
use crate::samples::process::{Process, eventually, require};
use crate::watched::{Watcher, app, play, play_with};

pub fn a_window_manager_grants_fullscreen_and_minimising_and_asks_to_quit() -> Result<()> {
    let home = tempfile::tempdir()?;
    let mut openbox = Command::new("openbox");
    openbox
        .args(["--sm-disable", "--startup", "echo managing"])
        .env("HOME", home.path())
        .stderr(Stdio::null());
    let manager = Process::start(&mut openbox);
    eventually("the window manager runs", || manager.said("managing"));
    play(|hand| {
        let shape = |cx: &mut Context<_>| (cx.window.is_fullscreen(), cx.window.size());
        hand.ask(|cx| cx.config.window.fullscreen = true);
        hand.await_state(shape, (true, vec2(1280.0, 720.0)));
        hand.ask(|cx| cx.window.set_fullscreen(false));
        hand.await_state(shape, (false, vec2(160.0, 120.0)));

        for minimized in [true, false] {
            hand.ask(move |cx| cx.window.set_minimized(minimized));
            hand.await_state(|cx| cx.window.is_minimized(), minimized);
        }
        hand.ask(|cx| cx.window.set_title("Ünsaved"));
        eventually("the title changes", || {
            require(hand.xdotool("getwindowname WINDOW") == "Ünsaved", "the old one")
        });

        hand.xdotool("windowactivate --sync WINDOW key alt+F4");
        hand.read_up_to("asked to quit");
        hand.await_next_frames();
        hand.xdotool("key alt+F4");
        eventually("the window is gone", || {
            require(run("xdotool", &format!("getwindowname {}", hand.window)).is_err(), "it")
        });
    })
}

pub fn the_clipboard_is_shared_with_other_programs() -> Result<()> {
    play(|hand| {
        hand.ask(|cx| cx.window.set_clipboard("grüße")).expect("there is a clipboard");
        assert_eq!(run("xsel", "--clipboard --output"), Ok("grüße".into()));

        let mut owner = Command::new("xsel");
        let owner = owner.args(["--clipboard", "--input", "--nodetach"]).stdin(Stdio::piped()).spawn();
        let mut owner = owner.expect("xsel starts");
        owner.stdin.take().map(|mut input| input.write_all(b"from outside"));
        hand.await_state(|cx| cx.window.clipboard(), "from outside".into());
        owner.kill().and_then(|()| owner.wait()).expect("xsel ends");
    })
}

pub fn a_real_run_replays_to_the_same_ticks_with_a_window_and_without() -> Result<()> {
    let (folder, mut launch) = (tempfile::tempdir()?, Launch::new());
    launch.record = Some(folder.path().join("run.txt"));
    let live = play_with(&launch, |hand| {
        hand.xdotool("mousemove --window WINDOW 20 30 key w click 3 windowsize WINDOW 200 100");
        hand.await_state(|cx| cx.window.size(), vec2(200.0, 100.0));
        hand.xdotool("mousemove --window WINDOW 190 30 key ctrl+z");
        hand.read_up_to("undo Released");
        // The replays have no hand to end them, so they end as this one does.
        for _ in 0..2 {
            hand.ask(|_| {
                sdl3::init()
                    .and_then(|sdl| sdl.event()?.push_event(sdl3::event::Event::Quit { timestamp: 0 }))
                    .is_ok()
            });
            hand.read_up_to("asked to quit");
        }
    })?;
    assert!(live.len() >= 6, "{live:?}");

    launch.replay = launch.record.take();
    for (headless, frame_rate) in [(true, 30), (true, 144), (false, 50)] {
        (launch.headless, launch.frame_rate) = (headless, Some(frame_rate));
        assert_eq!(app(Watcher::alone()).run_with(&launch)?, live, "at {frame_rate}");
    }
    Ok(())
}
