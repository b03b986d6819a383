//! The command, and the shape of the workspace.

mod house;
