//! Frames that hold patches, drawn on a real GPU driver.
#![allow(clippy::unwrap_used)]

mod files;
mod meters;
mod playing;
mod rig;
