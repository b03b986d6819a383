//! Buttons, chords, the six rules and the two file formats.

mod axes;
mod cost;
mod formats;
mod model;
mod names;
mod polling;
mod rules;
mod script;
mod stack;
