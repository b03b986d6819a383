//! `play` with a render graph, in the display of `scripts/with-devices`.
#![cfg(target_os = "linux")]

use std::fs::{self, File};

use crate::folder::Folder;
use crate::process::{eventually, require};
use crate::samples::desktop::{Window, claim_devices};
use crate::samples::recording::Recording;

const FRAME: &str = "kind = 'render'\noutput = 'grey'\nnodes.grey = { type = 'shader', path = 'grey.wgsl' }";

fn grey(light: &str) -> String {
    format!(
        "@fragment\nfn main(pixel: Pixel) -> @location(0) vec4f {{\n    return vec4f(vec3f({light}), 1.0);\n}}"
    )
}

#[test]
fn the_picture_follows_each_save_and_stays_up_under_the_error_of_a_broken_one() {
    let (_devices, folder) =
        (claim_devices(), Folder::with(&[("frame.toml", FRAME), ("grey.wgsl", &grey("1.0"))]));
    let log = File::create(folder.path("log")).unwrap();
    let window = Window::open(folder.command("play frame.toml").stderr(log), "frame.toml");
    let await_picture = |level: usize, error: Option<&str>| {
        eventually("the picture changes", || {
            let (shot, log) =
                (window.screenshot()?, fs::read_to_string(folder.path("log")).unwrap_or_default());
            let (top, middle) = (shot.brightness(0..8, 0..8), shot.brightness(600..680, 400..440));
            let is_told = error.map_or(top == middle, |words| top < middle && log.contains(words));
            (middle.abs_diff(level) <= 1 && is_told)
                .then_some(())
                .ok_or(format!("{top} over {middle}, after: {log}"))
        })
    };
    await_picture(255, None);
    folder.write("grey.wgsl", grey("0.5"));
    await_picture(188, None);
    folder.write("grey.wgsl", grey("nowhere"));
    await_picture(188, Some("grey.wgsl:3:24"));
    folder.write("grey.wgsl", grey("0.25"));
    await_picture(137, None);
    folder.write("frame.toml", FRAME.replace(" }", ", size = [99999, 1] }"));
    await_picture(137, Some("99999x1"));
}

#[test]
fn a_piece_is_heard_and_seen_follows_saves_of_its_patch_and_starts_afresh() {
    const SONG: &str = "kind = 'audio'\noutput = 'amp'\nnodes.osc = { type = 'sine', freq = 750 }\n\
        nodes.amp = { type = 'gain', input = 'osc', gain = 0.5 }";
    const PIECE: &str = "kind = 'render'\noutput = 'peak'\nnodes.song = { type = 'patch', path = 'song.toml' }\n\
        nodes.loud = { type = 'level', input = 'song' }\n[nodes.peak]\ntype = 'shader'\npath = 'peak.wgsl'\n\
        inputs.before = { previous = 'peak' }\nparams.loud = 'loud'";
    let peak = grey("max(params.loud, textureLoad(before, vec2i(0), 0).r)");
    let (_devices, folder) =
        (claim_devices(), Folder::with(&[("piece.toml", PIECE), ("song.toml", SONG), ("peak.wgsl", &peak)]));
    let recording = Recording::start();
    let window = Window::open(&mut folder.command("play piece.toml"), "piece.toml");
    let await_both = |height: f32, level: usize| {
        eventually("the sound and the picture change", || {
            let heard = recording.latest()?.into_iter().fold(0.0, f32::max);
            let seen = window.screenshot()?.brightness(600..680, 400..440);
            require((heard - height).abs() < 0.01 && seen.abs_diff(level) <= 1, (heard, seen))
        })
    };
    await_both(0.5, 188);
    folder.write("song.toml", SONG.replace("0.5", "0.25"));
    await_both(0.25, 188);
    window.keys("key r");
    await_both(0.25, 137);
}
