//! The command, and the shape of the workspace.

mod commands;
mod folder;
mod house;
mod play;
