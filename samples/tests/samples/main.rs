//! The samples' real binaries, judged from outside by their files, their windows and their sound.
//!
//! The tests that need a display and a sound card fail unless they run under `scripts/with-devices`.

#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "the tests with real devices need Linux's tools")
)]

mod comets;
mod desktop;
mod flags;
mod inspector;
mod lights;
mod lit;
mod particles;
mod patches;
mod pieces;
mod process;
mod recording;
mod screenshot;
mod scripted;
mod spectrum;
mod split;
mod terminal;
mod wayland;
mod window;
