//! The input crate, through its public API.

mod actions;
mod axes;
mod bindings;
mod cost;
mod directions;
mod keyboard;
mod model;
mod names;
mod players;
mod pointer;
mod polling;
mod properties;
mod rebinding;
mod resuming;
mod rules;
mod saving;
mod script;
mod spans;
mod stack;
mod text;
mod timing;
mod traces;
