//! The demo under the compositor of `scripts/check-platform wayland`, whose one screen it fills.
#![cfg(target_os = "linux")]

use std::ops::Range;
use std::process::Command;

use crate::desktop::{claim_devices, run};
use crate::process::{Process, eventually, require};
use crate::recording::Recording;
use crate::screenshot::Screenshot;
use crate::spectrum::is_loudest;
use crate::window::{D4, KEY_S};

#[test]
#[ignore = "`scripts/check-platform wayland` starts a compositor, and runs this"]
fn on_wayland_a_key_lights_the_demo_and_plays_it_at_any_scale() {
    let _devices = claim_devices();
    let (recording, folder) = (Recording::start(), tempfile::tempdir().unwrap());
    let _demo = Process::start(Command::new(env!("CARGO_BIN_EXE_synth")).env_remove("DISPLAY"));
    let await_key = |what, wanted: Range<usize>| {
        eventually(what, || {
            let path = folder.path().join("screen.png");
            run("grim", &format!("-l 0 {}", path.display()))?;
            let brightness = Screenshot::from_png(&path).brightness(KEY_S.0, KEY_S.1);
            require(wanted.contains(&brightness), brightness)
        });
    };
    await_key("the key is dark", 1..90);
    for scale in ["1", "2"] {
        run("swaymsg", &format!("output * scale {scale}")).unwrap();
        // wtype numbers its keys in the order of their first use, so the 31st is in the place of S. It holds that until its input ends.
        let before =
            ('\u{410}'..).take(30).flat_map(|letter| ["-p".into(), format!("U{:04X}", u32::from(letter))]);
        let (input, key) = std::io::pipe().unwrap();
        let steps = "-s 1000 -P s - -p s -s 600000".split(' ');
        let _keyboard = Process::start_reading(Command::new("wtype").args(before).args(steps), input);
        await_key("the key lights up", 180..256);
        eventually("it plays D4", || require(is_loudest(&recording.latest()?, D4), "another sound"));
        drop(key);
        await_key("the key goes dark", 1..90);
    }
}
