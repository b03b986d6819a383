//! The UI, driven as a player would.

mod cost;
mod focus;
mod identity;
mod layout;
mod pictures;
mod rig;
mod scrolling;
mod text;
mod widgets;
