//! The command, and the shape of the workspace.

mod commands;
mod folder;
mod house;
mod manual;
mod play;
mod projects;
mod schema;
mod show;
mod view;

#[allow(dead_code, reason = "the samples' tests use the rest")]
#[path = "../../../samples/tests/samples"]
mod samples {
    pub mod desktop;
    pub mod process;
    pub mod recording;
    pub mod screenshot;
    pub mod spectrum;
}

use self::samples::{process, screenshot, spectrum};
