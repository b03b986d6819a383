//! Frames drawn on a real GPU, and held to formulas and CPU models. A missing GPU fails them.

mod canvas;
mod edits;
mod files;
mod layers;
mod mistakes;
mod passes;
mod pictures;
mod scene;
